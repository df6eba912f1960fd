"""Cross-validating least squares from its one fit to all the rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.least_squares import LinearFit, NoUniqueSolution

_FOLD_NEEDS = 1e-7  # of every direction's sum of squares, in the rows outside the fold


def held_out_residuals(fit: LinearFit, folds: Sequence[Rows]) -> Iterator[Array]:
    """Each fold's residuals from a fit to the other rows, (I - H_ff)⁻¹ e_f, which needs no refit."""
    for fold in folds:
        rows = np.column_stack([fit.basis[fold], np.full(len(fold), len(fit.basis) ** -0.5)])
        residuals, is_few = fit.residuals[fold], len(fold) <= rows.shape[1]
        leverage = rows @ rows.T if is_few else rows.T @ rows
        outside = np.eye(len(leverage)) - leverage
        if np.linalg.eigvalsh(outside)[0] < _FOLD_NEEDS:
            raise NoUniqueSolution
        if is_few:
            yield np.linalg.solve(outside, residuals)
        else:
            yield residuals + rows @ np.linalg.solve(outside, rows.T @ residuals)
