"""A block of fitted models, and what resampling asks of them. The first axis of every array counts the models."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows
from plsreport.calc.blocks import CACHED_CELLS, slices
from plsreport.calc.fast.kernels import ByColumns, ByRows
from plsreport.calc.learning.learners import Chained
from plsreport.calc.learning.pls import EachCount
from plsreport.calc.learning.scaling import Scaling


class Fits(Protocol):
    @property
    def is_safe(self) -> Mask:
        """False for a model that must be fitted again in a more careful way."""

    def predict(self, x: Array, rows: Rows) -> Array:
        """Each model's predictions of its own `rows` (B, m) with 0, 1, ... a components, (B, a + 1, q, m)."""

    def coef(self) -> Array:
        """(B, p, q), in original units."""

    def vip(self) -> Array:
        """(B, p)."""


@dataclass(frozen=True)
class ColumnFits:
    x_scaling: Scaling
    y_scaling: Scaling
    found: ByColumns
    is_safe: Mask

    def predict(self, x: Array, rows: Rows) -> Array:
        rotation, mean, factor = self.found.rotation, self.x_scaling.mean[:, None], self.x_scaling.factor[:, None]
        (batch, held), (count, p) = rows.shape, rotation.shape[1:]
        is_few, scores = held < count, np.empty((batch, held, count))
        for models in slices(batch, CACHED_CELLS // (held * p)):
            turn = (rotation[models] if is_few else rotation[models] * factor[models]).mT
            for some in slices(held, CACHED_CELLS // p):  # few enough rows to stay in the cache
                centred = x[rows[models, some]]
                centred -= mean[models]
                np.matmul(centred * factor[models] if is_few else centred, turn, out=scores[models, some])
        return _each_count(np.ascontiguousarray(scores.mT), self.found.y_loadings, self.y_scaling)

    def coef(self) -> Array:
        scaled = (self.found.y_loadings * self.y_scaling.divisor[:, None]).mT @ self.found.rotation
        return (scaled * self.x_scaling.factor[:, None]).mT

    def vip(self) -> Array:
        found = self.found
        explained = found.score_squares * np.vecdot(found.y_loadings, found.y_loadings)
        return _vip(found.weights, found.weight_squares, explained)


@dataclass(frozen=True)
class RowFits:
    x_scaling: Scaling
    y_scaling: Scaling
    found: ByRows
    is_safe: Mask

    def predict(self, x: Array, rows: Rows) -> Array:
        scores = np.take_along_axis(self.found.scores, rows[:, None], axis=2)
        return _each_count(scores, self.found.y_loadings, self.y_scaling)

    def coef(self) -> Array:
        return (self.found.scaled_coef * self.y_scaling.divisor[..., None]).mT

    def vip(self) -> Array:
        found = self.found
        explained = np.vecdot(found.y_loadings, found.y_loadings)
        return _vip(found.directions, np.abs(found.weight_squares), explained) * self.x_scaling.divisor


@dataclass(frozen=True)
class OneFit:
    fitted: Chained[EachCount]

    @property
    def is_safe(self) -> Mask:
        return np.ones(1, dtype=bool)

    def predict(self, x: Array, rows: Rows) -> Array:
        return self.fitted.predict(x[rows[0]]).mT[None]

    def coef(self) -> Array:
        return self.fitted.predictor.model.coef[None]

    def vip(self) -> Array:
        return self.fitted.predictor.model.vip[None]


def _each_count(scores: Array, y_loadings: Array, y_scaling: Scaling) -> Array:
    batch, count, rows = scores.shape
    predicted = np.empty((batch, count + 1, y_loadings.shape[-1], rows))
    predicted[:, 0] = y_scaling.mean[..., None]
    np.multiply((y_loadings * y_scaling.divisor[:, None])[..., None], scores[:, :, None], out=predicted[:, 1:])
    for h in range(count):  # several times faster than cumsum, which runs across the memory here
        predicted[:, h + 1] += predicted[:, h]
    return predicted


def _vip(weights: Array, weight_squares: Array, explained: Array) -> Array:
    shares = weights.shape[-1] * explained / explained.sum(axis=1, keepdims=True) / weight_squares
    return np.sqrt(np.einsum("bh,bhj,bhj->bj", shares, weights, weights))  # (15)
