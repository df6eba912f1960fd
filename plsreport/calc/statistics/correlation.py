"""Correlations of every predictor with every response."""

import numpy as np

from plsreport.calc.arrays import Array

_BLOCK_CELLS = 200_000


def correlations(x: Array, y: Array) -> Array:
    """Pearson's r as a (p, q) matrix, over the rows where a pair is complete; 0 where either does not vary."""
    x_ends = _ends(x)
    y_ends = _ends(y)
    step = _BLOCK_CELLS // x.shape[1] + 1
    sums = np.zeros((6, x.shape[1], y.shape[1]))
    for rows in (slice(start, start + step) for start in range(0, len(x), step)):
        (a, has_a), (b, has_b) = _centred(x[rows], *x_ends), _centred(y[rows], *y_ends)
        sums += [has_a.T @ has_b, a.T @ has_b, has_a.T @ b, (a * a).T @ has_b, has_a.T @ (b * b), a.T @ b]
    n, (sum_x, sum_y, xx, yy, xy) = np.maximum(sums[0], 1), sums[1:]
    spread = (xx - sum_x**2 / n) * (yy - sum_y**2 / n)
    r = np.divide(xy - sum_x * sum_y / n, np.sqrt(np.abs(spread)), out=np.zeros_like(n), where=spread > 1e-20)
    return np.clip(r, -1, 1)


def _ends(values: Array) -> tuple[Array, Array]:
    return np.fmin.reduce(values), np.fmax.reduce(values)


def _centred(values: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Between -1/2 and 1/2, with 0 in the gaps, and 1 for each value that is present."""
    present = ~np.isnan(values)
    centred = (values - (low + high) / 2) / np.where(high > low, high - low, 1)
    return np.where(present, centred, 0), present.astype(float)
