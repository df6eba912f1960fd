"""Text for a terminal or a column of fixed width."""

import re
import unicodedata
from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows
    )
    return ["  ".join(cells).rstrip() for cells in padded]


def printable(text: str) -> str:
    """One line, with nothing that a terminal would take as a command."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def display_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
