"""Read a CSV file, a workbook, a DataFrame or an array as a Table."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from plsreport.errors import InputError
from plsreport.intake.table import Column, Origin, Table, cell_text, plain_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read_table(data: Any) -> Table:
    if not isinstance(data, str | os.PathLike):
        return _from_frame(data if isinstance(data, pd.DataFrame) else frame_of(data, "x"))
    path = Path(data).expanduser()
    try:
        return _read_workbook(path) if path.suffix.lower() in WORKBOOK_SUFFIXES else _read_text(path)
    except (OSError, CalamineError, UnicodeDecodeError, csv.Error) as error:
        raise InputError("unreadable", path=path, reason=getattr(error, "strerror", None) or error) from error


def frame_of(values: Any, letter: str) -> pd.DataFrame:
    """An array as a DataFrame with the columns x1, x2, ..., or just x for a vector."""
    array = np.asarray(values)
    if array.ndim not in (1, 2):
        raise InputError("bad_array", shape=array.shape)
    names = [letter] if array.ndim == 1 else [f"{letter}{j + 1}" for j in range(array.shape[1])]
    return pd.DataFrame(array, columns=names)


def named_rows(rows: Any, names: list[str]) -> pd.DataFrame:
    """New rows as a DataFrame. An array has no names, so its columns must be the predictors, in order."""
    if isinstance(rows, dict | pd.Series):
        return pd.DataFrame({name: np.atleast_1d(values) for name, values in rows.items()})
    array = np.asarray(rows)
    if array.ndim == 1:
        array = array[:, None] if len(names) == 1 else array[None]
    if array.ndim != 2 or array.shape[1] != len(names):
        raise InputError("wrong_width", shape=array.shape, count=len(names))
    return pd.DataFrame(array, columns=names)


def join_responses(x: Any, y: Any) -> tuple[pd.DataFrame, list[str]]:
    """Predictors and responses given apart, as one table and the names of its responses."""
    left = x if isinstance(x, pd.DataFrame) else frame_of(x, "x")
    if isinstance(y, pd.Series):
        y = y.to_frame("y" if y.name is None else y.name)
    right = y if isinstance(y, pd.DataFrame) else frame_of(y, "y")
    if len(left) != len(right):
        raise InputError("unequal_rows", option="y", x_rows=len(left), y_rows=len(right))
    if left is x and right is y and not left.index.equals(right.index):
        if not (right.index.is_unique and left.index.isin(right.index).all()):
            raise InputError("unequal_index", option="y")
        right = right.loc[left.index]
    return pd.concat([right.set_axis(left.index), left], axis=1), [cell_text(name) for name in right.columns]


def _read_text(path: Path) -> Table:
    text = path.read_text(encoding="utf-8-sig")
    return _from_rows(Origin(path.name, path), list(csv.reader(io.StringIO(text))))


def _read_workbook(path: Path) -> Table:
    with path.open("rb") as file:
        sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False)
    rows = [[cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    return _from_rows(Origin(path.name, path, sheet.name), rows)


def _from_rows(origin: Origin, rows: Sequence[list[str]]) -> Table:
    numbered = [(number, row) for number, row in enumerate(rows, start=1) if any(row)]
    if len(numbered) < 2:
        raise InputError("no_table", origin=origin)
    (_, header), *body = numbered
    for number, row in body:
        if len(row) != len(header):
            raise InputError("ragged_row", origin=origin, row=number, cells=len(row), header=len(header))
    columns = [Column(pa.array(cells, pa.string())) for cells in zip(*(row for _, row in body), strict=True)]
    return Table(origin, [plain_text(name).strip() for name in header], columns, np.array([n for n, _ in body]))


def _from_frame(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise InputError("no_table", origin=Origin("data"))
    names = [plain_text(cell_text(name)).strip() for name in frame.columns]
    columns = [_series_column(series) for _, series in frame.items()]
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        # An index labels the samples, as a first column with a blank header does.
        names, columns = ["", *names], [_series_column(frame.index.to_flat_index().to_series()), *columns]
    return Table(Origin("data"), names, columns, np.arange(1, len(frame) + 1))


def _series_column(series: pd.Series) -> Column:
    if series.dtype.kind == "f":
        return Column(pa.array(series.to_numpy(float, na_value=np.nan), from_pandas=True))
    return Column(
        pa.array([cell_text(cell) for cell in series.astype(object).where(series.notna(), None)], pa.string())
    )
