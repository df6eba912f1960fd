"""A search is a learner: it holds candidates and a way to split, and chooses from the rows that it is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.learners import Candidates, Data, Learner, Predictor
from plsreport.calc.learning.resampling import Progress, Resampler, silent
from plsreport.calc.learning.splitting import Splits
from plsreport.calc.learning.validation import CrossValidation, ErrorCurve


class Rule(Protocol):
    def choose(self, data: Data, errors: Callable[[], ErrorCurve]) -> int:
        """The index of a candidate. `errors` cross-validates them all, if it is called."""

    def choose_each(self, data: Data, ys: Iterable[Array], errors: ErrorCurve) -> Rows:
        """The same for each of many permutations of Y."""


@dataclass(frozen=True)
class ErrorRule:
    name: str  # onesigma or min

    def choose(self, data: Data, errors: Callable[[], ErrorCurve]) -> int:
        return int(errors().choose(self.name))

    def choose_each(self, data: Data, ys: Iterable[Array], errors: ErrorCurve) -> Rows:
        return errors.choose(self.name)


@dataclass(frozen=True)
class Search:
    candidates: Candidates  # the simplest first, since ties go to the earlier
    splits: Splits
    rule: Rule
    fewest: int = 0  # the candidates before this one are yardsticks: a rule may prefer one, but it is not fitted

    def learn(self, data: Data) -> Chosen:
        trial = Trial(self, Resampler(data))
        return Chosen(trial.choice, self.candidates.pick(trial.choice).learn(data))


@dataclass(frozen=True)
class Trial:
    """A search's work on one set of rows."""

    search: Search
    resampler: Resampler
    progress: Progress = silent

    @cached_property
    def validation(self) -> CrossValidation:
        folds = self.search.splits.split(self.resampler.data.rows)
        return self.resampler.cross_validate(self.search.candidates, folds, self.progress)

    @cached_property
    def preferred(self) -> int:
        return self.search.rule.choose(self.resampler.data, lambda: self.validation.curve)

    @property
    def choice(self) -> int:
        return max(self.preferred, self.search.fewest)


@dataclass(frozen=True)
class Chosen:
    choice: int
    predictor: Predictor

    def predict(self, x: Array) -> Array:
        return self.predictor.predict(x)


@dataclass(frozen=True)
class AnyOf:
    """Any learners as candidates."""

    learners: tuple[Learner, ...]

    def learn(self, data: Data) -> Predictor:
        return _SideBySide([learner.learn(data) for learner in self.learners])

    def pick(self, index: int) -> Learner:
        return self.learners[index]


@dataclass(frozen=True)
class _SideBySide:
    predictors: list[Predictor]

    def predict(self, x: Array) -> Array:
        return np.array([predictor.predict(x) for predictor in self.predictors])
