"""Decide the part that each row plays: training, test, new or dropped, and the folds."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, Mask, Rows
from plsreport.calc.learning.kennard_stone import kennard_stone_test_rows
from plsreport.calc.learning.model import Recipe
from plsreport.calc.learning.pretreatment import Treatment
from plsreport.calc.learning.scaling import learn_scaling
from plsreport.calc.learning.splitting import (
    draw_folds,
    draw_test_rows,
    identical_rows,
    joined_units,
    number_units,
    random_stream,
)
from plsreport.calc.study import Design, take_rows
from plsreport.errors import InputError
from plsreport.intake.columns.axis import Axis, find_axis
from plsreport.intake.columns.names import fold
from plsreport.intake.dataset import Dataset
from plsreport.spec import Spec

LOO_UP_TO = 100
OUTER_FOLDS = 10
FEWEST_ROWS = 3
MOST_LOST_UNASKED = 0.2


def plan(dataset: Dataset, spec: Spec) -> Design:
    usable, new = usable_rows(dataset, spec)
    _refuse_flat_spectra(dataset, spec, np.union1d(usable, new))
    test = _test_rows(dataset, spec, usable)
    train = np.setdiff1d(usable, test)
    if len(train) < FEWEST_ROWS:
        raise InputError("too_few_rows", rows=len(dataset.y), train=len(train), test=len(test), fewest=FEWEST_ROWS)
    if spec.preprocess and (is_empty := np.isnan(dataset.x)[train].all(axis=0)).any():
        raise InputError("empty_channel", "x", column=dataset.variables[is_empty.argmax()])
    deviations = learn_scaling(dataset.y[train], "center").deviation
    for name, deviation in zip(dataset.roles.responses, deviations, strict=True):
        if deviation == 0:
            raise InputError("constant_response", option="y", column=name)
    # The other designs are taken literally: they do not keep duplicates together.
    units = _units(dataset, train, with_duplicates=spec.cv in ("auto", "kfold"))
    folds = _folds(spec, units)
    is_nested = spec.components == "auto" and not len(test)
    return Design(train, test, new, folds, _outer_folds(spec, folds, units) if is_nested else [])


def cv_design(spec: Spec, n_train: int) -> str:
    return spec.cv if spec.cv != "auto" else "loo" if n_train <= LOO_UP_TO and spec.repeats == 1 else "kfold"


def groups_of(dataset: Dataset, rows: Rows) -> Rows | None:
    """The group of each of these rows, numbered from 0. Labels match despite letter case and stray spaces."""
    if dataset.roles.group is None:
        return None
    codes, labels = pd.factorize(dataset.texts[dataset.roles.group][rows])
    return number_units(pd.factorize(np.array([fold(label) for label in labels], dtype=object))[0][codes])


def usable_rows(dataset: Dataset, spec: Spec) -> tuple[Rows, Rows]:
    """The rows that can be fitted or tested, and those that can only be predicted."""
    y_gaps, x_gaps = np.isnan(dataset.y), np.isnan(dataset.x)
    for name, empty in zip(dataset.roles.responses, y_gaps.all(axis=0), strict=True):
        if empty:
            raise InputError("empty_response", option="y", column=name)
    predictable = ~(x_gaps.all(axis=1) if spec.missing in ("mean", "median") else x_gaps.any(axis=1))
    answered = ~y_gaps.any(axis=1)
    if spec.missing is None:
        _refuse_heavy_loss(dataset, ~y_gaps.all(axis=1), predictable & answered, np.hstack([y_gaps, x_gaps]))
    return np.flatnonzero(predictable & answered), np.flatnonzero(predictable & ~answered)


def _refuse_heavy_loss(dataset: Dataset, has_response: Mask, usable: Mask, gaps: Mask) -> None:
    lost = has_response & ~usable
    if lost.sum() > MOST_LOST_UNASKED * has_response.sum():
        counts, names = gaps[lost].sum(axis=0), [*dataset.roles.responses, *dataset.variables]
        worst = [(names[j], int(counts[j])) for j in np.argsort(-counts, kind="stable")[:5] if counts[j]]
        raise InputError("heavy_loss", option="missing", lost=lost.sum(), rows=has_response.sum(), columns=worst)


def _units(dataset: Dataset, rows: Rows, with_duplicates: bool) -> Rows:
    """Number these rows so that those which must stay together share a number."""
    groups = groups_of(dataset, rows)
    if not with_duplicates:
        return np.arange(len(rows)) if groups is None else groups
    duplicates = number_units(identical_rows(dataset.x, dataset.y)[rows])
    return duplicates if groups is None else joined_units(groups, duplicates)


def _test_rows(dataset: Dataset, spec: Spec, usable: Rows) -> Rows:
    if spec.test_size is None:
        test = usable[dataset.is_test[usable]]
        if dataset.is_test.any() and not len(test):
            raise InputError("test_rows_unusable", option="test_rows")
        return test
    size = round(spec.test_size * len(usable))
    if size < 2:
        raise InputError("test_too_small", option="test_size", value=spec.test_size, rows=len(usable))
    units = _units(dataset, usable, with_duplicates=True)
    if spec.split == "kennard-stone":
        return usable[kennard_stone_test_rows(_for_distances(dataset, spec, usable), units, size)]
    return usable[draw_test_rows(units, size, random_stream(spec.seed, "split"))]


def recipe_of(spec: Spec, axis: Axis | None) -> Recipe:
    treatment = Treatment(spec.preprocess, axis.positions, axis.segments) if axis and spec.preprocess else Treatment()
    return Recipe(spec.scale, spec.missing or "drop", treatment)


def _refuse_flat_spectra(dataset: Dataset, spec: Spec, rows: Rows) -> None:
    if {"snv", "msc"} & set(spec.preprocess):
        is_flat = np.fmax.reduce(dataset.x, axis=1)[rows] == np.fmin.reduce(dataset.x, axis=1)[rows]
        if is_flat.any():
            raise InputError("flat_spectrum", "preprocess", sample=dataset.samples[rows[is_flat.argmax()]])


def _for_distances(dataset: Dataset, spec: Spec, rows: Rows) -> Array:
    """The rows as a model would see them. What is learned here serves the split alone."""
    x = recipe_of(spec, find_axis(dataset, spec)).prepare(take_rows(dataset.x, rows))[2]
    return learn_scaling(x, spec.scale).apply(x)


def _folds(spec: Spec, units: Rows) -> list[Rows]:
    design, random = cv_design(spec, len(units)), random_stream(spec.seed, "folds")
    if design == "none":
        return []
    if spec.group is not None and units.max() == 0:
        raise InputError("one_group", option="group", column=spec.group)
    folds = [rows for _ in range(spec.repeats) for rows in draw_folds(design, units, spec.folds, random)]
    if len(units) - max(map(len, folds)) < 2:
        raise InputError("folds_too_large", option="cv", rows=len(units), folds=len(folds) // spec.repeats)
    return folds


def _outer_folds(spec: Spec, folds: list[Rows], units: Rows) -> list[Rows]:
    """The run's own folds where there are 3 to 10 of them. None at all where an inner fit would be too small."""
    outer = folds[: len(folds) // spec.repeats]
    if not 3 <= len(outer) <= OUTER_FOLDS:
        outer = draw_folds("kfold", units, OUTER_FOLDS, random_stream(spec.seed, "nested"))
    return outer if len(units) - sum(sorted(map(len, outer))[-2:]) >= FEWEST_ROWS else []
