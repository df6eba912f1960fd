"""X or Y about its overall mean, and the scaling of any subset of its rows from sums."""

from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Mask, column_squares
from plsreport.calc.blocks import CACHED_CELLS, slices
from plsreport.calc.fast.subsets import LeftOut, Subsets
from plsreport.calc.learning.scaling import CONSTANT_BELOW, SCALE_POWER, Scaling, centred_scaling

# Sums about the overall mean lose too many digits for a subset that has less than this share of a column's variance.
COLLAPSED_BELOW = 1e-4


class Centred:
    """Constant columns are set to 0."""

    def __init__(self, values: Array, scale: str) -> None:
        (self.values, self.whole) = centred_scaling(values, scale)
        self.power = SCALE_POWER[scale]
        self.is_constant = self.whole.deviation == 0
        self.values[:, self.is_constant] = 0
        self.least_variance = COLLAPSED_BELOW * self.whole.deviation**2 + (2 * CONSTANT_BELOW * self.whole.mean) ** 2
        self.least_variance[self.is_constant] = -1

    def held_out(self, subsets: LeftOut) -> Array:
        """(B, rows, columns), with zeros for the padding."""
        rows = self.values[subsets.held_out]
        rows[~subsets.is_real.reshape(subsets.held_out.shape)] = 0
        return rows

    def scaling(self, subsets: Subsets) -> tuple[Scaling, Array, Mask]:
        """Each subset's scaling, how far its mean is from the overall one, and whether both can be trusted."""
        if isinstance(subsets, LeftOut) and subsets.held_out.size <= 2 * len(self.values):
            first, second = self._sums_without(subsets)
        else:
            first, second = self._weighted_sums(subsets.times)
        n = subsets.sizes[:, None]
        shift = first / n
        first *= shift
        second -= first
        variance = np.divide(second, n - 1, out=second)
        is_safe = np.all(variance > self.least_variance, axis=1)
        deviation = np.sqrt(np.abs(variance, out=variance), out=variance)
        divisor = deviation if self.power == 1 else deviation**self.power * ~self.is_constant
        return Scaling(np.add(self.whole.mean, shift, out=first), deviation, divisor), shift, is_safe

    @cached_property
    def _sums(self) -> tuple[Array, Array]:
        return self.values.sum(axis=0), column_squares(self.values)

    def _sums_without(self, subsets: LeftOut) -> tuple[Array, Array]:
        rows = self.held_out(subsets)
        return self._sums[0] - rows.sum(axis=1), self._sums[1] - np.einsum("bij,bij->bj", rows, rows)

    def _weighted_sums(self, times: Array) -> tuple[Array, Array]:
        first = times @ self.values
        second = np.zeros((len(times), self.values.shape[1]))
        for rows in slices(len(self.values), 512):  # squared a tile at a time, which then stays in the cache
            for columns in slices(self.values.shape[1], CACHED_CELLS // (rows.stop - rows.start)):
                second[:, columns] += times[:, rows] @ self.values[rows, columns] ** 2
        return first, second
