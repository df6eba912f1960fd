"""Ordinary least squares, which PLS is compared with, and the variance inflation that it suffers: (44) and (48)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.blocks import slices
from plsreport.calc.fast.engine import Engine
from plsreport.calc.learning.scaling import Scaling, fill_gaps, learn_scaling

# Columns count as exactly dependent where X'X, scaled, has an eigenvalue below this share of its largest.
DEPENDENT_BELOW = 1e-14
_WELL_CONDITIONED = 1e-5
_ROWS_AT_ONCE = 5000
_FOLD_NEEDS = 1e-7  # of every direction's sum of squares, in the rows outside the fold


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
    scaling: Scaling
    mean: Array  # of Y
    slopes: Array  # on the scaled X, (p, q)
    basis: Array  # orthonormal columns that span the centred training rows
    residuals: Array

    @classmethod
    def fit(cls, x: Array, y: Array) -> LeastSquares:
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
        return cls(scaling, mean, to_basis @ shares, basis, y - mean - basis @ shares)  # (48)

    @property
    def coef(self) -> Array:
        return self.slopes * self.scaling.factor[:, None]

    def predict(self, x: Array) -> Array:
        return self.mean + self.scaling.apply(x) @ self.slopes

    def held_out_residuals(self, folds: Sequence[Rows]) -> Iterator[Array]:
        """Each fold's residuals from a fit to the other rows, (I - H_ff)⁻¹ e_f, which needs no refit."""
        for fold in folds:
            rows = np.column_stack([self.basis[fold], np.full(len(fold), len(self.basis) ** -0.5)])
            residuals, is_few = self.residuals[fold], len(fold) <= rows.shape[1]
            leverage = rows @ rows.T if is_few else rows.T @ rows
            outside = np.eye(len(leverage)) - leverage
            if np.linalg.eigvalsh(outside)[0] < _FOLD_NEEDS:
                raise NoUniqueSolution
            if is_few:
                yield np.linalg.solve(outside, residuals)
            else:
                yield residuals + rows @ np.linalg.solve(outside, rows.T @ residuals)


def cross_validated(fit: LeastSquares, engine: Engine, columns: Rows | slice, folds: Sequence[Rows]) -> Array:
    """Held-out predictions, (repeats, n, q). `fit`, to all the rows, serves unless folds learn from X."""
    y = engine.y

    def refitted_residuals(fold: Rows) -> Array:
        fill, treatment, x = engine.recipe.prepare(np.delete(engine.x, fold, axis=0))
        refitted = LeastSquares.fit(x[:, columns], np.delete(y, fold, axis=0))
        return y[fold] - refitted.predict(treatment.apply(fill_gaps(engine.x[fold], fill))[:, columns])

    residuals = np.vstack(list(fit.held_out_residuals(folds) if engine.forms else map(refitted_residuals, folds)))
    by_row = residuals[np.argsort(np.concatenate(folds), kind="stable")].reshape(len(y), -1, y.shape[1])
    return y - by_row.swapaxes(0, 1)
