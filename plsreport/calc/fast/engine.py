"""A resampler that runs faster the learners on its allow-list, and leaves every other to the plain way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.fast.kernel_pls import KernelPLS
from plsreport.calc.fast.least_squares import held_out_residuals
from plsreport.calc.fast.pls_refits import PLSRefits, are_same_folds
from plsreport.calc.learning.draws import Shuffles
from plsreport.calc.learning.filling import FillGaps
from plsreport.calc.learning.learners import Chain, Data, KeepColumns, Learner, Predictor, RowStep, Step, learn_steps
from plsreport.calc.learning.least_squares import LeastSquares
from plsreport.calc.learning.pls import PLS, ComponentCounts
from plsreport.calc.learning.pretreatment import MSC, SNV, Detrend, SavitzkyGolay
from plsreport.calc.learning.resampling import Bootstrap, Progress, Resampler, in_row_order, silent
from plsreport.calc.learning.search import ErrorRule, Search, Trial
from plsreport.calc.learning.splitting import GivenFolds
from plsreport.calc.learning.validation import CrossValidation, ErrorCurve

# Exactly these types, since a subclass may compute something else. No step here looks at Y.
KNOWN_STEPS = (FillGaps, KeepColumns, SNV, MSC, Detrend, SavitzkyGolay)
KNOWN_PLS = (PLS, KernelPLS)


@dataclass(frozen=True)
class _Job:
    refits: PLSRefits
    count: int
    counts: int | slice  # which of the models with 0 to `count` components the learner stands for


class Engine(Resampler):
    def __init__(self, data: Data) -> None:
        super().__init__(data)
        self._refits: dict[tuple[tuple[Step, ...], str], PLSRefits] = {}
        self._least_squares: WeakValueDictionary[Learner, Any] = WeakValueDictionary()

    def fit[Learned: Predictor](self, learner: Learner[Learned]) -> Learned:
        """A least-squares fit is remembered while its caller holds it, since it gives its own cross-validation."""
        if type(_known_parts(learner)[1]) is not LeastSquares:
            return super().fit(learner)
        fitted = self._least_squares[learner] = self._least_squares.get(learner) or super().fit(learner)
        return fitted

    def cross_validate(self, learner: Learner, folds: Sequence[Rows], progress: Progress = silent) -> CrossValidation:
        y = self.data.y
        if job := self._job(learner):
            return CrossValidation(y, job.refits.held_out(folds, job.count, progress)[:, job.counts])
        if type(learner) is Search and sum(map(len, folds)) == len(y) and (job := self._job(learner.candidates)):
            return self._nested(learner, job, folds, progress)
        steps, last = _known_parts(learner)
        if type(last) is LeastSquares and self._count_fixed(steps) == len(steps):
            fitted: Any = self.fit(learner)
            residuals = held_out_residuals(fitted.predictor if last is not learner else fitted, folds)
            return CrossValidation(y, y - in_row_order(list(residuals), folds, len(y)))
        return super().cross_validate(learner, folds, progress)

    def permuted_errors(
        self, learner: Learner, folds: Sequence[Rows], shuffles: Shuffles, progress: Progress = silent
    ) -> ErrorCurve:
        if not (job := self._job(learner)):
            return super().permuted_errors(learner, folds, shuffles, progress)
        every = job.refits.permuted_errors(folds, job.count, shuffles, progress)
        own = slice(None), job.counts
        return ErrorCurve(every.mean_square[own], every.mean_error[own], every.variance[own], every.n)

    def bootstrap(self, learner: Learner, resamples: int, seed: int, progress: Progress = silent) -> Bootstrap:
        if not (job := self._job(learner)):
            return super().bootstrap(learner, resamples, seed, progress)
        return job.refits.bootstrap(job.count, resamples, seed, progress)

    def _coefficients_without(self, learner: Learner, folds: Sequence[Rows]) -> Iterator[Array]:
        if not (job := self._job(learner)):
            return super()._coefficients_without(learner, folds)
        return job.refits.coefficients_without(folds, job.count)

    def _nested(self, search: Search, job: _Job, outer: Sequence[Rows], progress: Progress) -> CrossValidation:
        """One cross-validation gives every candidate's predictions, so only the choices are made fold by fold."""
        splits, rule, choices = search.splits, search.rule, []
        if type(rule) is ErrorRule and type(splits) is GivenFolds and are_same_folds(splits.folds, outer):
            curves = job.refits.inner_errors(outer, job.count, progress)
            choices = [max(int(curve.choose(rule.name)), search.fewest) for curve in curves]
        for fold in outer[len(choices) :]:
            choices.append(Trial(search, Engine(self.data.without(fold))).choice)
            progress(len(choices) / len(outer))
        every = job.refits.held_out(outer, job.count, silent)[0]
        chosen = [every[choice, fold] for choice, fold in zip(choices, outer, strict=True)]
        return CrossValidation(self.data.y, in_row_order(chosen, outer, len(self.data.y)), tuple(choices))

    def _job(self, learner: Learner) -> _Job | None:
        steps, last = _known_parts(learner)
        pls = last.largest if type(last) is ComponentCounts else last
        if type(pls) not in KNOWN_PLS:
            return None
        if (steps, pls.scale) not in self._refits:
            fixed = self._count_fixed(steps)
            data = learn_steps(steps[:fixed], self.data)[1]
            self._refits[steps, pls.scale] = PLSRefits(data, steps[fixed:], pls.scale)
        return _Job(self._refits[steps, pls.scale], pls.count, pls.count if pls is last else slice(None))

    def _count_fixed(self, steps: tuple[Step, ...]) -> int:
        """How many of the first steps can be done once for all refits."""
        # A pretreatment can make gaps, as SNV does of a flat row, so only a first step is judged by this X.
        is_fixed = [
            isinstance(step, RowStep) or (k == 0 and step.is_fixed(self.data.x)) for k, step in enumerate(steps)
        ]
        return [*is_fixed, False].index(False)


def _known_parts(learner: Learner) -> tuple[tuple[Step, ...], Any]:
    """A chain's steps and its last learner. A chain with a step that is not known stays whole."""
    if type(learner) is Chain and all(type(step) in KNOWN_STEPS for step in learner.steps):
        return learner.steps, learner.learner
    return (), learner
