"""Ordinary least squares, which PLS is compared with, and the variance inflation that it suffers: (44) and (48)."""

from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array
from plsreport.calc.blocks import slices
from plsreport.calc.learning.learners import Data
from plsreport.calc.learning.scaling import Scaling, learn_scaling

# Columns count as exactly dependent where X'X, scaled, has an eigenvalue below this share of its largest.
DEPENDENT_BELOW = 1e-14
_WELL_CONDITIONED = 1e-5
_ROWS_AT_ONCE = 5000


class NoUniqueSolution(Exception):
    """The predictors are exactly dependent in the rows that were to be fitted."""


def variance_inflation(x: Array) -> Array:
    """The VIF of each column, and NaN for one that the others give exactly."""
    _, sizes, axes = np.linalg.svd(learn_scaling(x, "autoscale").apply(x) / np.sqrt(len(x) - 1), full_matrices=False)
    is_live = sizes**2 > DEPENDENT_BELOW * sizes[0] ** 2
    inflation = np.sum((axes[is_live] / sizes[is_live, None]) ** 2, axis=0)  # (44)
    return np.where(np.sum(axes[~is_live] ** 2, axis=0) > 1e-10, np.nan, inflation)


@dataclass(frozen=True)
class LeastSquares:
    def learn(self, data: Data) -> LinearFit:
        x, y = data.x, data.y
        scaling, mean = learn_scaling(x, "autoscale"), y.mean(axis=0)
        basis, to_basis = scaling.apply(x), np.eye(x.shape[1])
        for _ in range(2):  # X'X squares the condition number; a second round wins those digits back
            values, vectors = np.linalg.eigh(basis.T @ basis)
            if values[0] <= DEPENDENT_BELOW * values[-1]:
                raise NoUniqueSolution
            step = vectors / np.sqrt(values)
            for some in slices(len(x), _ROWS_AT_ONCE):
                basis[some] = basis[some] @ step
            to_basis = to_basis @ step
            if values[0] > _WELL_CONDITIONED * values[-1]:
                break
        shares = basis.T @ (y - mean)
        return LinearFit(scaling, mean, to_basis @ shares, basis, y - mean - basis @ shares)  # (48)


@dataclass(frozen=True)
class LinearFit:
    scaling: Scaling
    mean: Array  # of Y
    slopes: Array  # on the scaled X, (p, q)
    basis: Array  # orthonormal columns that span the centred training rows
    residuals: Array

    @property
    def coef(self) -> Array:
        return self.slopes * self.scaling.factor[:, None]

    def predict(self, x: Array) -> Array:
        return self.mean + self.scaling.apply(x) @ self.slopes
