"""Parquet, SPSS, Stata and MATLAB files as DataFrames. Each states its size before it is loaded."""

from collections.abc import Callable, Container, Iterator, Mapping
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from plsreport.errors import InputError
from plsreport.intake.tables.cells import cell_text
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Note
from plsreport.limits import check_cells

Loaded = tuple[pd.DataFrame, list[Note]]


def _parquet(path: Path, _: Container[str]) -> Loaded:
    import pyarrow.parquet

    with path.open("rb") as file:
        parquet = pyarrow.parquet.ParquetFile(file)
        check_cells(parquet.metadata.num_rows * parquet.metadata.num_columns, path.name)
        frame = parquet.read().to_pandas()
    # A named index is a column like any other.
    return frame.reset_index(allow_duplicates=True) if frame.index.name else frame, []


def _statistics(path: Path, _: Container[str]) -> Loaded:
    """Coded answers stay numbers, and the values that the file declares missing are missing."""
    try:
        import pyreadstat
    except ImportError as error:
        raise InputError("needs_extra", path=path, extra="stats") from error
    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        size = read(path, metadataonly=True)[1]
        check_cells((size.number_rows or 0) * (size.number_columns or 0), path.name)
        return pd.DataFrame(read(path)[0]), []
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from error


def _matlab(path: Path, wanted: Container[str]) -> Loaded:
    """The variables that have a row for each sample, side by side. A matrix X gives X_1, X_2, ..."""
    import scipy.io

    try:
        with path.open("rb") as file:
            check_cells(sum(prod(shape) for _, shape, _ in scipy.io.whosmat(file)), path.name)
            arrays = dict(_arrays(scipy.io.loadmat(file, simplify_cells=True)))
    except NotImplementedError as error:
        raise InputError("matlab_version", path=path) from error
    except (scipy.io.matlab.MatReadError, TypeError, IndexError) as error:
        raise ValueError(error) from error
    if not arrays:
        return pd.DataFrame(), []
    asked = [name for name in arrays if any(fold(name + end) in wanted for end in ("", "_1", "*", "_*"))]
    n = len(arrays[asked[0]] if asked else max(arrays.values(), key=np.size))
    # A spectrum in each column is as common in MATLAB as one in each row.
    turned = {name: array if len(array) == n else array.T for name, array in arrays.items()}
    used = {name: array for name, array in turned.items() if len(array) == n}
    others = {name: array for name, array in arrays.items() if name not in used}
    frames = [pd.DataFrame(array, columns=_column_names(name, array, others)) for name, array in used.items()]
    return pd.concat(frames, axis=1), [Note("other_variable", setting=name) for name in others]


def _arrays(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and value.size and value.ndim in (1, 2) and value.dtype.kind in "iufbUO":
            yield prefix + name, value


def _column_names(name: str, array: np.ndarray, others: dict[str, np.ndarray]) -> list[str]:
    """A vector as long as the matrix is wide, of wavelengths or of names, heads its columns. It leaves `others`."""
    if array.ndim == 1:
        return [name]
    for key, labels in others.items():
        if labels.shape == array.shape[1:] and len(set(names := list(map(cell_text, labels.tolist())))) == len(names):
            steps = np.diff(labels.astype(float)) if labels.dtype.kind in "iuf" else np.ones(1)
            if (steps > 0).all() or (steps < 0).all():
                del others[key]
                return names
    return [f"{name}_{j + 1}" for j in range(array.shape[1])]


LOADERS: dict[str, Callable[[Path, Container[str]], Loaded]] = {
    **dict.fromkeys((".parquet", ".pq"), _parquet),
    **dict.fromkeys((".sav", ".zsav", ".dta"), _statistics),
    ".mat": _matlab,
}
