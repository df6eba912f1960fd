"""Permutations of tall data, where a few sums for each fold stand in for its rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Rows, column_squares
from plsreport.calc.blocks import CACHED_CELLS, slices
from plsreport.calc.fast.moments import Moments
from plsreport.calc.fast.principal_axes import Errors, ManyTestRows, principal_axes
from plsreport.calc.learning.scaling import scaling_from


def permuted_sums(x: Array, rows: Rows, mean: Array, permuted: Callable[[Rows], Array], width: int) -> Array:
    """For each of `width` permuted responses over these rows: y'X with X about `mean`, the sum of y and that of y²."""
    sums = np.zeros((width, x.shape[1] + 2))
    for some in slices(len(rows), max(8 * CACHED_CELLS // width, 256)):
        y = permuted(rows[some]).reshape(-1, width)
        with_ones = np.ones((len(y), x.shape[1] + 1))
        np.subtract(x[rows[some]], mean, out=with_ones[:, :-1])
        sums[:, :-1] += y.T @ with_ones
        sums[:, -1] += column_squares(y)
    return sums


@dataclass(frozen=True)
class TallFold:
    index: int
    spectrum: ManyTestRows
    to_axes: Array  # (p, eigenvalues), from centred X
    sizes: Array  # of every part
    offsets: Array  # (parts, p): every part's mean about the training mean

    @classmethod
    def of(cls, parts: Moments, trained: Moments, index: int, p: int, scale: str, count: int) -> TallFold | None:
        """None where X'X is too ill-conditioned to stand in for the rows."""
        n = int(trained.n[index])
        scaling = trained.scaling(slice(p), scale).of_rows(index)
        factor = scaling.factor[:, None]
        axes = principal_axes(trained.scatter[index, :p, :p] * factor * factor.T, count)
        if axes is None or axes[0][-count] <= n * scaling.rounding.sum():
            return None
        to_axes, offsets = axes[1] * factor, parts.mean[:, :p] - scaling.mean
        centre, size = offsets[index] @ to_axes, parts.n[index]
        products = to_axes.T @ parts.scatter[index, :p, :p] @ to_axes + size * np.outer(centre, centre)
        return cls(index, ManyTestRows(axes[0], n, count, size * centre, products), to_axes, parts.n, offsets)

    def errors(self, sums: Array, origin: Array, scale: str) -> Errors:
        """`sums` (parts, B, q, p + 2) are each part's `permuted_sums`, of Y less `origin`."""
        n, own = self.spectrum.n_train, sums[self.index]
        trains = (np.arange(len(sums)) != self.index).astype(float)
        trained = np.einsum("f,fbkj->bkj", trains, sums)
        mean = trained[..., -2] / n
        deviation = np.sqrt(np.maximum(trained[..., -1] - n * mean**2, 0) / (n - 1))
        scaling = scaling_from(origin + mean, deviation, scale)
        centred = sums[..., -2] - self.sizes[:, None, None] * mean
        yx = (trained[..., :-2] + np.tensordot(centred, self.offsets * trains[:, None], (0, 0))) @ self.to_axes
        y_sum = centred[self.index]
        test_yx = (own[..., :-2] + y_sum[..., None] * self.offsets[self.index]) @ self.to_axes
        y_squares = own[..., -1] - mean * (own[..., -2] + y_sum)
        return self.spectrum.errors(yx * scaling.factor[..., None], scaling, y_sum, y_squares, test_yx)
