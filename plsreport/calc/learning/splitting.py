"""Every fold and random test set. Rows of one unit (replicates, or exact duplicates) always stay together."""

import heapq
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from plsreport.calc.arrays import Array, Rows

# Each use of the seed has its own stream, so that turning one option on does not change another's draw.
_STREAMS = ("folds", "split", "nested", "permutations", "bootstrap")
OUTER_FOLDS = 10


def random_stream(seed: int, purpose: str) -> np.random.RandomState:
    """NumPy guarantees RandomState's numbers in every later version, which it does not for Generator."""
    return np.random.RandomState([seed, _STREAMS.index(purpose)])


def number_units(labels: np.ndarray) -> Rows:
    """Number the distinct labels 0, 1, ... in order of first appearance."""
    _, first_row, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_row))[codes]


def identical_rows(x: Array, y: Array) -> Rows:
    """A unit number for each row, shared only by rows that are identical in X and Y."""
    owner = np.arange(len(x))
    # Only rows that agree in a few columns can be identical; only those are compared whole.
    probe = np.nan_to_num(y[:, 0]) + np.pi * np.nan_to_num(x[:, 0]) + np.e * np.nan_to_num(x[:, -1])
    _, codes, counts = np.unique(probe, return_inverse=True, return_counts=True)
    first_with: dict[bytes, int] = {}
    for row in np.flatnonzero(counts[codes] > 1):
        # Adding 0 turns -0.0 into 0.0.
        owner[row] = first_with.setdefault((x[row] + 0.0).tobytes() + (y[row] + 0.0).tobytes(), int(row))
    return number_units(owner)


def joined_units(first: Rows, second: Rows) -> Rows:
    """The smallest units that split no unit of `first` and none of `second`."""
    while True:
        joined = first
        for units in (second, first):
            lowest = np.full(len(units), len(units))
            np.minimum.at(lowest, units, joined)
            joined = lowest[units]
        if np.array_equal(joined, first):
            return number_units(joined)
        first = joined


class Splits(Protocol):
    def split(self, rows: Rows) -> list[Rows]:
        """Folds of these training rows, as positions among them."""


@dataclass(frozen=True)
class GivenFolds:
    """Folds that were drawn for all the training rows. Without one fold's rows, the other folds remain."""

    folds: list[Rows]

    def split(self, rows: Rows) -> list[Rows]:
        if np.array_equal(rows, np.arange(1 + np.concatenate(self.folds).max())):
            return self.folds
        return [own for fold in self.folds if len(own := np.flatnonzero(np.isin(rows, fold)))]


@dataclass(frozen=True)
class Splitter:
    """Draws folds of any of the training rows. `consecutive` keeps rows in time order together."""

    design: str  # loo, kfold, consecutive or interleaved
    units: Rows  # of each training row
    count: int = 10
    repeats: int = 1
    seed: int = 0

    def split(self, rows: Rows) -> list[Rows]:
        units = number_units(self.units[rows])
        random = random_stream(self.seed, "folds")
        return [fold for _ in range(self.repeats) for fold in self._partition(units, random)]

    def outer_folds(self, folds: list[Rows]) -> list[Rows]:
        """The outer folds of nested cross-validation, from the `folds` that this drew for all the training rows."""
        own = folds[: len(folds) // self.repeats]
        random = random_stream(self.seed, "nested")
        if len(own) < 3:  # an inner cross-validation needs two folds besides the outer one
            return replace(self, count=OUTER_FOLDS)._partition(self.units, random)
        if len(own) <= OUTER_FOLDS:
            return own
        # Whatever made the author keep a fold's rows together holds here too, so folds are merged and never split.
        fold_of_row = np.empty_like(self.units)
        fold_of_row[np.concatenate(own)] = np.repeat(np.arange(len(own)), list(map(len, own)))
        design = "consecutive" if self.design == "consecutive" else "kfold"
        return replace(self, design=design, count=OUTER_FOLDS)._partition(fold_of_row, random)

    def _partition(self, units: Rows, random: np.random.RandomState) -> list[Rows]:
        sizes = np.bincount(units)
        total = len(sizes)
        count = total if self.design == "loo" else min(self.count, total)
        if self.design == "kfold":
            fold_of_unit = _deal_evenly(sizes, random.permutation(total), count)
        elif self.design == "consecutive":
            fold_of_unit = np.sort(np.arange(total) % count)
        else:
            fold_of_unit = np.arange(total) % count
        return rows_by_label(fold_of_unit[units])


def rows_by_label(labels: Rows) -> list[Rows]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def draw_test_rows(units: Rows, size: int, random: np.random.RandomState) -> Rows:
    """Whole units, at random, that come as near to `size` rows as they can."""
    sizes = np.bincount(units)
    order = random.permutation(len(sizes))
    taken = np.argmin(np.abs(np.cumsum(sizes[order]) - size)) + 1
    return np.flatnonzero(np.isin(units, order[:taken]))


def _deal_evenly(sizes: Rows, order: Rows, count: int) -> Rows:
    """Give each unit, in `order`, to the fold that has the fewest rows so far."""
    fold_of_unit = np.empty(len(sizes), dtype=np.intp)
    if sizes.min() == sizes.max():
        fold_of_unit[order] = np.arange(len(sizes)) % count
        return fold_of_unit
    filled = [(0, fold) for fold in range(count)]
    for unit, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        rows, fold = filled[0]
        fold_of_unit[unit] = fold
        heapq.heapreplace(filled, (rows + size, fold))
    return fold_of_unit
