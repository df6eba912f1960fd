"""How far an archived sheet is from a freshly computed one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

# Room for another processor or linear algebra library, and far below any digit that a report prints.
ALLOWED_DIFFERENCE = 1e-7


@dataclass(frozen=True)
class Difference:
    size: float  # relative; infinite where texts or shapes differ
    row: int | None = None  # its label in the archived sheet; None where a column is missing or the lengths differ
    column: str | None = None
    archived: Any = None
    fresh: Any = None


def largest_difference(
    archived: pd.DataFrame, fresh: pd.DataFrame, units: Mapping[str, str], scaling: pd.DataFrame
) -> Difference:
    """The worst cell among the columns of `fresh`, row for row. `scaling` is the fresh Scaling sheet."""
    if len(archived) != len(fresh):
        return Difference(np.inf)
    worst = Difference(0.0)
    deviation = dict(zip(scaling["variable"].tolist(), scaling["sd"].tolist(), strict=True))
    for column in fresh if len(fresh) else ():
        if units.get(column) == "unchecked":
            continue
        if column not in archived:
            return Difference(np.inf, column=column)
        old, new = archived[column], fresh[column]
        if column == "sample" and not old.dtype.kind == new.dtype.kind == "i":
            old, new = _as_names(old), _as_names(new)
        (old_numbers, old_texts), (new_numbers, new_texts) = _numbers_and_texts(old), _numbers_and_texts(new)
        unit = np.fmax(np.abs(new_numbers), _natural_size(units.get(column), fresh, new_numbers, deviation))
        sizes = np.nan_to_num(np.abs(old_numbers - new_numbers) / np.fmax(unit, 1e-300), nan=np.inf)
        sizes[np.isnan(old_numbers) & np.isnan(new_numbers)] = 0
        sizes[np.broadcast_to(old_texts != new_texts, sizes.shape)] = np.inf
        row = int(np.argmax(sizes))
        if sizes[row] > worst.size:
            worst = Difference(float(sizes[row]), archived.index[row], column, old.iloc[row], new.iloc[row])
    return worst


def partner_rows(archived: pd.DataFrame, fresh: pd.DataFrame, keys: list[str]) -> np.ndarray:
    """For each archived row, the position of the fresh row with the same key, or -1. Equal keys pair up in order."""
    if all(np.array_equal(archived[key], fresh[key]) for key in keys) and len(archived) == len(fresh):
        return np.arange(len(fresh))

    def indexed(sheet: pd.DataFrame) -> pd.MultiIndex:
        names = pd.DataFrame({"": np.zeros(len(sheet))} | {key: _as_names(sheet[key]).fillna("") for key in keys})
        return pd.MultiIndex.from_frame(names.assign(turn=names.groupby(list(names), sort=False).cumcount()))

    return indexed(fresh).get_indexer(indexed(archived))


def _as_names(samples: pd.Series) -> pd.Series:
    """A table in CSV does not say whether the sample 12 is a number or a text."""
    codes, cells = pd.factorize(samples)
    names = [f"{cell:.0f}" if pd.api.types.is_number(cell) and cell % 1 == 0 else cell for cell in cells.tolist()]
    return pd.Series(np.array([*names, np.nan], dtype=object)[codes], dtype=object)


def _numbers_and_texts(column: pd.Series) -> tuple[np.ndarray, Any]:
    if column.dtype.kind in "iuf":
        return column.to_numpy(float), ""
    cells = column.to_numpy(object)
    is_text = np.array([isinstance(cell, str) for cell in cells], dtype=bool)
    numbers = pd.to_numeric(np.where(is_text, np.nan, cells), errors="coerce")
    return np.asarray(numbers, dtype=float), np.where(is_text, cells, "")


def _natural_size(unit: str | None, sheet: pd.DataFrame, numbers: np.ndarray, deviation: dict[str, float]) -> Any:
    """What a number near zero is measured against, so that no result escapes by being in small units."""
    match unit:
        case "response":
            return sheet["response"].map(deviation).to_numpy(float)
        case "variable":
            return sheet["variable" if "variable" in sheet else "column"].map(deviation).to_numpy(float)
        case "coefficient":
            # With nearly collinear predictors, the rounding error of the largest coefficient reaches all the others.
            largest = sheet["standardized"].abs().groupby(sheet["response"]).transform("max").to_numpy(float)
            in_units = sheet["response"].map(deviation) / sheet["variable"].map(deviation).fillna(1.0)
            return in_units.to_numpy(float) * np.fmax(largest, 1)
    # One wild ratio, such as the R² of a far-off test set, must not loosen the check of the others in its column.
    return {"own": 0.0, "ratio": 1.0, "rough": 10.0}.get(unit or "column", np.fmax.reduce(np.abs(numbers)))
