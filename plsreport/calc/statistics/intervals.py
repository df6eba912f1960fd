"""Intervals for coefficients, VIP and predictions: formulas (34), (35) and (40)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from plsreport.calc.arrays import Array

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Interval:
    se: Array
    lower: Array
    upper: Array


def t_quantile(freedom: int) -> float:
    return special.stdtrit(freedom, (1 + CONFIDENCE) / 2)


def jackknife_interval(estimate: Array, se: Array, folds: int) -> Interval:
    margin = t_quantile(folds - 1) * se  # (34)
    return Interval(se, estimate - margin, estimate + margin)


def percentile_interval(resampled: Array) -> Interval:
    """`resampled` has a leading axis of resamples. It is worked through in parts, since it can be large."""
    parts = np.array_split(resampled, min(max(resampled.size // 2_000_000, 1), resampled.shape[1]), axis=1)
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    # A resample whose response is constant has no VIP. The functions that skip gaps are far slower.
    quantile, deviation = (np.nanquantile, np.nanstd) if np.isnan(resampled).any() else (np.quantile, np.std)
    ends = np.concatenate([quantile(part, tails, axis=0) for part in parts], axis=1)  # (35)
    return Interval(np.concatenate([deviation(part, axis=0, ddof=1) for part in parts]), *ends)


def leverage_factor(t2: Array, n: int, count: int) -> Array:
    """How much wider than for a typical row the interval is. A held-out error already holds the typical leverage."""
    return np.sqrt((1 + 1 / n + t2 / (n - 1)) / (1 + (count + 1) / n))  # (40)
