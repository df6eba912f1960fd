"""Where a table's cells stand in the workbook, and how many of its rows the workbook holds."""

import re

import pandas as pd

MOST_CELLS_IN_SHEET = 500_000
ROWS_KEPT = 1000


def rows_held(frame: pd.DataFrame) -> int:
    return min(len(frame), ROWS_KEPT) if frame.size > MOST_CELLS_IN_SHEET else len(frame)


def column_letters(column: int) -> str:
    """A, B, ... Z, AA, for the columns 0, 1, ... 25, 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def cell_address(row: int, column: int) -> str:
    """Where a DataFrame's cell stands in the workbook, under the header row."""
    return f"{column_letters(column)}{row + 2}"


def cell_position(address: str) -> tuple[int, int] | None:
    """The row and column that `cell_address` was given."""
    found = re.fullmatch(r"([A-Z]{1,3})(\d+)", address)
    if found is None:
        return None
    return int(found[2]) - 2, sum((ord(letter) - 64) * 26**place for place, letter in enumerate(found[1][::-1])) - 1
