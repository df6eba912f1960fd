"""A row of totals or means is no sample, and would spoil every number. It stops the run."""

import re
from collections.abc import Iterator

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.tables.numerals import Kind, is_number
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Table
from plsreport.limits import LARGEST_VALUE

_SURE = re.compile(
    r"((grand|sub|overall|column)[ -]?)?(totals?|sum|mean|average|avg)|std\.? ?dev\.?|stdev|standard deviation"
    r"|summe|gesamt|mittelwert|moyenne|[合总小共]计|总和|平均[值数]?|均值|标准偏?差"
)
# These are also the names of people, places and categories, so the row's numbers must bear them out.
_POSSIBLE = re.compile(r"sd|std|median|m(in|ax)(imum)?|all|overall|.* (total|mean|average)|中位数|最[大小]值|全国|全部")


def refuse_summary_rows(table: Table) -> None:
    for row, label in _summary_rows(table):
        raise InputError("summary_row", origin=table.origin, row=table.place(row), label=label)


def _summary_rows(table: Table) -> Iterator[tuple[int, str | None]]:
    kinds, is_numeric = table.cells.kinds, np.array(table.kinds) == "number"
    if len(table) < 3 or not is_numeric.any():
        return
    leads = np.argmax(kinds[:, :10] == Kind.TEXT, axis=1)
    rows = np.flatnonzero(kinds[np.arange(len(kinds)), leads] == Kind.TEXT)
    texts = table.cells.texts(rows, leads[rows])
    labels = {text: re.sub(r"(?<=[^\x00-\x7f]) |[ :.]+$", "", fold(text)) for text in set(texts) if len(text) < 40}
    sure = {text for text, label in labels.items() if _SURE.fullmatch(label)}
    suspect = sure | {text for text, label in labels.items() if _POSSIBLE.fullmatch(label)}
    suspects = [(row, text) for row, text in zip(rows.tolist(), texts, strict=True) if text in suspect]
    suspects = [(row, text) for row, text in suspects if is_number(kinds[row]).any()]
    others = np.delete(np.arange(len(table)), [row for row, _ in suspects])
    for row, text in suspects[:3] + suspects[3:][-5:]:
        # Where the column holds a few categories, "average" may be one of them.
        beside = table.cells.texts(others[:1000], leads[row])
        is_category = not is_numeric[leads[row]] and 2 * len(set(beside)) <= len(beside) < 2 * np.sum(beside != "")
        is_late = np.count_nonzero(is_number(kinds[row, : leads[row]])) > 2  # a row's label comes before its numbers
        is_remark = is_late and np.mean(beside == "") > 0.5 and row < others.max(initial=0)
        is_alone = sum(each == text for _, each in suspects) == 1 and row > others.max(initial=0)
        is_sure = text in sure and not is_remark and (is_alone or not is_category)
        if is_sure or _sums_up(table, row, others, is_numeric):
            yield row, text
    if _is_bare_summary(table, is_numeric):
        yield len(table) - 1, None


def _sums_up(table: Table, row: int, others: np.ndarray, is_numeric: np.ndarray) -> bool:
    numbers = table.cells.numbers
    columns = np.flatnonzero(is_numeric & np.isfinite(numbers[row]))[:50]
    if len(others) < 3 or len(columns) < 2:
        return False
    block = np.ma.masked_invalid(numbers[:, columns][others].clip(-LARGEST_VALUE, LARGEST_VALUE))
    spread = block.std(axis=0, ddof=1)
    summaries = [getattr(np.ma, name)(block, axis=0) for name in ("sum", "mean", "median", "min", "max")] + [spread]
    agree = (np.ma.filled(abs(each - numbers[row, columns]) < 0.02 * spread, False) for each in summaries)
    return any(np.count_nonzero(columns_agree) > max(0.6 * len(columns), 1) for columns_agree in agree)


def _is_bare_summary(table: Table, is_numeric: np.ndarray) -> bool:
    """An unlabelled last row that is the exact sum or mean of the rest. A design's centre point has an id."""
    numbers = table.cells.numbers
    columns = np.flatnonzero(is_numeric & np.isfinite(numbers[-1]))[-8:]
    if len(table) < 6 or len(columns) < 2:
        return False
    last, block = numbers[-1, columns], numbers[:-1, columns]
    is_known = np.isfinite(block)
    with np.errstate(all="ignore"):
        sums = np.where(is_known, block, 0).sum(axis=0)
        is_sum = np.allclose(last, sums, rtol=1e-8, atol=0) and (np.abs(last) > np.fmax.reduce(np.abs(block))).any()
        is_mean = np.allclose(last, sums / is_known.sum(axis=0), rtol=1e-8, atol=0)
    return bool(is_sum or (is_mean and not table.cells.kinds[-1, 0] and table.cells.kinds[:-1, 0].all()))
