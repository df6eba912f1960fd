"""How far an archived sheet is from a freshly computed one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

# Room for another processor or linear algebra library, and far below any digit that a report prints.
ALLOWED_DIFFERENCE = 1e-7
# How NIPALS stopped depends on rounding, and is no part of the result.
NOT_COMPARED = ("iterations", "last_change")
IN_RESPONSE_UNITS = (
    "coefficient se lower upper rmse mae bias rmsecv sep observed predicted residual cv_predicted half_width"
    " nested_predicted rmse_pls rmse_ols"
)
# One wild value, such as the R² of a far-off test set, must not loosen the check of the others in its column.
WITHOUT_UNITS = "r2 r2_adj q2 t2 vip pooled_error q2_h q2_cum refit_q2_h r2_pls r2_ols vif slope selectivity_ratio"


@dataclass(frozen=True)
class Difference:
    size: float  # relative; infinite where texts or shapes differ
    row: int | None = None  # None where a column is missing or the lengths differ
    column: str | None = None
    archived: Any = None
    fresh: Any = None


def largest_difference(name: str, archived: pd.DataFrame, fresh: pd.DataFrame, scaling: pd.DataFrame) -> Difference:
    """The worst cell among the columns of `fresh`, the sheet `name`. `scaling` is the fresh Scaling sheet."""
    if len(archived) != len(fresh):
        return Difference(np.inf, archived=len(archived), fresh=len(fresh))
    worst, deviation = Difference(0.0), dict(zip(scaling["variable"].tolist(), scaling["sd"].tolist(), strict=True))
    skipped = NOT_COMPARED if name == "Convergence" else ()
    for column in fresh.columns.difference(skipped, sort=False) if len(fresh) else ():
        if column not in archived:
            return Difference(np.inf, column=column)
        old, new = archived[column], fresh[column]
        if column == "sample" and not old.dtype.kind == new.dtype.kind == "i":
            old, new = _as_names(old), _as_names(new)
        (old_numbers, old_texts), (new_numbers, new_texts) = _numbers_and_texts(old), _numbers_and_texts(new)
        unit = np.fmax(np.abs(new_numbers), _natural_unit(name, fresh, column, new_numbers, deviation))
        sizes = np.nan_to_num(np.abs(old_numbers - new_numbers) / np.fmax(unit, 1e-300), nan=np.inf)
        sizes[np.isnan(old_numbers) & np.isnan(new_numbers)] = 0
        sizes[np.broadcast_to(old_texts != new_texts, sizes.shape)] = np.inf
        row = int(np.argmax(sizes))
        if sizes[row] > worst.size:
            worst = Difference(float(sizes[row]), row, column, old.iloc[row], new.iloc[row])
    return worst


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


def _natural_unit(name: str, sheet: pd.DataFrame, column: str, numbers: np.ndarray, deviation: dict[str, float]) -> Any:
    """What a number near zero is measured against, so that no result escapes by being in small units."""
    if name.endswith("_Preview"):  # its columns have the user's names
        return np.fmax.reduce(np.abs(numbers))
    if "response" in sheet and column in IN_RESPONSE_UNITS.split():
        unit = sheet["response"].map(deviation).to_numpy(float)
        if "standardized" not in sheet:
            return unit
        # With nearly collinear predictors, the rounding error of the largest coefficient reaches all the others.
        largest = sheet["standardized"].abs().groupby(sheet["response"]).transform("max").to_numpy(float)
        return unit * np.fmax(largest, 1) / sheet["variable"].map(deviation).fillna(1.0).to_numpy(float)
    if name == "Scaling":
        return 0.0 if column == "divisor" else sheet["sd"].to_numpy(float)
    if (name, column) == ("Preprocess_Info", "value"):  # what filled a predictor's gaps
        return sheet["column"].map(deviation).to_numpy(float)
    if name == "Checks":  # each row has a unit of its own
        return np.where(sheet["check"] == "overfitting", sheet["response"].map(deviation).to_numpy(float), 10.0)
    if (name, column) == ("Parameters", "value"):
        return (sheet["parameter"] == "headline_r2").to_numpy(float)
    return 1.0 if column in WITHOUT_UNITS.split() else np.fmax.reduce(np.abs(numbers))
