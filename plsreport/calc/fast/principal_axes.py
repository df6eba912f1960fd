"""One fold's X on its principal axes, where X'X is diagonal. Every permutation of Y shares it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.fast.kernels import ByColumns, by_columns
from plsreport.calc.fast.polynomials import Polynomials
from plsreport.calc.learning.nipals import EXHAUSTED_BELOW
from plsreport.calc.learning.scaling import Scaling

# Eigenvalues of X'X carry rounding errors of 1e-16 of the largest. The components must rest on ones well above that.
SAFE_EIGENVALUE = 1e-7
Errors = Array  # (2, B, a + 1, q): the sums of the held-out residuals, and of their squares


def principal_axes(products: Array, count: int) -> tuple[Array, Array] | None:
    """The eigenvalues and eigenvectors of X'X or XX', unless they are too rough for `count` components."""
    values, vectors = np.linalg.eigh(products)
    if count > len(values) or not values[-count] > SAFE_EIGENVALUE * values[-1]:
        return None
    return np.maximum(values, 1e-20 * values[-1]), vectors


def diagonalise(train: Array, test: Array, rounding: Array, count: int) -> tuple[Array, Array, Array]:
    """The eigenvalues, and the scaled training and test rows on the principal axes of the training rows."""
    is_tall = len(train) > train.shape[1]
    axes = principal_axes(train.T @ train if is_tall else train @ train.T, count)
    if axes and axes[0][-count] > rounding.sum():
        values, vectors = axes
        if is_tall:
            return values, train @ vectors, test @ vectors
        return values, vectors * np.sqrt(values), test @ train.T @ vectors / np.sqrt(values)
    left, sizes, right = np.linalg.svd(train, full_matrices=False)
    is_real = sizes**2 > right**2 @ np.maximum(rounding, EXHAUSTED_BELOW**2 * column_squares(train))
    is_real &= sizes > 1e-15 * sizes[0]
    return sizes[is_real] ** 2, left[:, is_real] * sizes[is_real], test @ right[is_real].T


@dataclass(frozen=True)
class Spectrum:
    """The responses come scaled by their training rows, (B, q), and as Y'X on the axes, (B, q, eigenvalues)."""

    eigenvalues: Array
    n_train: int
    count: int

    def fit(self, yx: Array, scaling: Scaling) -> ByColumns:
        values, count = self.eigenvalues, min(self.count, len(self.eigenvalues))
        return by_columns(lambda r: r * values, yx, count, np.array(values.sum()), scaling.total(self.n_train))

    def running_total(self, steps: Array) -> Array:
        """From what each component adds (a, ...), the totals with 0 to `count`. An exhausted model stays as it is."""
        totals = np.zeros((self.count + 1, *steps.shape[1:]))
        for h in range(self.count):
            np.add(totals[h], steps[h] if h < len(steps) else 0, out=totals[h + 1])
        return totals


@dataclass(frozen=True)
class FewTestRows(Spectrum):
    test: Array  # (rows, eigenvalues)

    def errors(self, yx: Array, scaling: Scaling, centred: Array) -> Errors:
        """`centred` (rows, B, q) is the held-out Y about the training mean."""
        if yx.shape[1] == 1 and len(self.eigenvalues) > self.count:
            steps, is_safe = self._polynomials.steps(yx[:, 0].T)
            steps = steps[..., None]
            if not is_safe.all():
                steps[:, :, ~is_safe] = self._steps(yx[~is_safe], scaling.of_rows(~is_safe))
        else:
            steps = self._steps(yx, scaling)
        residuals = self.running_total(steps)
        residuals *= -scaling.divisor
        residuals += centred
        return np.stack([residuals.sum(axis=1), np.einsum("hibk,hibk->hbk", residuals, residuals)]).swapaxes(1, 2)

    def _steps(self, yx: Array, scaling: Scaling) -> Array:
        found = self.fit(yx, scaling)
        batch, count, axes = found.rotation.shape
        scores = (found.rotation.reshape(batch * count, axes) @ self.test.T).reshape(batch, count, len(self.test))
        return np.einsum("bhi,bhk->hibk", scores, found.y_loadings, order="C")

    @cached_property
    def _polynomials(self) -> Polynomials:
        return Polynomials(self.eigenvalues, self.test, self.count)


@dataclass(frozen=True)
class ManyTestRows(Spectrum):
    """With more test rows than axes, their sums stand in for them."""

    test_sum: Array  # (eigenvalues,)
    test_products: Array  # (eigenvalues, eigenvalues)

    def errors(self, yx: Array, scaling: Scaling, y_sum: Array, y_squares: Array, test_yx: Array) -> Errors:
        """The last three are sums over the held-out rows, of Y about the training mean."""
        found = self.fit(yx, scaling)
        rotation, loadings = found.rotation, found.y_loadings * scaling.divisor[:, None]
        rows = rotation.reshape(len(yx) * rotation.shape[1], len(self.eigenvalues))
        products = (rows @ self.test_products).reshape(rotation.shape) @ rotation.mT
        products *= 2 * np.tri(rotation.shape[1]) - np.eye(rotation.shape[1])
        sum_steps = loadings * (rotation @ self.test_sum)[..., None]
        square_steps = loadings * (products @ loadings - 2 * rotation @ test_yx.mT)
        sums, squares = (self.running_total(steps.swapaxes(0, 1)) for steps in (sum_steps, square_steps))
        return np.stack([y_sum - sums, np.maximum(y_squares + squares, 0)]).swapaxes(1, 2)
