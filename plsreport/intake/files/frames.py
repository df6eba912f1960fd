"""DataFrames and arrays as Tables."""

from typing import Any

import numpy as np
import pandas as pd

from plsreport.errors import InputError
from plsreport.intake.tables.cells import cell_text, cells_of_columns, parse_values, plain_text
from plsreport.intake.tables.decimals import evident_mark, with_mark, with_percent_checked
from plsreport.intake.tables.ids import names_an_id
from plsreport.intake.tables.table import Origin, Table
from plsreport.limits import check_cells


def table_of_frame(frame: pd.DataFrame, origin: Origin, decimal: str | None) -> Table:
    if frame.empty:
        raise InputError("no_table", origin=origin)
    check_cells(frame.size, origin.name)
    names = [_name(label) for label in frame.columns]
    # Filtering or sorting leaves the old row numbers in the index. A column of ids says more.
    has_own_ids = frame.index.dtype.kind == "i" and frame.index.name is None and names_an_id(names[0])
    if not (has_own_ids or frame.index.equals(pd.RangeIndex(len(frame)))):
        # An index labels the samples, as a first column with a blank header does.
        labels = pd.Series(frame.index.to_flat_index())
        names = ["", *names]
        frame = pd.concat([labels, frame.reset_index(drop=True)], axis=1)
    is_stored = np.array([dtype.kind in "iufb" for dtype in frame.dtypes])
    if is_stored.all():
        numbers = frame.to_numpy(float, na_value=np.nan)
    else:
        numbers = np.empty(frame.shape, order="F")
        numbers[:, is_stored] = frame.iloc[:, is_stored].to_numpy(float, na_value=np.nan)

    def values(column: int) -> list[Any]:
        series = frame.iloc[:, column]
        return series.astype(object).where(series.notna(), None).tolist()

    parsed = {j: parse_values(values(j))[1:] for j in np.flatnonzero(~is_stored).tolist()}
    cells = cells_of_columns(numbers, parsed, lambda j: [cell_text(value) for value in values(j)])
    if parsed:
        cells = with_percent_checked(with_mark(cells, decimal, evident_mark(cells.kinds), semicolons=False), [*parsed])
    return Table(origin, names, cells, np.arange(1, len(frame) + 1), np.arange(1, len(names) + 1))


def frame_of(values: Any, letter: str) -> pd.DataFrame:
    """An array as a DataFrame with the columns x1, x2, ..., or just x for a vector."""
    if isinstance(values, pd.DataFrame):
        return values
    array = _array(values)
    if array.ndim not in (1, 2):
        raise InputError("bad_array", shape=array.shape)
    names = [letter] if array.ndim == 1 else [f"{letter}{j + 1}" for j in range(array.shape[1])]
    return pd.DataFrame(array, columns=names)


def named_rows(rows: Any, names: list[str]) -> pd.DataFrame:
    """New rows as a DataFrame. An array has no names, so its columns must be the predictors, in order."""
    if isinstance(rows, dict | pd.Series):
        return pd.DataFrame({name: np.atleast_1d(values) for name, values in rows.items()})
    array = _array(rows)
    if array.ndim == 1:
        array = array[:, None] if len(names) == 1 else array[None]
    if array.ndim != 2 or array.shape[1] != len(names):
        raise InputError("wrong_width", shape=array.shape, count=len(names))
    return pd.DataFrame(array, columns=names)


def join_responses(x: Any, y: Any) -> tuple[pd.DataFrame, list[str]]:
    """Predictors and responses given apart, as one table and the names of its responses."""
    left = frame_of(x, "x")
    if isinstance(y, pd.Series):
        y = y.to_frame("y" if y.name is None else y.name)
    right = frame_of(y, "y")
    if len(left) != len(right):
        raise InputError("unequal_rows", option="y", x_rows=len(left), y_rows=len(right))
    if left is x and right is y and not left.index.equals(right.index):
        if not (right.index.is_unique and left.index.isin(right.index).all()):
            raise InputError("unequal_index", option="y")
        right = right.loc[left.index]
    return pd.concat([right.set_axis(left.index), left], axis=1), [_name(label) for label in right.columns]


def _array(values: Any) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError("ragged_array") from error


def _name(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return plain_text(" ".join(map(cell_text, parts)))
