"""What templates see of the sheets: rows and cells. Printing a cell's number records where it came from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import total_ordering
from typing import Any

import numpy as np
from markupsafe import Markup

from plsreport.report.marks import claim_mark, escape
from plsreport.sheets.collection import Sheets
from plsreport.sheets.grid import cell_address
from plsreport.wording.number_formats import format_number

EMPTY = Markup("–")


@dataclass(frozen=True)
class Claim:
    """A number in a report, and the cell that it comes from."""

    sheet: str
    cell: str
    format: str
    formulas: tuple[int, ...]


class Ledger:
    """The one way from a sheet's number into a report."""

    def __init__(self, sheets: Sheets, whole_format: str) -> None:
        self.sheets = sheets
        self.whole_format = whole_format
        self.claims: list[Claim] = []

    def print(self, sheet: str, row: int, column: str, value: float, spec: str) -> Markup:
        frame = self.sheets[sheet]
        catalogue = self.sheets.catalogue
        kind = catalogue.sheets[sheet]
        own = [catalogue.formulas[key] for key in kind.describe(column, frame.iat[row, 0]).formulas.split()]
        # Where the sheet tells which of a quantity's formulas this run used, only those are cited.
        used = [formula for formula in own if formula in self.sheets.formulas(sheet)]
        formulas = tuple(formula.number for formula in used or own)
        self.claims.append(Claim(sheet, cell_address(row, frame.columns.get_loc(column)), spec, formulas))
        return claim_mark(len(self.claims) - 1, format_number(value, spec))


@total_ordering
class Cell:
    """Compares like its value; prints as escaped text, or as a number with its claim."""

    def __init__(self, ledger: Ledger, sheet: str, row: int, column: str) -> None:
        self._ledger, self._place = ledger, (sheet, row, column)
        is_withheld = column == "sample" and ledger.sheets.is_public
        value = "–" if is_withheld else ledger.sheets[sheet][column].iat[row]
        value = value.item() if isinstance(value, np.generic) else value
        self.value: Any = None if isinstance(value, float) and math.isnan(value) else value

    def number(self, spec: str) -> Markup:
        return EMPTY if self.value is None else self._ledger.print(*self._place, self.value, spec)

    def __html__(self) -> Markup:
        if isinstance(self.value, str):
            return escape(self.value)
        is_whole = self.value is not None and float(self.value).is_integer()
        return self.number(self._ledger.whole_format if is_whole else ".4s")

    def __str__(self) -> str:
        return self.__html__()

    def __bool__(self) -> bool:
        return bool(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == value_of(other)

    def __lt__(self, other: object) -> bool:
        return self.value < value_of(other)

    def __add__(self, other: object) -> Any:
        return self.value + value_of(other)


def value_of(item: Any) -> Any:
    return item.value if isinstance(item, Cell) else item


class Row:
    def __init__(self, ledger: Ledger, sheet: str, row: int) -> None:
        self._ledger, self._sheet, self._row = ledger, sheet, row

    def keys(self) -> list[str]:
        return list(self._ledger.sheets[self._sheet].columns)

    def __getitem__(self, column: str) -> Cell:
        return Cell(self._ledger, self._sheet, self._row, column)


class Rows:
    """Some rows of a sheet, to filter, sort, slice and loop over."""

    def __init__(self, ledger: Ledger, sheet: str, rows: np.ndarray | None = None) -> None:
        self._ledger, self._sheet, self._frame = ledger, sheet, ledger.sheets[sheet]
        self._rows = np.arange(len(self._frame)) if rows is None else rows

    def where(self, **wanted: Any) -> Rows:
        """The rows whose cells have these values. A list allows any of its values."""
        rows = self._rows
        for column, value in wanted.items():
            allowed = [value_of(each) for each in (value if isinstance(value, list) else [value])]
            rows = rows[self._frame[column].iloc[rows].isin(allowed).to_numpy()]
        return Rows(self._ledger, self._sheet, rows)

    def sorted(self, column: str, reverse: bool = False, by_size: bool = False) -> Rows:
        """The rows in order of a column, or of its magnitude. Rows where it is empty are left out."""
        values = self._frame[column].to_numpy(float)[self._rows]
        values = np.abs(values) if by_size else values
        order = np.argsort(-values if reverse else values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
        return Rows(self._ledger, self._sheet, self._rows[order])

    def column(self, name: str) -> list[Cell]:
        return [row[name] for row in self]

    def has(self, column: str) -> bool:
        return column in self._frame

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return (Row(self._ledger, self._sheet, int(row)) for row in self._rows)

    def __getitem__(self, index: int | slice) -> Row | Rows:
        if isinstance(index, slice):
            return Rows(self._ledger, self._sheet, self._rows[index])
        return Row(self._ledger, self._sheet, int(self._rows[index]))
