"""Sets of training rows, a block at a time: all rows but a fold or two, or a bootstrap resample."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows


class Parts:
    """Folds that hold each row once."""

    def __init__(self, folds: Sequence[Rows]) -> None:
        self.folds = folds
        self.rows = np.concatenate(folds, dtype=np.intp, casting="unsafe")
        self.sizes = np.fromiter(map(len, folds), dtype=np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def __len__(self) -> int:
        return len(self.folds)


@dataclass(frozen=True)
class LeftOut:
    """Each set leaves out the parts in its row of `which`."""

    parts: Parts
    which: Rows  # (B, parts left out)
    width: int  # small parts are padded to this many rows

    @classmethod
    def of(cls, parts: Parts, which: Rows) -> LeftOut:
        return cls(parts, which, int(parts.sizes[which].max()))

    def __len__(self) -> int:
        return len(self.which)

    def take(self, some: Mask | slice) -> LeftOut:
        return LeftOut(self.parts, self.which[some], self.width)

    @cached_property
    def is_real(self) -> Mask:
        """(B, parts left out, width): false for the padding, which repeats a part's first row."""
        return np.arange(self.width) < self.parts.sizes[self.which][..., None]

    @cached_property
    def held_out(self) -> Rows:
        """(B, parts left out × width), in the order of `is_real`."""
        places = self.parts.starts[self.which][..., None] + np.arange(self.width) * self.is_real
        return self.parts.rows[places].reshape(len(self), -1)

    @cached_property
    def sizes(self) -> Array:
        """How many rows train."""
        return len(self.parts.rows) - self.parts.sizes[self.which].sum(axis=1, dtype=float)

    @property
    def included(self) -> Array:
        """(B, parts): 1 for a part that trains."""
        return _ones_but(self.which, len(self.parts))

    @cached_property
    def times(self) -> Array:
        return _ones_but(self.held_out, len(self.parts.rows))


@dataclass(frozen=True)
class Resampled:
    times: Array  # (B, n): how often each row counts
    numbers: Rows  # of the resamples

    def __len__(self) -> int:
        return len(self.times)

    def take(self, some: Mask | slice) -> Resampled:
        return Resampled(self.times[some], self.numbers[some])

    @cached_property
    def sizes(self) -> Array:
        return self.times.sum(axis=1)


Subsets = LeftOut | Resampled


def _ones_but(zeros: Rows, width: int) -> Array:
    ones = np.ones((len(zeros), width))
    ones[np.arange(len(zeros))[:, None], zeros] = 0
    return ones
