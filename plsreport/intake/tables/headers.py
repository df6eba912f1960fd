"""Find a table's header among titles, group rows and unit rows, and name its columns."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.tables.cells import Cells, Grid
from plsreport.intake.tables.ids import names_an_id
from plsreport.intake.tables.numerals import Kind, is_number
from plsreport.intake.tables.spelling import fold, label_form
from plsreport.intake.tables.table import Note, Origin, column_kinds
from plsreport.sheets.grid import column_letters

HEAD_ROWS = 300
MOST_ROWS_UNDER_HEADER = 3
_UNIT = re.compile(r"[(\[（].*[)\]）]|[%‰℃-]|°.?|pp[mb]|a\.?u\.?|[mµμunkcd]?(g|l|m|mol)(/.+)?|[mµμud]L(/.+)?")


@dataclass(frozen=True)
class Header:
    names: list[str]  # one for each column of the grid
    row: int | None  # positions in the grid
    body: int
    notes: tuple[Note, ...]


def find_header(grid: Grid, origin: Origin, told: int | None, wanted: Container[str]) -> Header:
    """`told` is the header_row option. `wanted` holds the folded names that the options ask for."""
    width = grid.cells.kinds.shape[1]
    if told == 0:
        first = first_data_row(grid.cells.kinds[:HEAD_ROWS])
        return Header([column_letters(j) for j in range(width)], None, first, (Note("no_header"),))
    row = header_position(grid, origin, told, wanted)
    if row is None:
        raise InputError("no_header", "header_row", origin=origin)
    after = grid.cells.take(np.arange(row + 1, min(row + 1 + HEAD_ROWS, len(grid.places))))
    is_numeric = column_kinds(after.kinds[first_data_row(after.kinds) :]) == "number"
    under = 0
    while under < min(MOST_ROWS_UNDER_HEADER, len(after.kinds) - 1) and _labels_columns(after, under, is_numeric):
        under += 1
    names = own = grid.cells.row(row).tolist()
    if own[0].startswith("# ") and fold(own[0][2:]) in wanted:  # NumPy writes the header as a comment
        own[0] = own[0][2:]
    if told is None and _has_group_row(grid, row, wanted):
        names = _merged(grid.cells.row(row - 1).tolist(), own, True, wanted)
    elif under:
        names = _merged(own, after.row(0).tolist(), False, wanted)
    notes = [Note("header_row", count=int(grid.places[row]))] if row and not origin.transposed else []
    notes += [Note("merged_header")] if names != own else []
    notes += [Note("unit_rows", count=under)] if under and names == own else []
    return Header(names, row, row + 1 + under, tuple(notes))


def header_position(grid: Grid, origin: Origin, told: int | None, wanted: Container[str]) -> int | None:
    if told is None:
        return _likeliest_header(grid.take(np.arange(min(HEAD_ROWS, len(grid.places)))), wanted)
    if told not in grid.places[:-1]:
        raise InputError("bad_header_row", "header_row", origin=origin, row=told)
    return int(np.searchsorted(grid.places, told))


def first_data_row(kinds: np.ndarray) -> int:
    counts = np.count_nonzero(is_number(kinds), axis=1)
    return int(np.argmax(2 * counts > counts.max())) if len(counts) else 0


def _likeliest_header(head: Grid, wanted: Container[str]) -> int | None:
    """The row of labels that names most columns, or else the first row of numbers, as with wavelengths."""
    cells, kinds = head.cells, head.cells.kinds
    first = first_data_row(kinds)
    is_numeric = column_kinds(kinds[first:]) == "number"
    if not is_numeric.any():
        return int(np.argmax(np.count_nonzero(kinds, axis=1)))
    # The first column is not counted: titles stand there, and its header is often blank.
    columns = np.flatnonzero(kinds[first:].any(axis=0))
    columns = columns[1:] if len(columns) > 1 else columns
    has_labels = kinds[:, is_numeric].max(axis=1) >= Kind.FAULT

    def cover(row: int) -> int:
        return len({text for text in cells.texts(row, columns) if text and not text.endswith((":", "："))})

    def is_wanted(row: int) -> bool:
        return any(fold(text) in wanted for text in cells.texts(row, np.flatnonzero(kinds[row] >= Kind.FAULT)))

    labels = np.flatnonzero(has_labels[:first]).tolist()
    if not any(map(is_wanted, [*labels, first])):
        # A line such as "Range, 900, 1700" above the header passes for data.
        later = (row for row in np.flatnonzero(has_labels[:-1])[:50].tolist() if row > first and is_wanted(row))
        if (found := next((row for row in later if cover(row) == len(columns)), None)) is not None:
            return int(found)
    blocks = np.cumsum(np.diff(head.places, prepend=0) > 1)
    best = max(labels, key=lambda row: (cover(row), is_wanted(row), blocks[row], -row), default=None)
    covered = -1 if best is None else cover(best)
    if covered >= len(columns):
        return best
    numbers = cells.numbers[first][is_number(kinds[first])]
    is_axis = len(numbers) >= 3 and max(np.mean(numbers[1:] > numbers[:-1]), np.mean(numbers[1:] < numbers[:-1])) > 0.9
    if has_labels[first] and cover(first) > covered:
        return first
    if 2 * covered > len(columns):
        return first if is_axis and not kinds[first, columns[0]] and first == labels[-1] + 1 else best
    texts = cells.texts(first, np.flatnonzero(kinds[first:].any(axis=0)))
    if is_axis or names_an_id(fold(texts[0])) or all(fold(text) in wanted for text in texts):
        return first
    return best if best is not None and is_wanted(best) else None


def _labels_columns(cells: Cells, row: int, is_numeric: np.ndarray) -> bool:
    """Whether a row holds units or a second line of names. 1 is a unit too, and (1), (2), (3) number the columns."""
    label, following = cells.texts([row, row + 1], np.argmax(cells.kinds[row + 1] > Kind.BLANK))
    if re.search(r"\d", label) and label_form(label) == label_form(following):
        return False  # it has a sample's id
    if _holds_measurements(cells, row, is_numeric):
        return False
    kinds = cells.kinds[row, is_numeric]
    numbers = cells.numbers[row, is_numeric][is_number(kinds)]
    if len(numbers) >= 3 and numbers[0] in (-1, -2) and (numbers[1:] == numbers[:-1] - 1).all():
        return all(text.startswith(("(", "（")) for text in cells.texts(row, np.flatnonzero(is_numeric)[-3:]))
    return bool((numbers == 1).all() and np.count_nonzero(kinds == Kind.TEXT) > len(numbers))


def _holds_measurements(cells: Cells, row: int, is_numeric: np.ndarray) -> bool:
    """Whether a row is a sample typed with units (12.1 mg), and not names (24 h) unlike the numbers below."""
    columns = np.flatnonzero(is_numeric & (cells.kinds[row] == Kind.TEXT))[:20]
    found = [re.fullmatch(r"(-?\d+(?:\.\d+)?) ?[^\W\d]\S*", text) for text in cells.texts(row, columns)]
    if not all(found):
        return False
    leading = np.array([float(each[1]) for each in found if each])
    below = cells.numbers[row + 1 :, columns]
    return bool(2 * np.sum((np.fmin.reduce(below) <= leading) & (leading <= np.fmax.reduce(below))) > len(columns))


def _has_group_row(grid: Grid, row: int, wanted: Container[str]) -> bool:
    """Whether the row above belongs to the header, and is no title or line of metadata."""
    if row == 0 or grid.places[row - 1] + 1 != grid.places[row] or grid.lengths[row - 1] < grid.lengths[row]:
        return False
    above = grid.cells.row(row - 1)[np.argmax(grid.cells.kinds[row : row + 2].any(axis=0)) :]
    is_metadata = any(text.endswith((":", "：")) for text in above)
    return not is_metadata and (any(above[2:]) or (any(above[1:]) and fold(above[0]) in wanted))


def _merged(upper: list[str], lower: list[str], prefer_lower: bool, wanted: Container[str]) -> list[str]:
    """One name from two rows. A merged cell shows its text in its first column only."""
    groups = [upper[j] for j in np.maximum.accumulate([j if text else 0 for j, text in enumerate(upper)])]
    spans = Counter(group for group, text in zip(groups, lower, strict=True) if text)
    counts = Counter(lower)

    def name(top: str, bottom: str, group: str) -> str:
        is_unit = bool(_UNIT.fullmatch(bottom))
        is_alone = bool(top) and spans[group] == 1
        is_asked = fold(top) in wanted and fold(bottom) not in wanted
        if not bottom or (is_alone and (is_unit or is_asked or not prefer_lower)) or not (group or prefer_lower):
            return top
        return f"{group} {bottom}".strip() if is_unit or counts[bottom] > 1 else bottom

    return [name(*parts) for parts in zip(upper, lower, groups, strict=True)]
