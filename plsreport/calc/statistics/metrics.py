"""How close predictions are to observations: formulas (19) to (22) and (24), for each response."""

import numpy as np

from plsreport.calc.arrays import Array
from plsreport.calc.learning.scaling import is_constant


def evaluate(observed: Array, predicted: Array) -> dict[str, Array]:
    """`observed` is (n, q). So is `predicted`, or (repeats, n, q), and then the repeats' errors are pooled."""
    residuals = (observed - predicted).reshape(-1, observed.shape[1])
    mean_square = np.mean(residuals**2, axis=0)
    spread = observed.std(axis=0)
    variance = np.where(is_constant(observed.mean(axis=0), spread), np.nan, spread**2)
    return {
        "r2": 1 - mean_square / variance,  # (19)
        "rmse": np.sqrt(mean_square),  # (20)
        "mae": np.mean(np.abs(residuals), axis=0),  # (21)
        "bias": -np.mean(residuals, axis=0),  # (24)
    }


def adjusted_r2(r2: Array, n: int, components: int) -> Array:
    if n <= components + 1:
        return np.full_like(r2, np.nan)
    return 1 - (1 - r2) * (n - 1) / (n - components - 1)  # (22)
