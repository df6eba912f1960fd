"""Writing CSV: UTF-8, with every digit of every float."""

from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from plsreport.bundle.tables import RUNS_AS_FORMULA


def write_columns(columns: Mapping[str, Any], file: IO[bytes]) -> None:
    """Text is written verbatim."""
    rows = len(next(iter(columns.values())))
    step = max(4_000_000 // len(columns), 256)  # converting a slice at a time bounds the memory
    for start in range(0, max(rows, 1), step):
        table = pa.table(
            {name: pa.array(cells[start : start + step], from_pandas=True) for name, cells in columns.items()}
        )
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=start == 0, batch_size=8192))


def write_for_spreadsheets(frame: pd.DataFrame, file: IO[bytes]) -> None:
    """With the mark that tells Excel it is UTF-8, and with no text that a spreadsheet would run."""
    file.write("\ufeff".encode())
    write_columns({_guarded(name): _guarded_cells(cells) for name, cells in frame.items()}, file)


def _guarded_cells(cells: pd.Series) -> Any:
    if cells.dtype.kind in "iuf":
        return cells.to_numpy()
    codes, texts = pd.factorize(cells)
    return pa.array([_guarded(str(text)) for text in texts], pa.string()).take(pa.array(codes, mask=np.less(codes, 0)))


def _guarded(text: str) -> str:
    return "'" + text if RUNS_AS_FORMULA.match(text) else text
