"""Drawing folds and test sets. Rows of one unit (replicates, or exact duplicates) always stay together."""

import heapq

import numpy as np

from plsreport.calc.arrays import Array, Rows

# Each use of the seed has its own stream, so that turning one option on does not change another's draw.
_STREAMS = ("folds", "split", "nested", "permutations", "bootstrap")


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


def draw_folds(design: str, units: Rows, count: int, random: np.random.RandomState) -> list[Rows]:
    """One partition of the rows into folds. `units` numbers each row's unit from 0, in order of appearance."""
    sizes = np.bincount(units)
    total = len(sizes)
    count = total if design == "loo" else min(count, total)
    if design == "kfold":
        fold_of_unit = _deal_evenly(sizes, random.permutation(total), count)
    elif design == "consecutive":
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
