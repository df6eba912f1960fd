"""Writing CSV: UTF-8, with every digit of every float."""

from collections.abc import Mapping
from itertools import groupby
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from plsreport.bundle.files.tables import RUNS_AS_FORMULA

_CELLS_AT_ONCE = 1_000_000


def write_columns(columns: Mapping[str, Any], file: IO[bytes]) -> None:
    """Text is written verbatim, in quotes. Adjacent columns of floats are converted as one array, however many."""
    file.write((",".join('"' + name.replace('"', '""') + '"' for name in columns) + "\n").encode())
    runs = [(floats, list(run)) for floats, run in groupby(columns.values(), _holds_floats)]
    step = max(_CELLS_AT_ONCE // len(columns), 25)
    for start in range(0, len(runs[0][1][0]), step):
        fields: list[pa.Array] = []
        for are_floats, run in runs:
            parts = [cells[start : start + step] for cells in run]
            fields += [_joined(np.array(parts).T)] if are_floats else map(_field, parts)
        lines = pc.binary_join_element_wise(*fields, ",", null_handling="replace")
        file.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer())
        file.write(b"\n")


def _holds_floats(cells: Any) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind == "f"


def _joined(block: np.ndarray) -> pa.Array:
    texts = pa.array(block.ravel(), from_pandas=True).cast(pa.string()).fill_null("")
    return pc.binary_join(pa.ListArray.from_arrays(np.arange(0, block.size + 1, block.shape[1]), texts), ",")


def _field(cells: Any) -> pa.Array:
    values = pa.array(cells, from_pandas=True)
    if not pa.types.is_string(values.type):
        return values.cast(pa.string())
    return pc.binary_join_element_wise('"', pc.replace_substring(values, '"', '""'), '"', "")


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
