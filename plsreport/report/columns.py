"""Sharing the width of the page among a table's columns."""

import re

import numpy as np

from plsreport.report.outline import Grid
from plsreport.report.pandoc import Nodes, nodes_in, text_of
from plsreport.terminal import display_width

# In digits of a table's type size.
PAGE, PADDING, LONGEST_WORD = 94, 2.2, 24
ROWS_ON_ONE_PAGE = 22  # a longer table may break, and repeats its header


def column_shares(grid: Grid) -> list[float]:
    """Columns wrap only when they must: headers first, then the longest texts, and never within a number."""
    texts = [list(map(_as_seen, row)) for row in grid.rows]
    whole = np.array([[_width(text) for text in row] for row in texts]) + PADDING
    words = [[max(map(_width, re.split("[ \u2e80-\u9fff、]", text))) for text in row] for row in texts]
    narrowest = np.clip(np.max(words, axis=0), 4, LONGEST_WORD) + PADDING
    widths = np.maximum(whole.max(axis=0), narrowest)
    if widths.sum() <= PAGE:
        widths += (PAGE - widths.sum()) / len(widths)
    else:
        body = np.maximum(whole[1:].max(axis=0, initial=0), narrowest)
        is_roomy = body.sum() <= PAGE
        low, high = (body, widths) if is_roomy else (narrowest, body)
        tries = (np.clip(share * whole.mean(axis=0), low, high) for share in np.geomspace(8, 0.02, 300))
        widths = next((tried for tried in tries if tried.sum() <= PAGE), low)
    return (widths / widths.sum()).round(4).tolist()


def _as_seen(cell: Nodes) -> str:
    formulas = (re.sub(r"\\[a-z]+|[{}^_ ]", "", each["c"][1]) for each in nodes_in(cell) if each["t"] == "Math")
    return " ".join([text_of(cell), *formulas]).strip()


def _width(text: str) -> float:
    return display_width(text) + sum(
        0.4 * (each.isupper() or each in "%mw") - 0.4 * (each in " .,il()[]") for each in text
    )
