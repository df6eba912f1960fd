"""A Study: everything that one analysis computed. Topics make the sheets from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.fitted import Fitted
from plsreport.calc.learning.permutation import PermutationTest
from plsreport.calc.learning.resampling import Resampler
from plsreport.calc.statistics.intervals import Interval
from plsreport.calc.statistics.outliers import distances
from plsreport.intake.columns.axis import Axis
from plsreport.intake.dataset import Dataset
from plsreport.spec import Spec

HEADLINE_ORDER = ("test", "nested_cv", "cv", "train")


@dataclass(frozen=True)
class Study(Fitted):
    dataset: Dataset
    spec: Spec
    axis: Axis | None  # where the predictors are a spectrum
    resampler: Resampler  # of the training rows; its learners must start with `prepared.refit_steps`
    preferred_count: int | None  # by the rule, which may be 0; None where the count was given
    permutation: PermutationTest | None
    coefficient_interval: Interval | None
    vip_interval: Interval | None

    @property
    def rule(self) -> str | None:
        return None if self.preferred_count is None else self.spec.select

    @property
    def most_components(self) -> int | None:
        """The most that cross-validation tried."""
        return self.cv.held_out.shape[1] - 1 if self.cv else None

    @property
    def n_groups(self) -> int | None:
        groups = self.resampler.data.groups
        return None if groups is None else int(groups.max()) + 1

    @cached_property
    def gap_counts(self) -> Rows:
        """How many values were filled in each column as read."""
        return np.isnan(self.dataset.x)[self.kept].sum(axis=0)

    @cached_property
    def distances(self) -> tuple[Array, Array]:
        """T² and Q of every row."""
        return distances(self.model, self.prepared.x)

    @cached_property
    def headline_set(self) -> str:
        """The most independent test that this run has. Test rows that all have one value give no score."""
        usable = [name for name, scores in self.performance.items() if not np.isnan(scores[self.task.headline]).any()]
        return next(name for name in HEADLINE_ORDER if name in usable)

    def verdict(self, headline: float) -> str:
        if self.headline_set == "train":
            return "not_validated"
        return self.task.judge(headline, self.permutation.p_value if self.permutation else None)
