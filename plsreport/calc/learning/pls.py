"""PLS as a learner, and the model that it learns. It scales X and Y itself, as its coefficients undo both."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.learning.learners import Data
from plsreport.calc.learning.nipals import Components, nipals
from plsreport.calc.learning.scaling import Scaling, learn_scaling


@dataclass(frozen=True)
class PLS:
    count: int  # the most components; there are fewer where X or Y is exhausted sooner
    scale: str = "autoscale"

    def learn(self, data: Data) -> Model:
        n = len(data.y)
        x_scaling = learn_scaling(data.x, self.scale)
        y_scaling = learn_scaling(data.y, self.scale)
        components = nipals(x_scaling.apply(data.x), y_scaling.apply(data.y), self.count, n * x_scaling.rounding)  # (3)
        return Model(n, x_scaling, y_scaling, components)


@dataclass(frozen=True)
class ComponentCounts:
    """The candidates with 0, 1, ... `largest.count` components. One fit gives them all."""

    largest: PLS

    def learn(self, data: Data) -> EachCount:
        return EachCount(self.largest.learn(data), self.largest.count)

    def pick(self, index: int) -> PLS:
        return replace(self.largest, count=index)


@dataclass(frozen=True)
class EachCount:
    model: Model
    count: int

    def predict(self, x: Array) -> Array:
        """(count + 1, n, q). An exhausted model stays as it is."""
        parts, scaling = self.model.components, self.model.y_scaling
        steps = np.zeros((self.count + 1, len(x), len(scaling.mean)))
        steps[1 : parts.count + 1] = np.einsum("ih,kh->hik", self.model.scores(x), parts.y_loadings)
        return scaling.mean + steps.cumsum(axis=0) * scaling.divisor


@dataclass(frozen=True)
class Model:
    n: int  # training rows
    x_scaling: Scaling
    y_scaling: Scaling
    components: Components

    def first(self, count: int) -> Model:
        """The model with only its first `count` components. One fit thus gives every smaller model."""
        return replace(self, components=self.components.first(count))

    @cached_property
    def rotation(self) -> Array:
        return self.components.rotation

    @property
    def scaled_coef(self) -> Array:
        return self.rotation @ self.components.y_loadings.T  # (13)

    @property
    def coef(self) -> Array:
        """The coefficients in original units, (p, q)."""
        return self.x_scaling.factor[:, None] * self.scaled_coef * self.y_scaling.divisor  # (23)

    @property
    def intercept(self) -> Array:
        """The intercepts in original units, (q,)."""
        return self.y_scaling.mean - self.x_scaling.mean @ self.coef  # (23)

    @property
    def standardized_coef(self) -> Array:
        return self.coef * self.x_scaling.deviation[:, None] / self.y_scaling.deviation  # (31)

    def scores(self, x: Array) -> Array:
        return self.x_scaling.apply(x) @ self.rotation  # (5), through the rotation

    def predict(self, x: Array) -> Array:
        return self.predict_from_scores(self.scores(x))

    def predict_from_scores(self, scores: Array) -> Array:
        # Equal to (14), without the loss of digits when a large intercept cancels large terms.
        return self.y_scaling.mean + scores @ self.components.y_loadings.T * self.y_scaling.divisor

    def y_scores(self, y: Array, scores: Array) -> Array:
        """U of (7) for the training rows: each component's deflated Y, times its unit Y weights."""
        deflated_by = np.triu(self.components.y_loadings.T @ self.y_weights, k=1)
        return self.y_scaling.apply(y) @ self.y_weights - scores @ deflated_by

    @property
    def y_weights(self) -> Array:
        return self.components.y_loadings / np.linalg.norm(self.components.y_loadings, axis=0)  # (6)

    # Deflation takes (t't)(p'p) from the sum of squares of X, and (t't)(q'q) from that of Y.
    @property
    def x_variance(self) -> Array:
        return self._share_of(self.x_scaling, self.components.x_loadings)  # (16)

    @property
    def y_variance(self) -> Array:
        return self._share_of(self.y_scaling, self.components.y_loadings)  # (17)

    @property
    def vip(self) -> Array:
        weights, explained = self.components.weights, self.y_variance
        return np.sqrt(len(weights) * (weights**2 @ explained) / explained.sum())  # (15)

    def _share_of(self, scaling: Scaling, loadings: Array) -> Array:
        return self.components.score_squares * column_squares(loadings) / scaling.total(self.n)
