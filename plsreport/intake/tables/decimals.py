"""The decimal mark, decided once for a table, and the cells whose size is in doubt beside their neighbours."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from plsreport.intake.tables.cells import Cells
from plsreport.intake.tables.numerals import Kind, is_number, parse
from plsreport.intake.tables.table import column_kinds


def evident_mark(kinds: np.ndarray) -> str | None:
    """The mark of most of the numbers that can be read in only one way."""
    is_numeric = column_kinds(kinds) == "number"
    points, commas = (np.count_nonzero(kinds == kind, axis=0)[is_numeric].sum() for kind in (Kind.POINT, Kind.COMMA))
    return "," if commas > points else "." if points else None


def with_mark(cells: Cells, told: str | None, evident: str | None, semicolons: bool) -> Cells:
    """The cells as one mark reads them. Those that it cannot read, or not surely, stop a run that uses them."""
    if cells.kinds.max() < Kind.POINT:
        return cells
    mark = told or evident
    numbers, kinds = cells.numbers, cells.kinds.copy(order="K")
    by_comma = kinds == Kind.COMMA_OR_GROUP
    if mark is None:
        # 1.234 is in doubt only where something hints at a country that groups with points.
        in_doubt = semicolons or by_comma.any()
        kinds[by_comma | (in_doubt & (kinds == Kind.POINT_OR_GROUP))] = Kind.AMBIGUOUS
        return Cells(numbers, kinds, cells.fetch)
    kinds[kinds == (Kind.COMMA if mark == "." else Kind.POINT)] = Kind.OTHER_MARK
    if mark == ",":
        numbers = numbers.copy(order="K")
        rows, columns = np.nonzero(by_comma | (kinds == Kind.POINT_OR_GROUP))
        numbers[rows, columns] = parse(pa.array(cells.texts(rows, columns), pa.string()), mark)[0]
    if told is None:
        _doubt_lone_thousands(numbers, kinds, by_comma if mark == "." else kinds == Kind.POINT_OR_GROUP)
    if told is None and mark == "," and (kinds == Kind.POINT_OR_GROUP).any() and _may_be_choices(cells):
        kinds[kinds == Kind.POINT_OR_GROUP] = Kind.AMBIGUOUS
    return Cells(numbers, kinds, cells.fetch)


def with_percent_checked(cells: Cells, parsed: Sequence[int]) -> Cells:
    """Mark a bare 9.5 among 7.3% and 8.6%, or the reverse, in the columns `parsed`, which came as text."""
    columns, kinds = np.array(parsed, dtype=np.intp), cells.kinds
    sizes = np.abs(cells.numbers[:1000, columns])
    sizes[~(sizes > 0)] = np.inf
    for column, smallest in zip(parsed, cells.texts(sizes.argmin(axis=0), columns), strict=True):
        if smallest.endswith(("%", "％")):
            own = np.abs(cells.numbers[:, column])
            has_sign = np.array([text.endswith(("%", "％")) for text in cells.column(column)]) & (own > 0)
            is_bare = ~has_sign & (own > 10 * np.median(own[has_sign])) if has_sign.any() else has_sign
            if is_bare.any():
                kinds = kinds.copy(order="K")
                kinds[min(is_bare, has_sign, key=np.count_nonzero), column] = Kind.OTHER_SCALE
    return Cells(cells.numbers, kinds, cells.fetch)


def _may_be_choices(cells: Cells) -> bool:
    """Whether every comma may separate answers, as in "1,3", and so says nothing of another column's 19.550."""
    rows, columns = np.nonzero(cells.kinds[:1000] == Kind.COMMA)
    found = (re.fullmatch(r"([1-9]\d?),([1-9]|[12]\d)", text) for text in cells.texts(rows[:200], columns[:200]))
    return bool(len(rows)) and all(each and int(each[1]) < int(each[2]) for each in found)


def _doubt_lone_thousands(numbers: np.ndarray, kinds: np.ndarray, grouped: np.ndarray) -> None:
    """Mark 1,234 among 1.2 and 3.45 as ambiguous: it is more likely a slip of the finger than a thousand."""
    for column in np.flatnonzero(grouped.any(axis=0)):
        is_grouped, sizes = grouped[:, column], np.abs(numbers[:, column])
        others = sizes[is_number(kinds[:, column]) & ~is_grouped]
        if len(others) and sizes[is_grouped].min() > 10 * others.max() > 0:
            kinds[is_grouped, column] = Kind.AMBIGUOUS
