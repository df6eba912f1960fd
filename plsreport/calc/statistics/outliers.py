"""How unlike the training rows a row is: T² within the model and Q off it, with their limits. Formulas (36) to (39)."""

import numpy as np
from scipy import special

from plsreport.calc.arrays import Array
from plsreport.calc.learning.pls import Model
from plsreport.calc.statistics.intervals import CONFIDENCE

# A residual sum of squares below this share of a typical row's is rounding error: the components have exhausted X.
_ROUNDING = 1e-16
_MOST_FREEDOM = 250
_CELLS_AT_ONCE = 500_000


def distances(model: Model, x: Array) -> tuple[Array, Array]:
    """T² and Q of each row."""
    t2, q = np.empty((2, len(x)))
    variances = model.components.score_squares / (model.n - 1)
    step = max(_CELLS_AT_ONCE // x.shape[1], 1)
    for rows in (slice(start, start + step) for start in range(0, len(x), step)):
        residuals = model.x_scaling.apply(x[rows])
        scores = residuals @ model.rotation
        residuals -= scores @ model.components.x_loadings.T
        t2[rows] = scores**2 @ (1 / variances)  # (36)
        q[rows] = np.einsum("ij,ij->i", residuals, residuals)  # (38)
    typical = np.sum((model.x_scaling.deviation * model.x_scaling.factor) ** 2)
    return t2, np.where(q < _ROUNDING * typical, 0.0, q)


def training_t2_limit(n: int, count: int, confidence: float = CONFIDENCE) -> float:
    """NaN with n - 1 components, where every training row has the same T²."""
    if n <= count + 1:
        return np.nan
    return (n - 1) ** 2 / n * special.betaincinv(count / 2, (n - count - 1) / 2, confidence)  # (37)


def new_t2_limit(n: int, count: int, confidence: float = CONFIDENCE) -> float:
    return count * (n - 1) / (n - count) * special.fdtri(count, n - count, confidence)  # (37)


def q_limit(training_q: Array, confidence: float = CONFIDENCE) -> float:
    """From the scaled chi-squared distribution that has the mean and variance of the training rows' Q."""
    mean, variance = training_q.mean(), training_q.var(ddof=1)
    freedom = np.clip(round(2 * mean**2 / variance), 1, _MOST_FREEDOM) if variance > 0 else _MOST_FREEDOM
    return mean * special.chdtri(freedom, 1 - confidence) / freedom  # (39)


def flags(t2: Array, q: Array, t2_limits: Array | float, q_limits: Array | float) -> np.ndarray:
    """The limits that each row exceeds."""
    return np.array(["", "t2", "q", "t2+q"], dtype=object)[(t2 > t2_limits) + 2 * (q > q_limits)]
