"""Cross-validation and the choice of the component count: formulas (25) to (28)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.model import Recipe, refit

# Errors this close count as tied, so that rounding never decides the count.
TIED_WITHIN = 1e-9


@dataclass(frozen=True)
class ErrorCurve:
    """Held-out errors for 0, 1, ... A components. The arrays are (..., A + 1, q); leading axes hold many curves."""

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
        return np.sqrt(np.mean(self.mean_square / self.variance, axis=-1))  # (27)

    @property
    def pooled_se(self) -> Array:
        spread = np.maximum(self.mean_square - self.mean_error**2, 0) / self.variance
        return np.sqrt(np.mean(spread, axis=-1) / (self.n - 1))  # (27)

    def choose(self, rule: str) -> Rows:
        """The fewest components that the rule accepts. It may be 0; the model then still gets one."""
        allowance = self.pooled_se if rule == "onesigma" else 0.0
        lowest = self.pooled.min(axis=-1, keepdims=True)
        return np.argmax(self.pooled - allowance < lowest + TIED_WITHIN, axis=-1)  # (28)


@dataclass(frozen=True)
class CrossValidation:
    observed: Array  # (n, q)
    held_out: Array  # (repeats, A + 1, n, q): each row as predicted by a model that never saw it

    @cached_property
    def curve(self) -> ErrorCurve:
        errors = self.observed - self.held_out
        repeats, _, n, _ = errors.shape
        return ErrorCurve(
            np.einsum("rhik,rhik->hk", errors, errors) / (repeats * n),
            np.einsum("rhik->hk", errors) / (repeats * n),
            self.observed.var(axis=0, ddof=1),
            n,
        )

    @property
    def most(self) -> int:
        """A, the most components tried."""
        return self.held_out.shape[1] - 1

    @property
    def predicted(self) -> Array:
        """Held-out predictions with 1 to A components, (A, n, q), averaged over any repeats."""
        return self.held_out[:, 1:].mean(axis=0)

    @property
    def rmsecv(self) -> Array:
        """RMSECV with 0 to A components, (A + 1, q)."""
        return self.curve.rmsecv

    @property
    def q2(self) -> Array:
        """Q² with 0 to A components, (A + 1, q)."""
        return self.curve.q2


def refit_each_fold(x: Array, y: Array, recipe: Recipe, folds: Sequence[Rows], count: int) -> Iterator[Array]:
    """Each fold's predictions, (count + 1, its rows, q), from a model fitted afresh to the other rows."""
    for fold in folds:
        model = refit(np.delete(x, fold, axis=0), np.delete(y, fold, axis=0), recipe, count)
        yield model.predict_each_count(x[fold], count)


def gather(y: Array, folds: Sequence[Rows], predictions: Iterable[Array], count: int) -> CrossValidation:
    """Put the folds' predictions back in row order. Repeated cross-validation holds each row out several times."""
    held_out = np.empty((sum(map(len, folds)) // len(y), count + 1, *y.shape))
    times_seen = np.zeros(len(y), dtype=int)
    for fold, predicted in zip(folds, predictions, strict=True):
        held_out[times_seen[fold], :, fold] = predicted.swapaxes(0, 1)
        times_seen[fold] += 1
    return CrossValidation(y, held_out)
