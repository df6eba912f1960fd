"""A Table: named columns of cells, with the places that the user sees."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from plsreport.intake.tables.cells import Cells
from plsreport.intake.tables.numerals import Kind, is_number
from plsreport.sheets.grid import column_letters


@dataclass(frozen=True)
class Note:
    """One thing that was decided while reading. It becomes a row of Preprocess_Info."""

    step: str
    column: str | None = None
    sample: str | None = None
    count: int | None = None
    setting: str | None = None  # such as the encoding or the sheet


@dataclass(frozen=True)
class Origin:
    """Where a table came from. `path` is None for data in memory."""

    name: str
    path: Path | None = None
    sheet: str | None = None
    transposed: bool = False


@dataclass(frozen=True)
class Table:
    origin: Origin
    names: list[str]
    cells: Cells
    row_numbers: np.ndarray  # in the file, from 1
    column_numbers: np.ndarray
    notes: tuple[Note, ...] = ()  # how the file was read
    other_sheets: Callable[[], list[Table]] = list

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def kinds(self) -> list[str]:
        """What each column is: empty, number (though perhaps with typos), date or text."""
        return column_kinds(self.cells.kinds).tolist()

    def texts(self, column: int) -> np.ndarray:
        return self.cells.column(column)

    def label(self, column: int) -> str:
        """A column's name, or its place where it has none."""
        number = int(self.column_numbers[column])
        return self.names[column] or f"[{number if self.origin.transposed else column_letters(number - 1)}]"

    def place(self, row: int) -> int | str:
        """A row's number in the file, or its column letters where the file is transposed."""
        number = int(self.row_numbers[row])
        return column_letters(number - 1) if self.origin.transposed else number

    def spots(self, column: int, rows: np.ndarray) -> dict[str, Any]:
        """The arguments of a message that points at some cells."""
        shown = list(zip(map(self.place, rows[:5]), self.cells.texts(rows[:5], column), strict=True))
        return {"origin": self.origin, "column": self.label(column), "cells": shown, "count": len(rows)}


def column_kinds(kinds: np.ndarray) -> np.ndarray:
    highest = kinds.max(axis=0, initial=Kind.BLANK)
    found = np.where(highest > Kind.MISSING, "number", "empty")
    mixed = kinds[:, highest >= Kind.FAULT]
    numbers = np.count_nonzero(is_number(mixed), axis=0)
    faults, dates, texts = (np.count_nonzero(mixed == kind, axis=0) for kind in (Kind.FAULT, Kind.DATE, Kind.TEXT))
    is_numeric = (numbers > 0) & (numbers + faults >= dates + texts)
    found[highest >= Kind.FAULT] = np.select([is_numeric, dates > texts], ["number", "date"], "text")
    return found
