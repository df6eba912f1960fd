"""A Table: named columns of cells, with the row numbers that the user sees."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plsreport.intake.dataset import Note

MISSING = ("", "na", "n/a", "nan", "#n/a", "null", "-", "—", "/")
_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
# No workbook can hold these.
_CONTROL = re.compile("\r\n?|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Origin:
    """Where a table came from. `path` is None for data in memory."""

    name: str
    path: Path | None = None
    sheet: str | None = None


class Column:
    """One column's cells, as text or as floats, and what they are as numbers."""

    def __init__(self, cells: pa.Array | pa.ChunkedArray) -> None:
        self._cells = cells

    @cached_property
    def _parsed(self) -> tuple[np.ndarray, np.ndarray]:
        try:
            return self._cells.cast(pa.float64()).to_numpy(zero_copy_only=False), np.empty(0, dtype=np.intp)
        except pa.ArrowInvalid:
            cells = pc.utf8_trim_whitespace(self._cells.fill_null(""))
            is_number = pc.match_substring_regex(cells, _NUMBER)
            is_text = pc.invert(pc.or_(is_number, pc.is_in(pc.utf8_lower(cells), pa.array(MISSING))))
            numbers = pc.if_else(is_number, cells, None).cast(pa.float64())
            return numbers.to_numpy(zero_copy_only=False), np.flatnonzero(is_text.to_numpy(zero_copy_only=False))

    @property
    def numbers(self) -> np.ndarray:
        """NaN where a cell is missing or is not a number."""
        return self._parsed[0]

    @property
    def text_rows(self) -> np.ndarray:
        """The rows whose cell is neither a number nor missing."""
        return self._parsed[1]

    @cached_property
    def kind(self) -> str:
        """empty, number (though perhaps with typos) or text."""
        count = np.count_nonzero(~np.isnan(self.numbers))
        if count == len(self.text_rows) == 0:
            return "empty"
        return "number" if count > len(self.text_rows) else "text"

    @cached_property
    def texts(self) -> np.ndarray:
        return np.array([plain_text(cell) for cell in self._cells.cast(pa.string()).fill_null("").to_pylist()], object)


@dataclass(frozen=True)
class Table:
    origin: Origin
    names: list[str]
    columns: list[Column]
    row_numbers: np.ndarray
    notes: tuple[Note, ...] = ()  # how the file was read

    def cells(self, column: int, rows: np.ndarray) -> dict[str, object]:
        """The arguments of a message that points at some cells."""
        shown = [(int(self.row_numbers[row]), self.columns[column].texts[row]) for row in rows[:5]]
        return {"origin": self.origin, "column": self.names[column], "cells": shown, "count": len(rows)}


def plain_text(text: str) -> str:
    return _CONTROL.sub(lambda found: "\n" if found[0].startswith("\r") else " ", text)


def cell_text(value: object) -> str:
    """A spreadsheet or DataFrame cell as the text a user would type for it. No digit of a float is lost."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(float(value))
    return "" if value is None else str(value)
