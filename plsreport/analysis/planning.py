"""From a Dataset and its options to a Design: the training, test and new rows, and the folds."""

import numpy as np

from plsreport.calc.arrays import Array, Rows, take_rows
from plsreport.calc.conducting import steps_of
from plsreport.calc.fitted import Design
from plsreport.calc.learning.kennard_stone import kennard_stone_test_rows
from plsreport.calc.learning.learners import Data, learn_steps
from plsreport.calc.learning.scaling import learn_scaling
from plsreport.calc.learning.splitting import (
    Splitter,
    draw_test_rows,
    identical_rows,
    joined_units,
    number_units,
    random_stream,
)
from plsreport.errors import InputError
from plsreport.intake.columns.axis import find_axis
from plsreport.intake.dataset import Dataset
from plsreport.intake.rows import groups_of, usable_rows
from plsreport.spec import Spec

FEWEST_ROWS = 3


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
    if spec.cv == "none":
        return Design(train, test, new, [], [])
    # The other designs are taken literally: they do not keep duplicates together.
    units = _units(dataset, train, with_duplicates=spec.cv in ("auto", "kfold"))
    if spec.group is not None and units.max() == 0:
        raise InputError("one_group", option="group", column=spec.group)
    splitter = Splitter(spec.cv_design(len(train)), units, spec.folds, spec.repeats, spec.seed)
    folds = splitter.split(np.arange(len(train)))
    if len(train) - max(map(len, folds)) < 2:
        raise InputError("folds_too_large", option="cv", rows=len(train), folds=len(folds) // spec.repeats)
    outer = splitter.outer_folds(folds) if spec.components == "auto" and not len(test) else []
    smallest_inner_fit = len(train) - sum(sorted(map(len, outer))[-2:])
    return Design(train, test, new, folds, outer if smallest_inner_fit >= FEWEST_ROWS else [])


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


def _refuse_flat_spectra(dataset: Dataset, spec: Spec, rows: Rows) -> None:
    if {"snv", "msc"} & set(spec.preprocess):
        is_flat = np.fmax.reduce(dataset.x, axis=1)[rows] == np.fmin.reduce(dataset.x, axis=1)[rows]
        if is_flat.any():
            raise InputError("flat_spectrum", "preprocess", sample=dataset.samples[rows[is_flat.argmax()]])


def _for_distances(dataset: Dataset, spec: Spec, rows: Rows) -> Array:
    """The rows as a model would see them. What is learned here serves the split alone."""
    data = Data.of(take_rows(dataset.x, rows), dataset.y[rows])
    x = learn_steps(steps_of(spec, find_axis(dataset, spec)), data)[1].x
    return learn_scaling(x, spec.scale).apply(x)
