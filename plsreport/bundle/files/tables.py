"""Reading archived sheets back as DataFrames."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from plsreport.intake.columns.sample_labels import sample_labels

# In a CSV file, text that a spreadsheet would run as a formula carries a leading apostrophe.
RUNS_AS_FORMULA = re.compile(r"(?='*[=+\-@\t\r])")


def frame_from_rows(rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """A worksheet's rows of cell values, header first. The header ends at its first empty cell."""
    header, *body = list(rows) or [()]
    names = list(header[: [*(cell or None for cell in header), None].index(None)])
    cells = np.full((len(body), len(names)), None, dtype=object)
    for row, values in zip(cells, body, strict=True):
        row[: len(values)] = values[: len(names)]
    cells[pd.isna(cells) | (cells == "")] = np.nan
    return pd.DataFrame(cells, columns=names).infer_objects()


def read_long_table(file: IO[bytes] | Path, text_columns: list[str]) -> pd.DataFrame:
    """A sheet that was too long for the workbook, from `tables/`. Text may look like numbers."""
    table = pd.read_csv(file, dtype=dict.fromkeys(text_columns, object), keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(text_columns):
        codes, texts = pd.factorize(table[name].fillna(""))
        unguarded = [text[1:] if text[:1] == "'" and RUNS_AS_FORMULA.match(text) else text for text in texts]
        plain = np.array(unguarded, dtype=object)
        cells = sample_labels(plain, len(plain)) if name == "sample" else plain
        table[name] = pd.Series(cells[codes]).replace("", np.nan)
    return table
