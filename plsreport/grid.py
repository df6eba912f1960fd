"""Where a table's cells stand in the workbook, and how many of its rows the workbook holds."""

import pandas as pd

MOST_CELLS = 500_000
ROWS_KEPT = 1000


def rows_held(frame: pd.DataFrame) -> int:
    return min(len(frame), ROWS_KEPT) if frame.size > MOST_CELLS else len(frame)


def column_letters(column: int) -> str:
    """A, B, ... Z, AA, for the columns 0, 1, ... 25, 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def cell_address(row: int, column: int) -> str:
    """Where a DataFrame's cell stands in the workbook, under the header row."""
    return f"{column_letters(column)}{row + 2}"
