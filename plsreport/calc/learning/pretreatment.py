"""Pretreating spectra, one to a row: formulas (49) to (52). Only MSC learns anything, and that from training rows."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows

DETREND_DEGREE = 2  # as Barnes, Dhanoa and Lister (1989) define it


@dataclass(frozen=True)
class Treatment:
    steps: tuple[str, ...] = ()  # snv, msc, detrend, or savgol:WINDOW:ORDER:DERIVATIVE
    positions: Array = field(default_factory=lambda: np.empty(0))  # of the columns along the axis
    segments: Rows = field(default_factory=lambda: np.empty(0, dtype=np.intp))  # a new number after each gap
    reference: Array | None = None  # of MSC, once learned
    kept: Mask | None = None  # the columns that go on to the model; None for all

    def learned_from(self, x: Array) -> Treatment:
        if "msc" not in self.steps:
            return self
        before = Treatment(self.steps[: self.steps.index("msc")], self.positions, self.segments)
        return replace(self, reference=before.apply(x).mean(axis=0))

    def apply(self, x: Array) -> Array:
        for name, *settings in (step.split(":") for step in self.steps):
            if name == "snv":
                x = snv(x)
            elif name == "msc":
                assert self.reference is not None
                x = msc(x, self.reference)
            elif name == "detrend":
                x = np.hstack([detrend(x[:, part], self.positions[part]) for part in runs_of(self.segments)])
            else:
                x = np.hstack([savgol(x[:, part], *map(int, settings)) for part in runs_of(self.segments)])
        return x if self.kept is None else x[:, self.kept]


def runs_of(labels: np.ndarray) -> list[slice]:
    """The stretches of equal neighbours."""
    edges = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist(), len(labels)]
    return [slice(*ends) for ends in pairwise(edges)]


@np.errstate(invalid="ignore")
def snv(x: Array) -> Array:
    """A flat spectrum has no scale, and becomes NaN."""
    centred = _centred_rows(x)
    return centred / centred.std(axis=1, ddof=1, keepdims=True)  # (49)


@np.errstate(invalid="ignore", divide="ignore")
def msc(x: Array, reference: Array) -> Array:
    centred, shape = _centred_rows(x), reference - reference.mean()
    slopes = centred @ shape / (shape @ shape)
    return centred / slopes[:, None] + reference.mean()  # (50)


def detrend(x: Array, positions: Array) -> Array:
    powers = np.vander((positions - positions.mean()) / np.ptp(positions), DETREND_DEGREE + 1)
    basis, centred = np.linalg.qr(powers)[0], _centred_rows(x)
    return centred - centred @ basis @ basis.T  # (51)


def savgol(x: Array, window: int, order: int, derivative: int) -> Array:
    """Per point, in column order. The ends come from the polynomials of the first and the last window."""
    half, p = window // 2, x.shape[1]
    grid, series = np.linspace(-1, 1, window), np.polynomial.legendre
    fitted = series.legder(np.linalg.pinv(series.legvander(grid, order)), derivative, scl=1 / half)
    weights: Array = series.legval(grid, fitted).T  # row i gives the value at point i of a window
    # Differences from a point of the window, so that the derivative of a flat stretch is exactly 0.
    filtered, middle = np.zeros_like(x), slice(half, p - half)
    for k, weight in enumerate(weights[half]):
        filtered[:, middle] += weight * (x[:, k : k + p - 2 * half] - x[:, middle])  # (52)
    filtered[:, :half] = (x[:, :window] - x[:, :1]) @ weights[:half].T
    filtered[:, p - half :] = (x[:, -window:] - x[:, -1:]) @ weights[half + 1 :].T
    return filtered if derivative else filtered + x[:, np.r_[[0] * half, half : p - half, [p - 1] * half]]


def _centred_rows(x: Array) -> Array:
    moved = x - x[:, :1]  # which leaves a flat row exactly 0
    return moved - moved.mean(axis=1, keepdims=True)
