"""A fitted and validated model, with the rows that it was fitted to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.pls import Model
from plsreport.calc.learning.preparation import Prepared
from plsreport.calc.learning.validation import CrossValidation
from plsreport.calc.statistics.tasks import Task


@dataclass(frozen=True)
class Design:
    """Which rows train, test or are only predicted, and the folds. A row in none of the sets was dropped."""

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
class Fitted:
    task: Task
    samples: np.ndarray
    variables: list[str]  # those that vary among the training rows
    responses: list[str]
    prepared: Prepared
    y: Array  # of every row of the table
    design: Design
    model: Model
    cv: CrossValidation | None  # of each component count
    nested: CrossValidation | None  # of the search for the count

    @property
    def count(self) -> int:
        return self.model.components.count

    @cached_property
    def sets(self) -> np.ndarray:
        """Each row's set, or "" for a dropped row."""
        sets = np.full(len(self.prepared.x), "", dtype=object)
        for name in ("train", "test", "new"):
            sets[getattr(self.design, name)] = name
        return sets

    @cached_property
    def kept(self) -> Rows:
        return np.flatnonzero(self.sets != "")

    @cached_property
    def scores(self) -> Array:
        return self.model.scores(self.prepared.x)

    @cached_property
    def predicted(self) -> Array:
        return self.model.predict_from_scores(self.scores)

    @cached_property
    def outcomes(self) -> dict[str, tuple[Array, Array]]:
        """For each way of testing the model that this run has, the observed values and their predictions."""
        train, test = self.design.train, self.design.test
        outcomes = {"train": (self.y[train], self.predicted[train])}
        if self.cv:
            outcomes["cv"] = self.y[train], self.cv.held_out[:, self.count]
        if self.nested:
            outcomes["nested_cv"] = self.y[train], self.nested.held_out
        if len(test):
            outcomes["test"] = self.y[test], self.predicted[test]
        return outcomes

    @cached_property
    def performance(self) -> dict[str, dict[str, Array]]:
        """The task's scores of each of `outcomes`, with a value for each response."""
        return {name: self.task.score(*pair) for name, pair in self.outcomes.items()}
