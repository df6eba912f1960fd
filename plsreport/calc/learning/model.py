"""A fitted model, and the one way to fit it: learn everything from these rows, then predict any others."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.learning.nipals import Components, nipals
from plsreport.calc.learning.pretreatment import Treatment
from plsreport.calc.learning.scaling import Scaling, fill_gaps, learn_fill, learn_scaling


@dataclass(frozen=True)
class Recipe:
    """The steps before PLS. Each refit learns them again from its own rows."""

    scale: str = "autoscale"
    missing: str = "drop"
    treatment: Treatment = field(default_factory=Treatment)

    def prepare(self, x: Array) -> tuple[Array, Treatment, Array]:
        """The fill values and the treatment that these rows give, and the rows once filled and treated."""
        fill = learn_fill(x, self.missing)
        x = fill_gaps(x, fill)
        treatment = self.treatment.learned_from(x)
        return fill, treatment, treatment.apply(x)


@dataclass(frozen=True)
class Model:
    n: int  # training rows
    fill: Array
    x_scaling: Scaling
    y_scaling: Scaling
    components: Components
    treatment: Treatment = field(default_factory=Treatment)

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

    def scaled(self, x: Array) -> Array:
        """Rows as the model sees them."""
        return self.x_scaling.apply(self.treatment.apply(fill_gaps(x, self.fill)))  # (3)

    def scores(self, x: Array) -> Array:
        return self.scaled(x) @ self.rotation  # (5), through the rotation

    def predict(self, x: ArrayLike) -> Array:
        """The responses predicted for each row, (n, q)."""
        return self.predict_from_scores(self.scores(np.atleast_2d(np.asarray(x, dtype=float))))

    def predict_from_scores(self, scores: Array) -> Array:
        # Equal to (14), without the loss of digits when a large intercept cancels large terms.
        return self.y_scaling.mean + scores @ self.components.y_loadings.T * self.y_scaling.divisor

    def predict_each_count(self, x: Array, count: int) -> Array:
        """Predictions with 0, 1, ... `count` components, (count + 1, n, q). An exhausted model stays as it is."""
        steps = np.zeros((count + 1, len(x), len(self.y_scaling.mean)))
        steps[1 : self.components.count + 1] = np.einsum("ih,kh->hik", self.scores(x), self.components.y_loadings)
        return self.y_scaling.mean + steps.cumsum(axis=0) * self.y_scaling.divisor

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


def refit(x: Array, y: Array, recipe: Recipe, count: int) -> Model:
    """Learn every step of the recipe, and up to `count` components, from these rows and from nothing else."""
    fill, treatment, x = recipe.prepare(x)
    x_scaling, y_scaling = learn_scaling(x, recipe.scale), learn_scaling(y, recipe.scale)
    components = nipals(x_scaling.apply(x), y_scaling.apply(y), count, len(x) * x_scaling.rounding)
    return Model(len(x), fill, x_scaling, y_scaling, components, treatment)
