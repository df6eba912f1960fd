"""CSV and other separated text. Any file can be read cell by cell; the body of a tidy one is read in bulk."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import chardet
import numpy as np

from plsreport.errors import InputError
from plsreport.intake.files.tidy_text import TidyText
from plsreport.intake.tables.cells import Grid, cells_of_columns, grid_of_rows
from plsreport.intake.tables.decimals import evident_mark
from plsreport.intake.tables.headers import HEAD_ROWS, find_header
from plsreport.intake.tables.layout import Reading, data_rows, lay_out, table_of, without_blank_rows
from plsreport.intake.tables.numerals import Kind, parse
from plsreport.intake.tables.table import Note, Table, column_kinds
from plsreport.limits import check_separators

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar", "，": "comma"}
_HEAD_CELLS, _FEWEST_HEAD_ROWS = 4000, 8
_MARKUP = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)")  # some systems export a web page as .xls
_WIDE = 2000

Row = tuple[int, list[str]]


def read_text(path: Path, reading: Reading) -> Table:
    check_separators(path)
    sample = _encoding_sample(path)
    encoding = reading.spec.encoding or chardet.detect(sample, include_encodings=ENCODINGS)["encoding"]
    if encoding is None or _MARKUP.match(sample):
        raise InputError("not_a_table", path=path)
    try:
        with path.open(encoding=encoding) as file:
            separator = _separator(file)
            file.seek(0)
            table = _read(file, path, encoding, replace(reading, separator=separator))
    except UnicodeError as error:
        raise InputError("bad_encoding", "encoding", origin=reading.origin, encoding=encoding) from error
    notes = [] if sample.isascii() else [Note("encoding", setting=encoding)]
    notes += [] if SEPARATORS[separator] == "comma" else [Note("separator", setting=SEPARATORS[separator])]
    return replace(table, notes=(*notes, *table.notes))


def _encoding_sample(path: Path) -> bytes:
    """The first block that is not ASCII, or else the first. A table can run for megabytes in digits alone."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(1 << 16) + file.readline(1 << 20), b"")
        first = next(blocks, b"")
        return next((block for block in chain([first], blocks) if not block.isascii()), first)


def _separator(file: IO[str]) -> str:
    # The detector's time grows with its sample. The start of a line is enough, and later lines are past the titles.
    lines = [line[:200].strip("\n ") for line in file.readlines(1 << 20)[:HEAD_ROWS] if line.strip()]
    sample = "\n".join(line + '"' * (line.count('"') % 2) for line in lines[:5] + lines[5:][-20:])
    has_spaces = any(" " in line for line in lines[len(lines) // 2 :])  # those of a header separate nothing
    present = [sign for sign in SEPARATORS if sign in sample and (sign != " " or has_spaces)]
    if lines[1:] and "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        return ";"  # a single column, with decimal commas
    if len(present) < 2:
        return next((sign for sign in present if sign != " " or " " in lines[-1]), ",")
    from clevercsv import Detector  # slow to import

    dialect = Detector().detect(re.sub(" +", " ", sample).replace("\0", ""), delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter in present else ","


def _read(file: IO[str], path: Path, encoding: str, reading: Reading) -> Table:
    rows = _rows(file, reading)
    head: list[Row] = []
    size = 0
    for row in rows:
        head.append(row)
        size += len(row[1])
        if len(head) >= HEAD_ROWS or (size >= _HEAD_CELLS and len(head) >= _FEWEST_HEAD_ROWS):
            if table := _read_in_bulk(head, path, encoding, reading):
                return table
            break
    return lay_out(grid_of_rows(chain(head, rows), reading.origin.name), reading)


def _rows(file: IO[str], reading: Reading) -> Iterator[Row]:
    separator = reading.separator or ","
    lines = []

    def remembered() -> Iterator[str]:
        for line in file:
            lines.append(line.replace("\t", " ").strip() + "\n" if separator == " " else line)
            yield lines[-1]

    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for row in split(remembered()):
            if len(lines) > 1:
                next(split(lines, strict=True))  # a quote that is never closed would swallow rows
            lines.clear()
            number += 1
            if any(row):
                yield number, row
    except csv.Error as error:
        raise InputError("open_quote", origin=reading.origin, row=number + 1) from error


def _read_in_bulk(rows: list[Row], path: Path, encoding: str, reading: Reading) -> Table | None:
    """The table, where the rest of the file is as tidy as its first rows promise."""
    spec = reading.spec
    if spec.transpose or reading.separator in (" ", "，"):
        return None
    head = without_blank_rows(grid_of_rows(rows, reading.origin.name))
    if len(head.places) < _FEWEST_HEAD_ROWS:
        return None
    try:
        header = find_header(head, reading.origin, spec.header_row, reading.wanted)
    except InputError:
        return None  # the table may start further down
    kinds, width = head.cells.kinds[header.body :], len(header.names)
    mark = spec.decimal or evident_mark(kinds)
    in_doubt = mark is None and (reading.separator == ";" or (kinds == Kind.COMMA_OR_GROUP).any())
    if in_doubt or len(kinds) < 4 or (head.lengths[header.row or 0 :] != width).any():
        return None
    is_typed = column_kinds(kinds) == "number"
    is_typed[0] &= kinds[:, 0].max() > Kind.NUMBER  # whole numbers there are mostly ids, whose text is wanted
    start = int(head.places[header.body])
    skipped = start - 1 + sum(cell.count("\n") for place, row in rows if place < start for cell in row)
    tidy = TidyText(path, encoding, reading.separator, skipped, mark or ".", is_typed)
    if width > _WIDE:
        with path.open(encoding=encoding) as file:
            found = tidy.by_rows(row for row in _rows(file, reading) if row[0] >= start)
    else:
        found = tidy.by_columns()
    if found is None:
        return None
    numbers, texts = found
    parsed = {j: parse(column) for j, column in texts.items()}
    cells = cells_of_columns(numbers, parsed, lambda j: (texts[j] if j in texts else tidy.column_texts(j)).to_pylist())
    body = without_blank_rows(Grid(cells, start + np.arange(len(numbers)), np.full(len(numbers), width)))
    kept, notes = data_rows(body, replace(header, row=None, body=0))
    return table_of(body.take(kept), replace(header, notes=header.notes + notes), reading, mark, is_parsed=~is_typed)
