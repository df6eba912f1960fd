"""One analysis, computed: the data, the part each row plays, and the fitted model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows
from plsreport.calc.model import Model, Recipe
from plsreport.calc.scaling import fill_gaps, learn_fill, learn_scaling
from plsreport.calc.validation import CrossValidation


@dataclass(frozen=True)
class Design:
    """The part that each row plays. A row in none of the three sets was dropped."""

    train: Rows
    test: Rows
    new: Rows  # no response: predicted, never fitted
    folds: list[Rows]  # positions within `train`; empty without cross-validation
    outer: list[Rows]  # likewise, the outer folds of nested cross-validation

    def row_lists(self) -> dict[str, list[int] | list[list[int]]]:
        """As saved in a bundle: rows of the input table, counted from 1."""
        sets = {name: (getattr(self, name) + 1).tolist() for name in ("train", "test", "new")}
        folds = {name: [(self.train[fold] + 1).tolist() for fold in getattr(self, name)] for name in ("folds", "outer")}
        return {**sets, **folds}

    @classmethod
    def from_row_lists(cls, lists: dict[str, list[int]]) -> "Design":
        train, test, new = (np.array(lists[name], dtype=np.intp) - 1 for name in ("train", "test", "new"))
        folds = ([np.searchsorted(train, np.array(fold) - 1) for fold in lists[name]] for name in ("folds", "outer"))
        return cls(train, test, new, *folds)


@dataclass(frozen=True)
class Study:
    samples: np.ndarray
    variables: list[str]
    responses: list[str]
    x: Array  # every row of the table; only the columns that vary among the training rows
    y: Array
    design: Design
    model: Model
    cv: CrossValidation | None
    rule: str | None  # the rule that chose the component count, unless the count was given
    chosen: int | None = None  # what the rule gave, which may be 0

    @property
    def count(self) -> int:
        return self.model.components.count

    @cached_property
    def sets(self) -> np.ndarray:
        """Each row's set, or "" for a dropped row."""
        sets = np.full(len(self.x), "", dtype=object)
        for name in ("train", "test", "new"):
            sets[getattr(self.design, name)] = name
        return sets

    @cached_property
    def kept(self) -> Rows:
        return np.flatnonzero(self.sets != "")

    @cached_property
    def scores(self) -> Array:
        return self.model.scores(self.x)

    @cached_property
    def predicted(self) -> Array:
        return self.model.predict_from_scores(self.scores)


def take_rows(values: Array, rows: Rows) -> Array:
    """The rows, in rising order, without a copy when they are all of them."""
    return values if len(rows) == len(values) else values[rows]


def varying_columns(x_train: Array, recipe: Recipe) -> Mask:
    return learn_scaling(fill_gaps(x_train, learn_fill(x_train, recipe.missing)), recipe.scale).deviation > 0
