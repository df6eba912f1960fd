"""Refitting a learner to parts of the training rows. Nothing else refits, so nothing can leak."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.draws import Shuffles, Units, draw_resamples
from plsreport.calc.learning.learners import Chained, Data, Learner, Predictor
from plsreport.calc.learning.validation import CrossValidation, ErrorCurve

# Told the fraction done. It may raise to cancel the work.
type Progress = Callable[[float], None]


def silent(_: float) -> None:
    """The progress report of a caller who wants none."""


def passes_of(folds: Sequence[Rows], n: int) -> list[Sequence[Rows]]:
    """Repeated cross-validation lists one partition of the n rows after another. Returns each partition."""
    ends = np.flatnonzero(np.cumsum(np.fromiter(map(len, folds), dtype=np.intp)) % n == 0) + 1
    return [folds[start:end] for start, end in pairwise([0, *ends.tolist()])]


@dataclass(frozen=True)
class Bootstrap:
    coef: Array  # (resamples, p, q), in original units
    vip: Array  # (resamples, p)


class Resampler:
    """The plain way: a loop that lets the learner learn afresh from each part of `data`."""

    def __init__(self, data: Data) -> None:
        self.data = data

    def fit[Learned: Predictor](self, learner: Learner[Learned]) -> Learned:
        return learner.learn(self.data)

    def cross_validate(self, learner: Learner, folds: Sequence[Rows], progress: Progress = silent) -> CrossValidation:
        """Predict each fold from the other rows. For a search, this is nested cross-validation."""
        predicted, choices = [], []
        for done, fold in enumerate(folds, start=1):
            predictor = learner.learn(self.data.without(fold))
            predicted.append(predictor.predict(self.data.x[fold]))
            choices += [predictor.choice] if hasattr(predictor, "choice") else []
            progress(done / len(folds))
        return CrossValidation(self.data.y, in_row_order(predicted, folds, len(self.data.y)), tuple(choices))

    def permuted_errors(
        self, learner: Learner, folds: Sequence[Rows], shuffles: Shuffles, progress: Progress = silent
    ) -> ErrorCurve:
        """The cross-validated errors with each permutation of Y, along a first axis."""
        curves = []
        for y in shuffles.each(self.data.y):
            curves.append(Resampler(replace(self.data, y=y)).cross_validate(learner, folds).curve)
            progress(len(curves) / shuffles.total)
        mean_square = np.array([curve.mean_square for curve in curves])
        variance = np.array([np.broadcast_to(curve.variance, mean_square.shape[1:]) for curve in curves])
        return ErrorCurve(mean_square, np.array([curve.mean_error for curve in curves]), variance, len(self.data.y))

    def jackknife(self, learner: Learner, folds: Sequence[Rows]) -> Array:
        """The standard errors of the coefficients, (p, q), from their spread over the folds."""
        variances = []
        for partition in passes_of(folds, len(self.data.y)):
            origin, total, squares = None, 0.0, 0.0
            for coef in self._coefficients_without(learner, partition):
                origin = coef[0] if origin is None else origin
                coef = coef - origin
                total += coef.sum(axis=0)
                squares += (coef**2).sum(axis=0)
            variances.append(np.maximum(squares - total**2 / len(partition), 0) * (1 - 1 / len(partition)))
        return np.sqrt(np.mean(variances, axis=0))  # (34)

    def bootstrap(self, learner: Learner, resamples: int, seed: int, progress: Progress = silent) -> Bootstrap:
        """The coefficients and VIP of refits to rows, or whole groups, that are drawn with replacement."""
        n = len(self.data.y)
        coef = []
        vip = []
        for times in draw_resamples(Units.of(n, self.data.groups), [1] * resamples, seed):
            model = _model_of(learner.learn(self.data.take(np.repeat(np.arange(n), times[0].astype(np.intp)))))
            coef.append(model.coef)
            vip.append(model.vip)
            progress(len(coef) / resamples)
        return Bootstrap(np.array(coef), np.array(vip))

    def _coefficients_without(self, learner: Learner, folds: Sequence[Rows]) -> Iterator[Array]:
        """In blocks, (folds, p, q), in any order."""
        return (_model_of(learner.learn(self.data.without(fold))).coef[None] for fold in folds)


def in_row_order(predicted: list[Array], folds: Sequence[Rows], n: int) -> Array:
    """The folds' predictions, each (..., its rows, q), as (repeats, ..., n, q)."""
    places = np.argsort(np.concatenate(folds), kind="stable").reshape(n, -1)
    stacked = np.concatenate(predicted, axis=-2)
    return np.array([stacked[..., repeat, :] for repeat in places.T])


def _model_of(predictor: Any) -> Any:
    return _model_of(predictor.predictor) if isinstance(predictor, Chained) else predictor
