"""The rows of a worksheet as XML, a column at a time. openpyxl, which goes cell by cell, takes ten times as long."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from plsreport.sheets.grid import column_letters

# Spreadsheets read _x0041_ as the character A, unless its underscore is itself written that way.
_CHARACTER_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_TEXT = 32_767
_CELLS_AT_ONCE = 50_000


@dataclass(frozen=True)
class NumberStyles:
    """The workbook's style numbers for one column."""

    usual: int
    tiny: int  # for a size below 0.001


def verbatim(text: str) -> str:
    return _CHARACTER_CODE.sub("_x005F_", text)


def rows_xml(frame: pd.DataFrame, styles: list[NumberStyles]) -> Iterator[bytes]:
    """From row 2 on. Text is always an inline string, so that =1+1 is no formula and #N/A no error."""
    step = _CELLS_AT_ONCE // frame.shape[1] + 1
    for start in range(0, len(frame), step):
        part = frame.iloc[start : start + step]
        numbers = list(map(str, range(start + 2, start + 2 + len(part))))
        columns = [
            _cells(cells, column_letters(j), numbers, style)
            for j, ((_, cells), style) in enumerate(zip(part.items(), styles, strict=True))
        ]
        yield "".join(
            f'<row r="{row}">{"".join(cells)}</row>' for row, *cells in zip(numbers, *columns, strict=True)
        ).encode()


def _cells(cells: pd.Series, letters: str, rows: list[str], styles: NumberStyles) -> list[str]:
    if cells.dtype.kind == "f" and np.isfinite(values := cells.to_numpy()).all():
        own = np.where((values != 0) & (np.abs(values) < 1e-3), styles.tiny, styles.usual).tolist()
        pattern = f'<c r="{letters}%s" s="%d"><v>%.16g</v></c>'
        return [pattern % cell for cell in zip(rows, own, values.tolist(), strict=True)]
    contents = (_content(value, styles) for value in cells.tolist())
    return [content and f'<c r="{letters}{row}" {content}</c>' for row, content in zip(rows, contents, strict=True)]


def _content(value: Any, styles: NumberStyles) -> str:
    if isinstance(value, str):
        return _text(value)
    if value is None or not np.isfinite(value):
        return ""
    return f's="{styles.tiny if 0 < abs(value) < 1e-3 else styles.usual}"><v>{value:.16g}</v>'


@lru_cache(maxsize=64)
def _text(text: str) -> str:
    text = escape(_NOT_XML.sub("\ufffd", verbatim(text[:_LONGEST_TEXT])), quote=False).replace("\r", "&#13;")
    return text and f't="inlineStr"><is><t xml:space="preserve">{text}</t></is>'
