"""The permutation test of any learner, formula (33): its cross-validation, applied to other responses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.draws import Shuffles, Units
from plsreport.calc.learning.learners import Learner
from plsreport.calc.learning.resampling import Progress, Resampler, silent
from plsreport.calc.learning.search import Search
from plsreport.calc.learning.validation import TIED_WITHIN


@dataclass(frozen=True)
class PermutationTest:
    q2: float  # of the data as observed, averaged over responses
    null_q2: Array  # of each permutation
    null_choices: Rows | None = None  # what a search chose for each permutation

    @property
    def p_value(self) -> float:
        return float(np.sum(self.null_q2 >= self.q2 - TIED_WITHIN) + 1) / (len(self.null_q2) + 1)


@np.errstate(all="ignore")
def permutation_test(
    resampler: Resampler, learner: Learner, folds: Sequence[Rows], total: int, seed: int, progress: Progress = silent
) -> PermutationTest:
    """A search chooses again for each permutation, on these folds, and is scored by the Q² of what it chose."""
    data = resampler.data
    shuffles = Shuffles(Units.of(len(data.y), data.groups), total, seed)
    scored = learner.candidates if isinstance(learner, Search) else learner
    observed = resampler.cross_validate(scored, folds).curve
    null = resampler.permuted_errors(scored, folds, shuffles, progress)
    q2 = observed.q2.mean(axis=-1)
    # A permutation of unequal groups can leave a response constant, and then nothing beats its mean.
    null_q2 = np.where(null.variance > 0, null.q2, 0.0).mean(axis=-1)
    if not isinstance(learner, Search):
        return PermutationTest(float(q2), null_q2)

    def ys() -> Iterator[Array]:
        for done, y in enumerate(shuffles.each(data.y)):
            progress(done / total)
            yield y

    choice = max(learner.rule.choose(data, lambda: observed), learner.fewest)
    choices = np.maximum(learner.rule.choose_each(data, ys(), null), learner.fewest)
    return PermutationTest(float(q2[choice]), null_q2[np.arange(total), choices], choices)
