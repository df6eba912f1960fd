"""Sharing the width of the page among a table's columns."""

import re

import numpy as np

from plsreport.report.formats.outline import Grid
from plsreport.report.formats.pandoc import Nodes, node, nodes_in, rewritten, text_of
from plsreport.wording.plain_text import display_width

# In digits of a table's type size.
PAGE, PADDING = 94, 2.2
ROWS_ON_ONE_PAGE = 22  # a longer table may break, and repeats its header
LONGEST_WORD = 24
MAY_BREAK = "\u200b"
_WORD = re.compile("[^ \u2e80-\u9fff、]+")


def column_shares(grid: Grid) -> list[float]:
    """Columns wrap only when they must: headers first, then the longest texts, and never within a number."""
    texts = [list(map(_as_seen, row)) for row in grid.rows]
    whole = np.array([[_width(text) for text in row] for row in texts]) + PADDING
    words = np.array([[max(map(_width, _WORD.findall(text)), default=0) for text in row] for row in texts])
    limits = (np.clip(words.max(axis=0), 4, longest) + PADDING for longest in range(LONGEST_WORD, 7, -1))
    narrowest = next((low for low in limits if low.sum() <= 0.9 * PAGE), np.clip(words.max(axis=0), 4, 8) + PADDING)
    widths = np.maximum(whole.max(axis=0), narrowest)
    if widths.sum() <= PAGE:
        widths += (PAGE - widths.sum()) / len(widths)
    else:
        body = np.maximum(whole[1:].max(axis=0, initial=0), narrowest)
        low, high = (body, widths) if body.sum() <= PAGE else (narrowest, body)
        tries = (np.clip(share * np.sqrt(whole.mean(axis=0)), low, high) for share in np.geomspace(40, 0.1, 300))
        widths = next((tried for tried in tries if tried.sum() <= PAGE), low)
    return (widths / widths.sum()).round(4).tolist()


def fitted_rows(grid: Grid) -> list[list[Nodes]]:
    """The rows, in which a word that is wider than its column may break. Word does that unasked."""
    rooms = [share * PAGE - PADDING + 0.5 for share in column_shares(grid)]
    return [[with_breaks(cell, room) for cell, room in zip(row, rooms, strict=True)] for row in grid.rows]


def with_breaks(tree: Nodes, room: float = 1.5 * LONGEST_WORD) -> Nodes:
    def broken(word: re.Match[str]) -> str:
        is_too_wide = _width(word[0]) > room and MAY_BREAK not in word[0] and re.search(r"[^\W\d]", word[0])
        return MAY_BREAK.join(word[0]) if is_too_wide else word[0]

    return rewritten(tree, lambda each: [node("Str", _WORD.sub(broken, each["c"]))] if each["t"] == "Str" else None)


def _as_seen(cell: Nodes) -> str:
    formulas = (re.sub(r"\\[a-z]+|[{}^_ ]", "", each["c"][1]) for each in nodes_in(cell) if each["t"] == "Math")
    return " ".join([text_of(cell), *formulas]).strip()


def _width(text: str) -> float:
    return display_width(text) + sum(
        0.4 * (each.isupper() or each in "%mw") - 0.4 * (each in " .,il()[]") for each in text
    )
