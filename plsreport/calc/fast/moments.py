"""Means and centred cross-products of parts of the rows, which add up to those of any union of the parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.blocks import CACHED_CELLS, in_parallel, slices
from plsreport.calc.learning.scaling import Scaling, scaling_from


@dataclass(frozen=True)
class Moments:
    """Of X and Y side by side: d = p + q columns. Leading axes count the parts."""

    n: Array  # (...)
    mean: Array  # (..., d)
    scatter: Array  # (..., d, d)

    @classmethod
    def of(cls, x: Array, y: Array, rows: Rows | None = None) -> Moments:
        n = len(x if rows is None else rows)
        p = x.shape[1]
        d = x.shape[1] + y.shape[1]
        first = slice(8) if rows is None else rows[:8]
        origin = np.concatenate([rough_centre(x[first]), rough_centre(y[first])])
        total, scatter = np.zeros(d), np.zeros((d, d))
        for some in slices(n, max(CACHED_CELLS // d, 4 * d)):
            taken = some if rows is None else rows[some]
            x_rows, y_rows = x[taken], y[taken]
            block = np.empty((len(x_rows), d))
            np.subtract(x_rows, origin[:p], out=block[:, :p])
            np.subtract(y_rows, origin[p:], out=block[:, p:])
            total += np.ones(len(block)) @ block
            scatter += block.T @ block
        shift = total / n
        return cls(np.array(float(n)), origin + shift, scatter - total[:, None] * shift)

    @classmethod
    def of_parts(cls, x: Array, y: Array, parts: Sequence[Rows]) -> Moments:
        each = list(in_parallel(lambda rows: cls.of(x, y, rows), parts, len(parts), x.size))
        return cls(*(np.array([getattr(one, name) for one in each]) for name in ("n", "mean", "scatter")))

    def unions(self, included: Array) -> Moments:
        """Of each union of parts; `included` (B, parts) is 1 or 0. Nothing is subtracted, so nothing cancels."""
        sizes = included * self.n
        n = sizes.sum(axis=1)
        origin = self.mean[included.argmax(axis=1)]
        offsets = self.mean - origin[:, None]
        shift = (sizes[:, None] @ offsets) / n[:, None, None]
        offsets -= shift
        scatter = np.tensordot(included, self.scatter, axes=1)
        scatter += (offsets * sizes[..., None]).mT @ offsets
        return Moments(n, origin + shift[:, 0], scatter)

    def scaling(self, columns: slice, scale: str) -> Scaling:
        squares = np.maximum(np.einsum("...jj->...j", self.scatter)[..., columns], 0)
        return scaling_from(self.mean[..., columns], np.sqrt(squares / (self.n[..., None] - 1)), scale)


def rough_centre(values: Array) -> Array:
    """Near enough to the column means that no digits are lost in products about it, and exact for a constant."""
    return values[0] + (values[:8] - values[0]).sum(axis=0) / min(len(values), 8)
