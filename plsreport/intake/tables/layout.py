"""From a grid of cells to a Table: the header, and under it the rows and columns that hold data."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.tables.cells import Grid
from plsreport.intake.tables.decimals import evident_mark, with_mark, with_percent_checked
from plsreport.intake.tables.headers import HEAD_ROWS, Header, find_header, first_data_row, header_position
from plsreport.intake.tables.ids import names_an_id
from plsreport.intake.tables.numerals import Kind, is_number
from plsreport.intake.tables.spelling import fold, label_form
from plsreport.intake.tables.table import Note, Origin, Table, column_kinds
from plsreport.spec import Spec

_NOTE_LABEL = re.compile(r".*[:=]|n|(note|source|version|count|export|record|row|注|说明|样本[数量]|数据来源).*")


@dataclass(frozen=True)
class Reading:
    """What the layout of one file depends on."""

    origin: Origin
    spec: Spec
    wanted: Container[str]
    separator: str | None = None  # of a text file


def lay_out(grid: Grid, reading: Reading) -> Table:
    grid = without_blank_rows(grid)
    if len(grid.places) < 2:
        raise InputError("no_table", origin=reading.origin)
    if reading.spec.transpose:
        return _lay_out_transposed(grid, reading)
    header = find_header(grid, reading.origin, reading.spec.header_row, reading.wanted)
    rows, notes = data_rows(grid, header)
    body = grid.take(rows)
    if header.row is not None and reading.separator:
        header = _aligned_header(body, header, int(grid.lengths[header.row]), reading)
    return table_of(body, replace(header, notes=header.notes + notes), reading)


def without_blank_rows(grid: Grid) -> Grid:
    return grid.take(np.flatnonzero(grid.cells.kinds.max(axis=1, initial=0) > Kind.MISSING))


def data_rows(grid: Grid, header: Header) -> tuple[np.ndarray, tuple[Note, ...]]:
    """The rows under the header, less repeats of the header and the notes at the foot."""
    cells, rows = grid.cells, np.arange(header.body, len(grid.places))
    notes = []
    if header.row is not None:
        own = cells.row(header.row)
        alike = rows[(cells.kinds[header.body :] == cells.kinds[header.row]).all(axis=1)]
        if (cells.kinds[header.row] == Kind.TEXT).any() and len(alike) < len(rows) / 2:
            repeats = [row for row in alike if (cells.row(row) == own).all()]
            rows = np.setdiff1d(rows, repeats, assume_unique=True)
            notes += [Note("repeated_header", count=len(repeats))] if repeats else []
    end = _end_of_data(grid.take(rows))
    notes += [Note("foot_rows", count=len(rows) - end)] if end < len(rows) else []
    return rows[:end], tuple(notes)


def table_of(
    body: Grid, header: Header, reading: Reading, mark: str | None = None, is_parsed: np.ndarray | None = None
) -> Table:
    """Where columns were read in bulk, `mark` is their decimal mark, and `is_parsed` is true of the others."""
    if not len(body.places):
        raise InputError("no_table", origin=reading.origin)
    has_name = np.array([bool(name) for name in header.names]) & (header.row is not None)
    columns = np.flatnonzero(has_name | (body.cells.kinds.max(axis=0) > Kind.MISSING))
    cells = body.cells.take(columns=columns)
    mark = reading.spec.decimal or mark or evident_mark(cells.kinds)
    parsed = [at for at, column in enumerate(columns.tolist()) if is_parsed is None or is_parsed[column]]
    cells = with_percent_checked(with_mark(cells, reading.spec.decimal, mark, reading.separator == ";"), parsed)
    notes = header.notes + ((Note("decimal_comma"),) if mark == "," else ())
    return Table(reading.origin, [header.names[j] for j in columns], cells, body.places, columns + 1, notes)


def _lay_out_transposed(grid: Grid, reading: Reading) -> Table:
    """A table with its samples in columns. The row of sample labels, if there is one, becomes the id column."""
    told = reading.spec.header_row
    # The names that the options ask for are down the side, and say nothing about this row.
    labels = None if told == 0 else header_position(grid, reading.origin, told, ())
    top = first_data_row(grid.cells.kinds[:HEAD_ROWS]) if labels is None else labels
    grid = grid.take(np.arange(top, len(grid.places)))
    if reading.separator:
        _refuse_ragged(grid, int(np.bincount(grid.lengths).argmax()), reading)
    height, width = grid.cells.kinds.shape
    turned = without_blank_rows(Grid(grid.cells.transposed(), np.arange(1, width + 1), np.full(width, height)))
    reading = replace(reading, origin=replace(reading.origin, transposed=True))
    header = find_header(turned, reading.origin, int(turned.places[0]), reading.wanted)
    corner = fold(header.names[0])
    if labels is not None and not names_an_id(corner) and corner not in reading.wanted:
        header = replace(header, names=["", *header.names[1:]])  # the corner names the variables, not the samples
    rows, notes = data_rows(turned, header)
    table = table_of(turned.take(rows), replace(header, notes=(Note("transposed"), *header.notes, *notes)), reading)
    return replace(table, column_numbers=grid.places[table.column_numbers - 1])


def _end_of_data(body: Grid) -> int:
    """The number of rows above the notes at the foot, which hold few numbers and start unlike the rows."""
    cells, end = body.cells, len(body.places)
    is_numeric = column_kinds(cells.kinds[:HEAD_ROWS]) == "number"
    if not is_numeric.any() or not (cells.kinds[-1] == Kind.TEXT).any():
        return end
    counts = np.count_nonzero(is_number(cells.kinds), axis=1)
    last_full = int(np.flatnonzero(2 * counts > np.count_nonzero(is_numeric)).max(initial=0))
    if last_full == end - 1:
        return end
    first = int(np.argmax(cells.kinds[: last_full + 1].any(axis=0)))
    labels = cells.texts(np.arange(max(last_full - HEAD_ROWS, 0), last_full + 1), first)
    after_gap = np.cumsum(np.diff(body.places[last_full:]) > 1) > 0
    while end - 1 > last_full and _is_note(body, end - 1, first, labels, after_gap[end - 2 - last_full], is_numeric):
        end -= 1
    return end


def _is_note(body: Grid, row: int, first: int, labels: np.ndarray, after_gap: bool, is_numeric: np.ndarray) -> bool:
    cells, kinds = body.cells, body.cells.kinds[row]
    lead = int(np.argmax(kinds > Kind.MISSING))
    label = cells.texts(row, lead)[0]
    if kinds[lead] != Kind.TEXT or (lead == first and label_form(label) in map(label_form, labels)):
        return False
    if is_number(kinds[is_numeric]).any():
        return bool(_NOTE_LABEL.fullmatch(fold(label)) or (after_gap and is_numeric[lead]))
    if after_gap or _NOTE_LABEL.fullmatch(fold(label)):
        return True
    # A sample that was not measured has marks for its gaps, or a name like the others'.
    are_names = len(set(labels)) == len(labels) and not re.search(r"\d", "".join([*labels, label]))
    is_a_name = are_names and lead == first and len(label) <= max(map(len, labels)) and body.lengths[row] > 1
    return len(kinds) > 1 and not is_a_name and not (kinds[is_numeric] == Kind.MISSING).all()


def _aligned_header(body: Grid, header: Header, length: int, reading: Reading) -> Header:
    kinds = body.cells.kinds
    # NumPy and some instruments write the header as a comment.
    if header.names[0] == "#" and reading.separator == " " and (body.lengths == length - 1).all():
        return replace(header, names=[*header.names[1:], ""])
    if reading.separator != "," and len(kinds) and (body.lengths == length + 1).all() and kinds[:, length].any():
        # R writes no header cell above its row names.
        return replace(header, names=["", *header.names[:-1]])
    _refuse_ragged(body, length, reading)
    return header


def _refuse_ragged(body: Grid, length: int, reading: Reading) -> None:
    """Refuse a row of the wrong length, unless it only has or lacks empty cells at its end."""
    usual = np.bincount(body.lengths, minlength=1).argmax()
    is_ragged = body.cells.kinds[:, length:].any(axis=1) | (body.lengths > max(length, usual))
    if reading.separator == " ":
        is_ragged |= body.lengths != length  # nothing shows which cell is the empty one
    elif usual >= length:
        is_ragged |= _lost_a_cell(body, length)
    if is_ragged.any():
        row = int(np.argmax(is_ragged))
        place, cells = int(body.places[row]), int(body.lengths[row])
        raise InputError("ragged_row", origin=reading.origin, row=place, cells=cells, header=length)


def _lost_a_cell(body: Grid, length: int) -> np.ndarray:
    """The rows, one cell short, whose numbers are far from their columns' and fit when some move a place right."""
    is_lost = np.zeros(len(body.lengths), dtype=bool)
    short = np.flatnonzero(body.lengths == length - 1)[:1000]
    if len(short) and len(full := np.flatnonzero(body.lengths >= length)[:HEAD_ROWS]) >= 5:
        known, own = body.cells.numbers[full, :length], body.cells.numbers[short, : length - 1]
        low, high = np.fmin.reduce(known), np.fmax.reduce(known)
        with np.errstate(all="ignore"):
            low, high = 2 * low - high, 2 * high - low
        misfits, moved = ((own < low[at]) | (own > high[at]) for at in (slice(-1), slice(1, None)))
        moved |= np.isfinite(own) & np.isnan(low[1:])
        gains = np.cumsum((misfits.astype(int) - moved)[:, ::-1], axis=1).max(axis=1)
        is_lost[short] = (gains > 0) & (gains == misfits.sum(axis=1))
    return is_lost
