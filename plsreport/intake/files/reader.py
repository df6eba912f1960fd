"""The one reader: a file of any supported kind, a DataFrame or an array as a Table."""

import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError

from plsreport.errors import InputError
from plsreport.intake.columns.names import ColumnFinder, asked_names
from plsreport.intake.files.data_files import LOADERS
from plsreport.intake.files.frames import frame_of, table_of_frame
from plsreport.intake.files.text_files import read_text
from plsreport.intake.files.workbooks import Workbook
from plsreport.intake.tables.layout import Reading
from plsreport.intake.tables.table import Origin, Table
from plsreport.spec import Spec

# Instruments name text files .xls, and people rename workbooks, so the first bytes decide: a zip, or an old Excel file.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGE = (OSError, ValueError, CalamineError, zipfile.BadZipFile, zlib.error, pa.ArrowException)


def read_table(
    data: Any,
    spec: Spec,
    columns: Sequence[str] = (),
    choose: Callable[[Workbook], Table] | None = None,
    sheet_option: str = "sheet",
) -> Table:
    """`columns` are those that the caller will look for. They help to find the sheet, unless `choose` does."""
    if not isinstance(data, str | os.PathLike):
        frame = frame_of(data, "x")
        if spec.transpose:
            frame = frame.T.infer_objects() if frame is data else frame_of(frame.to_numpy().T, "x")
        return table_of_frame(frame, Origin("data"), spec.decimal)
    path = Path(data).expanduser()
    reading = Reading(Origin(path.name, path), spec, asked_names([*columns, *spec.x, *filter(None, [spec.id])]))
    try:
        with path.open("rb") as file:
            is_workbook = file.read(4) in _WORKBOOK_STARTS
        if is_workbook:
            book = Workbook(path, reading)
            if spec.sheet is not None:
                return book.named(spec.sheet, sheet_option)
            return choose(book) if choose else book.holding(columns, sheet_option)
        if (load := LOADERS.get(path.suffix.lower())) is None:
            return read_text(path, reading)
        frame, notes = load(path, reading.wanted)
        return replace(table_of_frame(frame, reading.origin, spec.decimal), notes=tuple(notes))
    except InputError:
        raise
    except MemoryError as error:
        raise InputError("out_of_memory", path=path) from error
    except _DAMAGE as error:
        raise InputError("unreadable", path=path, reason=getattr(error, "strerror", None) or error) from error


def read_companion(data: Any, spec: Spec, columns: Sequence[str], sheet: str | None, sheet_option: str) -> Table:
    """A second file, of responses or of test rows. It may be laid out like the first, or not."""
    alike = replace(spec, sheet=sheet)
    plain = replace(alike, header_row=None, transpose=False)
    attempts = {(each.header_row, each.transpose): each for each in (alike, plain, replace(plain, transpose=True))}
    for attempt in attempts.values():
        with suppress(InputError):
            table = read_table(data, attempt, columns, sheet_option=sheet_option)
            if all(map(ColumnFinder(table).finds, columns)):
                return table
    return read_table(data, alike, columns, sheet_option=sheet_option)  # it leads to the most natural error
