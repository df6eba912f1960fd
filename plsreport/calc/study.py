"""One analysis, computed: the data, the part each row plays, and the fitted model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Mask, Rows
from plsreport.calc.learning.model import Model, Recipe
from plsreport.calc.learning.pretreatment import Treatment
from plsreport.calc.learning.scaling import fill_gaps, learn_fill, learn_scaling
from plsreport.calc.learning.validation import CrossValidation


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
    def from_row_lists(cls, lists: dict[str, list[int]]) -> Design:
        train, test, new = (np.array(lists[name], dtype=np.intp) - 1 for name in ("train", "test", "new"))
        folds = ([np.searchsorted(train, np.array(fold) - 1) for fold in lists[name]] for name in ("folds", "outer"))
        return cls(train, test, new, *folds)


@dataclass(frozen=True)
class Study:
    samples: np.ndarray
    variables: list[str]
    responses: list[str]
    x: Array  # every row of the table, pretreated; only the columns that vary among the training rows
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


@dataclass(frozen=True)
class Predictors:
    """X, ready for the final model and for refits to some of its training rows."""

    x: Array  # every row, pretreated, without the columns that are constant in training
    varying: Mask
    for_refits: Array  # the training rows, after only those steps that learn nothing
    recipe: Recipe  # what each refit has still to do
    treatment: Treatment  # all the steps, as the training rows taught them
    fill: Array  # of the columns as read

    @classmethod
    def of(cls, x: Array, train: Rows, recipe: Recipe) -> Predictors:
        whole, rows = recipe.treatment, take_rows(x, train)
        fill = learn_fill(rows, recipe.missing)
        if not whole.steps:
            varying = learn_scaling(fill_gaps(rows, fill), recipe.scale).deviation > 0
            x = x if varying.all() else x[:, varying]
            return cls(x, varying, take_rows(x, train), recipe, whole, fill)
        # A step that treats each row alone is done once, unless a step that learns comes before it.
        has_gaps = np.isnan(rows).any()
        alone = 0 if has_gaps else [*whole.steps, "msc"].index("msc")
        x = replace(whole, steps=whole.steps[:alone]).apply(fill_gaps(x, fill))
        rest = replace(whole, steps=whole.steps[alone:]).learned_from(take_rows(x, train))
        treated = rest.apply(x)
        varying = learn_scaling(take_rows(treated, train), recipe.scale).deviation > 0
        treated, whole = treated[:, varying], replace(whole, reference=rest.reference)
        if not rest.steps:
            return cls(treated, varying, take_rows(treated, train), Recipe(recipe.scale), whole, fill)
        each_time = Recipe(recipe.scale, recipe.missing, replace(rest, reference=None, kept=varying))
        return cls(treated, varying, rows if has_gaps else take_rows(x, train), each_time, whole, fill)

    def adopt(self, model: Model) -> Model:
        """A model that was fitted to `for_refits`, as one that takes rows of `x`."""
        if not self.recipe.treatment.steps:
            return model
        return replace(model, fill=np.full(self.x.shape[1], np.nan), treatment=Treatment())
