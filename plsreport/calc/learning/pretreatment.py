"""Pretreating spectra, one to a row: formulas (49) to (52). Only MSC learns anything, and that from training rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.filling import FillGaps
from plsreport.calc.learning.learners import Data, RowStep, Step, Transform

DETREND_DEGREE = 2  # as Barnes, Dhanoa and Lister (1989) define it


@dataclass(frozen=True, eq=False)
class Pretreatment(Step):
    positions: Array  # of the columns along the axis
    segments: Rows  # a new number after each gap in the axis
    settings: tuple[int, ...] = ()


class SNV(Pretreatment, RowStep):
    def apply(self, x: Array) -> Array:
        return snv(x)


class Detrend(Pretreatment, RowStep):
    def apply(self, x: Array) -> Array:
        return np.hstack([detrend(x[:, part], self.positions[part]) for part in runs_of(self.segments)])


class SavitzkyGolay(Pretreatment, RowStep):
    def apply(self, x: Array) -> Array:
        return np.hstack([savgol(x[:, part], *self.settings) for part in runs_of(self.segments)])


class MSC(Pretreatment):
    def learn(self, data: Data) -> Transform:
        return ScatterCorrection(data.x.mean(axis=0))

    def restored(self, saved: Mapping[str, Array]) -> Transform:
        return ScatterCorrection(saved["msc_reference"])


@dataclass(frozen=True)
class ScatterCorrection(Transform):
    reference: Array

    def apply(self, x: Array) -> Array:
        return msc(x, self.reference)

    def saved(self) -> Mapping[str, Array]:
        return {"msc_reference": self.reference}


PRETREATMENTS = {"snv": SNV, "msc": MSC, "detrend": Detrend, "savgol": SavitzkyGolay}


def steps_named(missing: str | None, names: Iterable[str], *axis: Any) -> tuple[Step, ...]:
    """The steps that the options `missing` and `preprocess` ask for.

    A name is such as snv or savgol:11:2:1. Any needs `axis`, which is the positions and the segments.
    """
    steps: list[Step] = [] if missing in (None, "drop") else [FillGaps(str(missing))]
    for name, *settings in (each.split(":") for each in names):
        steps.append(PRETREATMENTS[name](axis[0], axis[1], tuple(map(int, settings))))
    return tuple(steps)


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
