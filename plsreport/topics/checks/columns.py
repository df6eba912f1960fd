"""Checks of the columns, which need no model: leaks, labels taken as numbers, and the ranges of the test rows."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from plsreport.calc.arrays import Array, take_rows
from plsreport.calc.fitted import Design
from plsreport.calc.statistics.correlation import correlations
from plsreport.intake.columns.spectrum import beside_short_spectrum
from plsreport.intake.dataset import Dataset
from plsreport.intake.tables.ids import names_an_id
from plsreport.intake.tables.spelling import fold
from plsreport.topics.checks.finding import WARN_BELOW, Finding, listed, status, worst

HIGH_CORRELATION = 0.99
A_WHOLE_BAND = 10  # this many such predictors are a spectrum that works, not a leak
CLASSES_UP_TO, FEW_VALUES_UP_TO = 3, 7


def column_checks(dataset: Dataset, design: Design) -> Iterator[Finding]:
    x, y = take_rows(dataset.x, design.train), dataset.y[design.train]
    r = correlations(x, y)  # (42)
    j, k = divmod(worst(np.abs(r).ravel()), r.shape[1])
    count = int((np.abs(r) > HIGH_CORRELATION).any(axis=1).sum())
    names = dataset.variables[j], dataset.roles.responses[k]
    yield Finding("high_correlation", status(0 < count < A_WHOLE_BAND, count), *names, count, r[j, k], HIGH_CORRELATION)
    yield _label_as_predictor(dataset)
    if (others := beside_short_spectrum(dataset.variables)) is not None:
        yield Finding("beside_spectrum", status(False, others), others[0] if others else None, count=len(others))

    distinct = np.array([len(np.unique(column)) for column in y.T])
    k = int(distinct.argmin())
    is_few = distinct[k] <= min(FEW_VALUES_UP_TO, len(y) / 2)
    grade = status(is_few and distinct[k] <= CLASSES_UP_TO, is_few)
    yield Finding("few_values", grade, response=dataset.roles.responses[k], count=int(distinct[k]))
    if len(design.test):
        yield _test_responses(dataset, design, y)
        yield _test_predictors(dataset, design, x)


def _label_as_predictor(dataset: Dataset) -> Finding:
    x = dataset.x
    for j in np.flatnonzero((np.nan_to_num(x[:20]) % 1 == 0).all(axis=0)):
        name = dataset.variables[j]
        # Folded, PatientID passes. Saved bundles hold that verdict, and now only `x` can make it a predictor.
        if names_an_id(fold(name)) and name != "NO" and len(np.unique(x[:, j])) > 2:
            return Finding("label_as_predictor", "warning", name)
    return Finding("label_as_predictor", "ok")


def _test_responses(dataset: Dataset, design: Design, train: Array) -> Finding:
    """In a sound split a row or two lies just outside. It takes many, or one far out, to warn."""
    beyond = _beyond_range(dataset.y[design.test], train)
    (n, q) = train.shape
    m = len(design.test)
    counts = np.count_nonzero(beyond, axis=0)
    # Under a random split the share outside is Beta(2, n - 1), and the count is binomial given the share.
    shares = special.betaincinv(2, n - 1, (np.arange(2000) + 0.5) / 2000)
    chances = np.array([special.bdtrc(count - 1, m, shares).mean() for count in counts])
    is_grave = (chances < WARN_BELOW / q) | (beyond.max(axis=0) > _far(n))
    k = worst(is_grave * (m + 1) + counts)
    samples = listed(dataset.samples[design.test[beyond[:, k] > 0]])
    response = dataset.roles.responses[k]
    return Finding("test_range", status(is_grave[k], counts[k]), None, response, int(counts[k]), samples=samples)


def _test_predictors(dataset: Dataset, design: Design, train: Array) -> Finding:
    beyond = _beyond_range(dataset.x[design.test], train)
    is_far = beyond > 2 * _far(len(train))
    rows = design.test[is_far.any(axis=1)]
    if not len(rows):
        return Finding("test_predictor_range", "ok")
    # Among many predictors, or skewed ones, one will be far out by chance.
    is_grave = is_far.mean(axis=1).max() >= 0.25 or (is_far.mean(axis=0).max() >= 0.25 and len(rows) > 1)
    variable = dataset.variables[worst(is_far.sum(axis=0))]
    samples = listed(dataset.samples[rows])
    return Finding("test_predictor_range", status(is_grave, True), variable, count=len(rows), samples=samples)


def _beyond_range(values: Array, train: Array) -> Array:
    """How far each value lies outside the training range, in widths of that range."""
    low, high = np.fmin.reduce(train), np.fmax.reduce(train)
    distance = np.fmax(np.fmax(low - values, values - high), 0)
    return np.divide(distance, high - low, out=np.where(distance > 0, np.inf, 0), where=high > low)


def _far(n: int) -> float:
    """The range of a few rows says little about the next."""
    return 0.4 + 12 / n
