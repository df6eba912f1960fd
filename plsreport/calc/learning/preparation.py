"""X made ready once, for the final model and for refits to some of its training rows."""

from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows, take_rows
from plsreport.calc.learning.learners import Data, KeepColumns, Step, Transforms
from plsreport.calc.learning.scaling import learn_scaling


@dataclass(frozen=True)
class Prepared:
    x: Array  # every row, after all the steps, without the columns that are then constant in training
    varying: Mask  # the columns that stay
    transforms: Transforms  # as all the training rows taught them
    for_final_model: Data
    for_refits: Data  # the training rows, before the first step that learns from them
    refit_steps: tuple[Step, ...]  # what each refit has still to learn and do

    @property
    def fill(self) -> Array:
        """What stands in for a gap in each column as read, or NaN where gaps are not filled."""
        return self.transforms.saved().get("fill", np.full(len(self.varying), np.nan))


def prepare(x: Array, y: Array, train: Rows, groups: Rows | None, steps: tuple[Step, ...]) -> Prepared:
    data = for_refits = Data.of(take_rows(x, train), y[train], groups)
    transforms = []
    refit_steps: list[Step] = []
    for step in steps:
        if refit_steps or not step.is_fixed(data.x):
            refit_steps.append(step)
        transforms.append(step.learn(data))
        x = transforms[-1].apply(x)
        data = Data.of(take_rows(x, train), data.y, groups)
        for_refits = for_refits if refit_steps else data
    varying = learn_scaling(data.x, "center").deviation > 0
    if not varying.all():
        x = x.compress(varying, axis=1)
        data = Data.of(take_rows(x, train), data.y, groups)
        refit_steps += [KeepColumns(varying)] if refit_steps else []
    transformed = Transforms(tuple(transforms))
    return Prepared(x, varying, transformed, data, for_refits if refit_steps else data, tuple(refit_steps))
