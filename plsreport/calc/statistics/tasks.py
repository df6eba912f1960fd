"""What is asked of a model: how its response is encoded, how a prediction is scored, and how the score is judged."""

from typing import Protocol

import numpy as np

from plsreport.calc.arrays import Array
from plsreport.calc.learning.scaling import is_constant

WEAK_BELOW = 0.5
SIGNIFICANT_BELOW = 0.05


class Task(Protocol):
    headline: str  # the score that is judged

    def encode(self, values: np.ndarray) -> Array:
        """The responses as the matrix that is fitted, (n, q)."""

    def score(self, observed: Array, predicted: Array) -> dict[str, Array]:
        """`observed` is (n, q). So is `predicted`, or (repeats, n, q), and then the repeats' errors are pooled."""

    def judge(self, headline: float, p_value: float | None) -> str:
        """The verdict on a held-out score."""


class Regression:
    headline = "r2"

    def encode(self, values: np.ndarray) -> Array:
        return np.asarray(values, dtype=float)

    def score(self, observed: Array, predicted: Array) -> dict[str, Array]:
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

    def judge(self, headline: float, p_value: float | None) -> str:
        if headline <= 0:
            return "no_better_than_mean"
        if p_value is not None and p_value >= SIGNIFICANT_BELOW:
            return "not_shown"
        return "weak" if headline < WEAK_BELOW else "predictive"
