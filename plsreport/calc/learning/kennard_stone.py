"""Kennard and Stone's (1969) choice of a training set, formula (53), without a matrix of all the distances."""

import numpy as np

from plsreport.calc.arrays import Array, Rows

_BATCH = 256


def kennard_stone_test_rows(x: Array, units: Rows, size: int) -> Rows:
    """The whole units, as near to `size` rows as they come, that are chosen last. A unit stands at its mean."""
    sizes = np.bincount(units)
    points = np.zeros((len(sizes), x.shape[1]))
    np.add.at(points, units, x)
    points /= sizes[:, None]
    order = selection_order(points - points.mean(axis=0), sizes, len(x) - size)
    left = len(x) - np.cumsum(sizes[order])
    taken = np.argmin(np.abs(left[left > 0] - size)) + 1 if len(sizes) > 1 else 0
    return np.flatnonzero(~np.isin(units, order[:taken]))


def selection_order(points: Array, sizes: Rows, enough: int) -> Rows:
    """The farthest pair, then always the point farthest from those chosen, until they hold `enough` rows."""
    squares = np.vecdot(points, points)
    unit = squares.max() or 1.0

    def distances(some: Rows, others: Rows | slice) -> Array:
        """Squared, and rounded so that a tie goes to the earlier row on every machine."""
        return ((squares[some, None] + squares[others] - 2 * points[some] @ points[others].T) / unit).round(11)

    # Two points are no farther apart than the sum of their radii, so most pairs need no look.
    radii = np.sqrt(squares / unit)
    outermost, best = np.argsort(-radii, kind="stable"), (0.0, [0])
    for start in range(0, len(points), _BATCH):
        some, others = np.sort(outermost[start : start + _BATCH]), outermost[start:]
        others = np.sort(others[radii[others] + radii[outermost[start]] >= np.sqrt(-best[0]) - 1e-9])
        if not len(others):
            break
        found = distances(some, others)
        i, j = np.unravel_index(found.argmax(), found.shape)
        best = min(best, (-found[i, j], sorted({int(some[i]), int(others[j])})))

    order = []
    fresh = best[1]
    nearest = np.full(len(points), np.inf)
    while True:
        order += fresh
        if sizes[order].sum() >= enough:
            return np.array(order)
        nearest = np.minimum(nearest, distances(np.array(fresh), slice(None)).min(axis=0))
        nearest[fresh] = -1
        # Distances only fall, so the leaders can be chosen among themselves while they stay ahead of the rest.
        ranked = np.argsort(-nearest, kind="stable")
        leaders = np.sort(ranked[:_BATCH])
        bar = max(nearest[ranked[_BATCH : _BATCH + 1]], default=-1)
        own = nearest[leaders]
        between = distances(leaders, leaders)
        fresh = []
        while not fresh or own.max() > bar:
            fresh.append(int(leaders[winner := own.argmax()]))
            own = np.minimum(own, between[winner])
            own[winner] = -1
