"""Correlations of every predictor with every response."""

import numpy as np

from plsreport.calc.arrays import Array

_BLOCK_CELLS = 2_000_000


def correlations(x: Array, y: Array) -> Array:
    """Pearson's r as a (p, q) matrix, over the rows where a pair is complete; 0 where either does not vary."""
    step, responses = max(_BLOCK_CELLS // len(x), 1), _centred(y)
    blocks = (_centred(x[:, start : start + step]) for start in range(0, x.shape[1], step))
    return np.vstack([_of_block(*block, *responses) for block in blocks])


def _of_block(x: Array, has_x: Array, y: Array, has_y: Array) -> Array:
    n, sum_x, sum_y = np.maximum(has_x.T @ has_y, 1), x.T @ has_y, has_x.T @ y
    spread = ((x * x).T @ has_y - sum_x**2 / n) * (has_x.T @ (y * y) - sum_y**2 / n)
    r = np.divide(x.T @ y - sum_x * sum_y / n, np.sqrt(np.abs(spread)), out=np.zeros_like(n), where=spread > 1e-20)
    return np.clip(r, -1, 1)


def _centred(values: Array) -> tuple[Array, Array]:
    """Between -1/2 and 1/2, with 0 in the gaps, and 1 for each value that is present."""
    low, high, present = np.fmin.reduce(values), np.fmax.reduce(values), ~np.isnan(values)
    centred = (values - (low + high) / 2) / np.where(high > low, high - low, 1)
    return np.where(present, centred, 0), present.astype(float)
