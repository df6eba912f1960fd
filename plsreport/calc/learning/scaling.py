"""Centring and scaling: formula (3), or (29) and (30). All of it is learned from training rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Mask, column_squares

# A column of 0.1s has a computed deviation that is not quite 0, so "constant" is relative to the column's size.
CONSTANT_BELOW = 1e-12
# Each column is divided by its standard deviation to this power.
SCALE_POWER = {"autoscale": 1.0, "pareto": 0.5, "center": 0.0}


@dataclass(frozen=True)
class Scaling:
    """What is learned about each column of X, or of Y. Leading axes hold the scalings of several sets of rows."""

    mean: Array
    deviation: Array  # with n - 1 in the denominator; 0 for a constant column
    divisor: Array  # what the centred column is divided by; 0 for a constant column

    @cached_property
    def factor(self) -> Array:
        """1 / divisor, and 0 for a constant column, which then has no weight in the model."""
        return np.divide(1.0, self.divisor, out=np.zeros_like(self.divisor), where=self.divisor > 0)

    @property
    def rounding(self) -> Array:
        """The variance of each scaled column that rounding of the raw values could account for."""
        return (CONSTANT_BELOW * self.mean * self.factor) ** 2

    def total(self, n: Array | int) -> Array:
        """The sum of squares of the n scaled rows that this was learned from."""
        spread = self.deviation * self.factor
        return (n - 1) * np.vecdot(spread, spread)

    def column_totals(self, n: int) -> Array:
        """`total`, for each column alone."""
        return (n - 1) * (self.deviation * self.factor) ** 2

    def of_columns(self, columns: slice) -> Scaling:
        return Scaling(self.mean[..., columns], self.deviation[..., columns], self.divisor[..., columns])

    def of_rows(self, sets: Mask | int) -> Scaling:
        return Scaling(self.mean[sets], self.deviation[sets], self.divisor[sets])

    def apply(self, values: Array) -> Array:
        scaled = values - self.mean
        scaled *= self.factor
        return scaled


def is_constant(mean: Array, deviation: Array) -> Mask:
    return ~(deviation > CONSTANT_BELOW * np.abs(mean))


def scaling_from(mean: Array, deviation: Array, scale: str) -> Scaling:
    constant = is_constant(mean, deviation)
    return Scaling(mean, np.where(constant, 0.0, deviation), np.where(constant, 0.0, deviation ** SCALE_POWER[scale]))


def learn_scaling(values: Array, scale: str) -> Scaling:
    return centred_scaling(values, scale)[1]


def centred_scaling(values: Array, scale: str, in_place: bool = False) -> tuple[Array, Scaling]:
    """The values about their means, and their scaling."""
    # Working from the first row keeps the rounding of a long sum out of a constant column.
    first = values[0].copy()
    centred = np.subtract(values, first, out=values if in_place else None)
    shift = centred.mean(axis=0)
    centred -= shift
    return centred, scaling_from(first + shift, np.sqrt(column_squares(centred) / (len(values) - 1)), scale)
