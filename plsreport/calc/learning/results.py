"""What the resampling methods take and return."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.validation import TIED_WITHIN

# Told the fraction done. It may raise to cancel the work.
Progress = Callable[[float], None]


def silent(_: float) -> None:
    """The progress report of a caller who wants none."""


def part_of(progress: Progress, part: int, parts: int) -> Progress:
    return lambda done: progress((part + done) / parts)


@dataclass(frozen=True)
class Nested:
    predicted: Array  # (n, q): each row by a model whose fit and component count never saw it
    counts: Rows  # the count chosen inside each outer fold


@dataclass(frozen=True)
class PermutationTest:
    q2: float  # of the data as observed, averaged over responses
    null_q2: Array  # of each permutation
    null_counts: Rows  # the component count of each permutation

    @property
    def p_value(self) -> float:
        return float(np.sum(self.null_q2 >= self.q2 - TIED_WITHIN) + 1) / (len(self.null_q2) + 1)


@dataclass(frozen=True)
class Bootstrap:
    coef: Array  # (resamples, p, q), in original units
    vip: Array  # (resamples, p)
