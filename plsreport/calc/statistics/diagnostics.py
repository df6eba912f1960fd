"""What the training residuals show. Each measure comes with the chance of one as large from a sound model."""

from typing import NamedTuple

import numpy as np
from scipy import special

from plsreport.calc.arrays import Array
from plsreport.calc.statistics.correlation import correlations


class Measure(NamedTuple):
    size: float
    p_value: float


def skewness(residuals: Array) -> Measure:
    n, centred = len(residuals), residuals - residuals.mean()
    skew = np.mean(centred**3) / np.mean(centred**2) ** 1.5
    return Measure(skew, 2 * special.ndtr(-abs(skew) / np.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))))


def curvature(residuals: Array, fitted: Array, scores: Array) -> Measure:
    """The correlation with the squared fitted values, beyond what the components explain, as in Ramsey's RESET."""
    squares = _beyond((fitted - fitted.mean()) ** 2, scores)
    return _tested(_beyond(residuals, scores), squares, len(residuals) - scores.shape[1] - 2)


def fanning(residuals: Array, fitted: Array) -> Measure:
    """Spearman's correlation of the residuals' size with the fitted values."""
    return _tested(_ranks(np.abs(residuals)), _ranks(fitted), len(residuals) - 2)


def serial_correlation(residuals: Array, observed: Array) -> Measure:
    """Of each residual with the one before it."""
    steps, n = np.diff(observed), len(residuals)
    if (steps >= 0).all() or (steps <= 0).all():
        # Residuals always rise with the response, so sorting by it would make neighbours alike.
        residuals = _beyond(residuals, observed[:, None])
    centred = residuals - residuals.mean()
    r = centred[1:] @ centred[:-1] / max(centred @ centred, 1e-20 * n * observed.var())
    return Measure(r, special.ndtr(-(r + 1 / n) * (n - 1) / np.sqrt(n - 2)))


def influence(residuals: Array, t2: Array, count: int) -> tuple[Array, Array]:
    """Cook's distance of each row in the regression on the scores, and how unlikely the row is among n sound ones.

    `residuals` is (n, q); a row's figures are those of its worst response.
    """
    n, q = residuals.shape
    freedom, leverage = n - count - 1, np.minimum(1 / n + t2 / (n - 1), 1 - 1e-6)
    share = (residuals**2 / np.sum(residuals**2, axis=0)).max(axis=1) / (1 - leverage)
    cook = freedom * share * leverage / ((count + 1) * (1 - leverage))  # (43)
    by_residual = q * special.betaincc(0.5, (freedom - 1) / 2, np.minimum(share, 1))
    # A far row that agrees with the rest does no harm, until it all but owns a component.
    far, owns = np.ones(n), (leverage > 0.5) | (cook > 1)
    far[owns] = special.betaincc(count / 2, freedom / 2, np.minimum(n * t2[owns] / (n - 1) ** 2, 1))
    return cook, n * np.minimum(by_residual, far)


def _beyond(values: Array, columns: Array) -> Array:
    centred, basis = values - values.mean(), columns - columns.mean(axis=0)
    rest = centred - basis @ np.linalg.lstsq(basis, centred)[0]
    return rest if rest @ rest > 1e-16 * (centred @ centred) else np.zeros_like(rest)


def _ranks(values: Array) -> Array:
    """Values that differ only by rounding error share a rank."""
    _, codes, counts = np.unique((values / np.abs(values).max()).round(9), return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[codes]


def _tested(first: Array, second: Array, freedom: int) -> Measure:
    r = correlations(first[:, None], second[:, None]).item()
    return Measure(r, special.betaincc(0.5, freedom / 2, r * r))
