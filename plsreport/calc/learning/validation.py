"""Held-out predictions and their errors: formulas (25) to (28)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Rows

# Errors this close count as tied, so that rounding never decides the count.
TIED_WITHIN = 1e-9


@dataclass(frozen=True)
class ErrorCurve:
    """Held-out errors of each candidate, (..., candidates, q), or of one learner, (..., q). Leading axes hold many."""

    mean_square: Array
    mean_error: Array
    variance: Array  # of each response over the same rows, with n - 1 in the denominator
    n: int

    @property
    def rmsecv(self) -> Array:
        return np.sqrt(self.mean_square)  # (25)

    @property
    def q2(self) -> Array:
        return 1 - self.mean_square / self.variance * self.n / (self.n - 1)  # (26)

    @property
    def pooled(self) -> Array:
        """One error for all responses, each in units of its own standard deviation."""
        return np.sqrt(np.mean(self.mean_square / self._unit, axis=-1))  # (27)

    @property
    def pooled_se(self) -> Array:
        spread = np.maximum(self.mean_square - self.mean_error**2, 0) / self._unit
        return np.sqrt(np.mean(spread, axis=-1) / (self.n - 1))  # (27)

    @property
    def _unit(self) -> Array:
        """A response that is constant in these rows cannot tell one candidate from another."""
        return np.where(self.variance > 0, self.variance, np.inf)

    def choose(self, rule: str) -> Rows:
        """The first candidate that the rule, onesigma or min, accepts."""
        allowance = self.pooled_se if rule == "onesigma" else 0.0
        lowest = self.pooled.min(axis=-1, keepdims=True)
        return np.argmax(self.pooled - allowance < lowest + TIED_WITHIN, axis=-1)  # (28)


def response_variance(y: Array) -> Array:
    return np.where(np.ptp(y, axis=0) > 0, y.var(axis=0, ddof=1), 0.0)


@dataclass(frozen=True)
class CrossValidation:
    observed: Array  # (n, q)
    held_out: Array  # (repeats, n, q) or (repeats, candidates, n, q): each row by a model that never saw it
    choices: tuple[int, ...] = ()  # where the learner is a search, what it chose without each fold

    @cached_property
    def curve(self) -> ErrorCurve:
        errors = self.observed - self.held_out
        total = len(errors) * len(self.observed)
        mean_square = np.einsum("r...ik,r...ik->...k", errors, errors) / total
        mean_error = np.einsum("r...ik->...k", errors) / total
        return ErrorCurve(mean_square, mean_error, response_variance(self.observed), len(self.observed))
