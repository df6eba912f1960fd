"""Filling the gaps in X."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array
from plsreport.calc.learning.learners import Data, Step, Transform


@dataclass(frozen=True)
class Filled(Transform):
    values: Array

    def apply(self, x: Array) -> Array:
        gaps = np.isnan(x)
        return np.where(gaps, self.values, x) if gaps.any() else x

    def saved(self) -> Mapping[str, Array]:
        return {"fill": self.values}


@dataclass(frozen=True)
class FillGaps(Step):
    statistic: str  # mean or median, of the column's training values

    def learn(self, data: Data) -> Filled:
        # A column with no value at all is filled with 0, which makes it constant.
        known = np.where(np.isnan(data.x).all(axis=0), 0.0, data.x)
        return Filled(np.nanmean(known, axis=0) if self.statistic == "mean" else np.nanmedian(known, axis=0))

    def is_fixed(self, x: Array) -> bool:
        return not np.isnan(x).any()

    def restored(self, saved: Mapping[str, Array]) -> Filled:
        return Filled(saved["fill"])
