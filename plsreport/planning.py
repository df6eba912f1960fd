"""Decide the part that each row plays: training, test, new or dropped, and the folds."""

import numpy as np

from plsreport.calc.arrays import Mask, Rows
from plsreport.calc.folds import draw_folds, draw_test_rows, identical_rows, number_units, random_stream
from plsreport.calc.scaling import learn_scaling
from plsreport.calc.study import Design
from plsreport.errors import InputError
from plsreport.intake.dataset import Dataset
from plsreport.spec import Spec

LOO_UP_TO = 100
FEWEST_ROWS = 3
MOST_LOST_UNASKED = 0.2


def plan(dataset: Dataset, spec: Spec) -> Design:
    usable, new = usable_rows(dataset, spec)
    units = identical_rows(dataset.x, dataset.y)
    test = _test_rows(dataset, spec, usable, units)
    train = np.setdiff1d(usable, test)
    if len(train) < FEWEST_ROWS:
        raise InputError("too_few_rows", rows=len(dataset.y), train=len(train), test=len(test), fewest=FEWEST_ROWS)
    for name, deviation in zip(
        dataset.roles.responses, learn_scaling(dataset.y[train], "center").deviation, strict=True
    ):
        if deviation == 0:
            raise InputError("constant_response", option="y", column=name)
    # The other designs are taken literally: they do not keep duplicates together.
    fold_units = number_units(units[train]) if spec.cv in ("auto", "kfold") else np.arange(len(train))
    return Design(train, test, new, _folds(spec, fold_units))


def design_fault(dataset: Dataset, design: Design, spec: Spec) -> str | None:
    """What is wrong, if anything, with saved row lists: a row left out, used twice, or on the wrong side."""
    usable, new = usable_rows(dataset, spec)
    train, test = design.train, design.test
    if not (np.array_equal(np.setdiff1d(usable, test), train) and np.array_equal(np.intersect1d(usable, test), test)):
        return "sets_differ"
    given_test = spec.test_size is not None or np.array_equal(test, usable[dataset.is_test[usable]])
    if not (given_test and np.array_equal(new, design.new)):
        return "sets_differ"
    held_out = np.bincount(np.concatenate([*design.folds, np.empty(0, dtype=np.intp)]), minlength=len(train))
    if len(held_out) != len(train) or (held_out != (0 if spec.cv == "none" else 1)).any():
        return "folds_differ"
    return None


def cv_design(spec: Spec, n_train: int) -> str:
    return spec.cv if spec.cv != "auto" else "loo" if n_train <= LOO_UP_TO else "kfold"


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


def _test_rows(dataset: Dataset, spec: Spec, usable: Rows, units: Rows) -> Rows:
    if spec.test_size is None:
        test = usable[dataset.is_test[usable]]
        if dataset.is_test.any() and not len(test):
            raise InputError("test_rows_unusable", option="test_rows")
        return test
    size = round(spec.test_size * len(usable))
    if size < 2:
        raise InputError("test_too_small", option="test_size", value=spec.test_size, rows=len(usable))
    return usable[draw_test_rows(number_units(units[usable]), size, random_stream(spec.seed, "split"))]


def _folds(spec: Spec, units: Rows) -> list[Rows]:
    design = cv_design(spec, len(units))
    if design == "none":
        return []
    folds = draw_folds(design, units, spec.folds, random_stream(spec.seed, "folds"))
    if len(units) - max(map(len, folds)) < 2:
        raise InputError("folds_too_large", option="cv", rows=len(units), folds=len(folds))
    return folds
