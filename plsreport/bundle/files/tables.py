"""Reading archived sheets back as DataFrames."""

import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

import numpy as np
import pandas as pd

from plsreport.intake.columns.sample_labels import sample_labels

# Columns of names. Their cells are text even where they look like numbers.
NAME_COLUMNS = ("sample", "variable", "response", "column", "set", "role", "subject", "category", "setting")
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


def read_long_table(file: IO[bytes]) -> pd.DataFrame:
    """A sheet that was too long for the workbook, from `tables/`."""
    text_types = dict.fromkeys((*NAME_COLUMNS, "flag", "direction"), object)
    table = pd.read_csv(file, dtype=text_types, keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(NAME_COLUMNS):
        codes, texts = pd.factorize(table[name].fillna(""))
        plain = np.array(
            [text[1:] if text[:1] == "'" and RUNS_AS_FORMULA.match(text) else text for text in texts], object
        )
        table[name] = pd.Series((sample_labels(plain, len(plain)) if name == "sample" else plain)[codes]).replace(
            "", np.nan
        )
    return table
