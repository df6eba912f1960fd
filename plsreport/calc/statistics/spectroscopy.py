"""What spectroscopists report of a model: formulas (54) to (57), and the bands of high VIP."""

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.pls import Model
from plsreport.calc.learning.pretreatment import runs_of
from plsreport.calc.learning.scaling import is_constant
from plsreport.sheets.importance import is_important

BRIDGED = 0.005  # a dip below VIP = 1 that is shorter than this share of the axis, or two points, does not end a band


@np.errstate(invalid="ignore", divide="ignore")  # a set of one row has no spread
def calibration_figures(observed: Array, predicted: Array) -> dict[str, Array]:
    """`predicted` may be (repeats, n, q), and then the repeats' errors are pooled."""
    (n, q), mean = observed.shape, observed.mean(axis=0)
    errors = (predicted - observed).reshape(-1, q)
    sd, sep = (np.sqrt(values.var(axis=0) * n / (n - 1)) for values in (observed, errors))  # (54)
    varying = np.where(is_constant(mean, sd), np.nan, sd)
    slope = 1 + np.mean(errors.reshape(-1, n, q) * (observed - mean), axis=(0, 1)) * n / (n - 1) / varying**2  # (55)
    # The error of an exact fit is rounding, and no ratio to it means anything.
    sep_above, rmse = (np.where(size > 1e-7 * varying, size, np.nan) for size in (sep, np.sqrt(np.mean(errors**2, 0))))
    lower, upper = np.percentile(observed, [25, 75], axis=0)
    reference = {"min": observed.min(axis=0), "max": observed.max(axis=0), "mean": mean, "sd": sd}
    return {"sep": sep, "slope": slope, "rpd": sd / sep_above, "rpiq": (upper - lower) / rmse, **reference}  # (56)


def selectivity_ratios(model: Model) -> Array:
    """(p, q): the variance of each predictor that lies along the model's prediction, over the rest."""
    parts, scaling = model.components, model.x_scaling
    # X'Xb is P T'T q, since the prediction Xb lies in the span of the scores.
    weighted = parts.y_loadings * parts.score_squares
    explained = (parts.x_loadings @ weighted.T) ** 2 / np.maximum(np.vecdot(weighted, parts.y_loadings), 1e-300)
    total = scaling.column_totals(model.n)[:, None]
    return explained / np.maximum(total - explained, 1e-6 * total)  # (57)


def important_bands(vip: Array, points: Rows, segments: Rows) -> list[Rows]:
    """The stretches where VIP exceeds 1. `points` numbers each predictor along the axis, which may have others too."""
    high = np.flatnonzero(is_important(vip))
    is_apart = (np.diff(points[high]) > 1 + max(2, BRIDGED * len(vip))) | (np.diff(segments[high]) != 0)
    runs = runs_of(np.r_[0, np.cumsum(is_apart)]) if len(high) else []
    return [np.arange(high[run][0], high[run][-1] + 1) for run in runs]
