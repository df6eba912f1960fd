"""A predictor that nobody named, and that is the response in other units, stops the run."""

import numpy as np

from plsreport.calc.arrays import Array
from plsreport.calc.statistics.correlation import correlations
from plsreport.errors import InputError
from plsreport.intake.dataset import Dataset
from plsreport.spec import Spec

FEWEST_PAIRS = 5
_SCREENED_ROWS = 2000


def refuse_copies(dataset: Dataset, spec: Spec) -> None:
    if spec.x:
        return
    rows = np.unique(np.linspace(0, len(dataset.y) - 1, _SCREENED_ROWS).astype(int))
    for j, k in np.argwhere(np.abs(correlations(dataset.x[rows], dataset.y[rows])) > 0.9999):
        x, y = dataset.x[:, j], dataset.y[:, k]
        both = ~np.isnan(x + y)
        if both.sum() >= FEWEST_PAIRS and _is_linear(x[both], y[both]):
            names = {"column": dataset.variables[j], "response": dataset.roles.responses[k]}
            raise InputError("copy_of_response", "exclude", **names, is_copy=np.array_equal(x[both], y[both]))


def _is_linear(x: Array, y: Array) -> bool:
    """Exactly, or but for the rounding of the one that was worked out from the other."""
    across, up = x - x.mean(), y - y.mean()
    slope = (across @ up) / (up @ up)
    residuals = across - slope * up
    unexplained = (residuals @ residuals) / (across @ across)
    # Round values, such as the levels of a standard series, were set and not rounded.
    steps = [step for step in (_last_place(x), abs(slope) * _last_place(y)) if step < np.ptp(x) / 100]
    return bool(unexplained < 1e-12 or np.abs(residuals).max() <= 0.75 * sum(steps))


def _last_place(values: Array) -> float:
    return next((10.0**-digits for digits in range(10) if np.array_equal(values.round(digits), values)), 0.0)
