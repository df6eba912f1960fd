"""Workbooks: their sheets as tables, and which of them holds the data."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from plsreport.errors import InputError
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.tables.cells import grid_of_rows
from plsreport.intake.tables.layout import Reading, lay_out
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Note, Origin, Table
from plsreport.limits import check_expansion


class Workbook:
    def __init__(self, path: Path, reading: Reading) -> None:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                check_expansion(zipped, path)
        with path.open("rb") as file:
            self._book = CalamineWorkbook.from_filelike(file)
        self._path, self._reading = path, reading
        sheets = [each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self._names = [each.name for each in sheets]
        self._shown = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        self.table = cache(self._table)

    def named(self, given: str, option: str) -> Table:
        """The sheet of this name, or else at this position among the tabs."""
        by_number = {str(number): name for number, name in enumerate(self._shown, start=1)}
        known = by_number | {fold(name): name for name in self._names}
        if fold(given) not in known:
            raise InputError("unknown_sheet", option, origin=self._reading.origin, name=given, names=self._shown)
        return self.table(known[fold(given)])

    def tables(self, but: str | None = None) -> list[Table]:
        """Every visible sheet that holds a table of numbers. Where none does, what is wrong with the first."""
        tables, faults = [], []
        for name in (name for name in self._shown if name != but):
            try:
                tables.append(self.table(name))
            except InputError as error:
                faults.append(error)
        if (numeric := [table for table in tables if "number" in table.kinds]) or but is not None:
            return numeric
        if faults := [error for error in faults if error.key != "no_table"]:
            raise faults[0]
        if not tables:
            raise InputError("no_table", origin=self._reading.origin)
        return tables[:1]

    def holding(self, columns: Sequence[str], option: str, taken: Origin | None = None) -> Table:
        """The one sheet with these columns. If none has them all, the nearest, so that the error can name them."""
        but = taken.sheet if taken and taken.path and taken.path.samefile(self._path) else None
        tables = self.tables(but)
        if not tables:
            raise InputError("no_other_sheet", origin=self._reading.origin, sheet=but)
        counts = [sum(map(ColumnFinder(table).finds, columns)) for table in tables]
        best = [table for table, count in zip(tables, counts, strict=True) if count == max(counts)]
        if len(best) > 1 and max(counts) == len(columns):
            names = [table.origin.sheet for table in best]
            raise InputError("several_sheets", option, origin=self._reading.origin, names=names, columns=columns)
        return best[0]

    def _table(self, name: str) -> Table:
        origin = replace(self._reading.origin, sheet=name)
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            if asked := re.search(r"(\d+) cells requested, max (\d+)", str(error)):
                raise InputError("sheet_too_large", origin=origin, cells=int(asked[1]), most=int(asked[2])) from error
            raise
        table = lay_out(grid_of_rows(_rows(sheet), origin.name), replace(self._reading, origin=origin))
        notes = [Note("sheet", setting=name)] if len(self._names) > 1 else []
        return replace(table, notes=(*notes, *table.notes), other_sheets=lambda: self.tables(but=name))


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    if sheet.start is None:
        return
    # The iterator starts at the sheet's first row, but at the first column that is used.
    margin = [""] * sheet.start[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, start=1):
        if row.count("") < len(row):
            has_errors = CellError in set(map(type, row))
            yield number, margin + ([getattr(cell, "value", cell) for cell in row] if has_errors else row)
