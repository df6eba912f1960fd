"""Every fast path equals plain NIPALS refits."""

import tracemalloc
from dataclasses import dataclass
from functools import partial

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import gap, python

from plsreport import InputError, calc
from plsreport.calc import blocks as work
from plsreport.calc.fast import block_methods as forms
from plsreport.calc.fast.engine import Engine
from plsreport.calc.fast.kernels import leading_direction
from plsreport.calc.learning import draws
from plsreport.calc.learning.model import Recipe, refit

SHAPES = {"wide": (24, 60), "square": (25, 22), "tall": (90, 7)}
TROUBLES = ["none", "deficient", "offset", "constant_in_a_fold", "outlier", "y_outlier", "duplicates", "smooth", "gaps"]
FORMS = ["by_rows", "by_weights", "by_downdating", "by_moments"]
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@dataclass
class Case:
    x: np.ndarray
    y: np.ndarray
    recipe: Recipe
    folds: list
    count: int
    tolerance: float

    @property
    def data(self):
        return self.x, self.y, self.recipe


def make_case(shape, trouble, q, scale, folds, seed):
    random, (n, p) = np.random.default_rng(seed), SHAPES[shape]
    factors = random.normal(size=(n, 6)) * 0.7 ** np.arange(6)
    x = factors @ random.normal(size=(6, p)) + (0 if trouble == "deficient" else 0.1) * random.normal(size=(n, p))
    y = factors @ random.normal(size=(6, q)) + 0.3 * random.normal(size=(n, q))
    if trouble == "smooth":
        x = (random.normal(size=(n, 7)) * 0.1 ** np.arange(7)) @ random.normal(size=(7, p))
    x *= random.uniform(0.5, 5, p)
    if trouble == "offset":
        x, y = x + 1e5, y - 1e4
    if trouble == "constant_in_a_fold":
        x[:, 0], x[:, 1], x[:, 2] = 0.1, 0, 7.7
        x[3, 0], x[5, 1] = 2, 1
    if trouble == "outlier":
        x[random.integers(n), 2] = 1e6
    if trouble == "y_outlier":
        y[random.integers(n), 0] = 1e5
    if trouble == "duplicates":
        x[n // 2 :], y[-3:] = x[: n - n // 2], y[:3]
    if trouble == "gaps":
        x[random.random(x.shape) < 0.05] = np.nan
    recipe = Recipe(scale, "median" if trouble == "gaps" else "drop")
    tolerance = 1e-8 if trouble in ("offset", "outlier", "y_outlier", "smooth") else 1e-10
    return Case(x, y, recipe, np.array_split(random.permutation(n), folds or n), 6, tolerance)


def cases(folds=(4, 7, None)):
    choices = (SHAPES, TROUBLES, (1, 3), ("autoscale", "center", "pareto"), folds)
    return st.builds(make_case, *(st.sampled_from(list(each)) for each in choices), st.integers(0, 999))


def force(engine, *names):
    def choose(total, count, with_coef, *_):
        fits = {"by_rows": partial(engine.forms.by_rows, with_coef=with_coef)}
        return [forms.Form(fits.get(name) or getattr(engine.forms, name), 5, 0) for name in names]

    engine.forms.choose = choose


def engine_on(case, form):
    """An engine that starts from this form, whatever it costs."""
    engine = Engine(*case.data)
    if engine.forms:
        force(engine, form, "by_rows")
    return engine


@seeded
@given(cases())
def test_one_fit(case):
    fast, truth = Engine(*case.data).fit(case.count), refit(*case.data, case.count)
    assert fast.components.count == truth.components.count
    for name in ("coef", "vip", "x_variance", "y_variance"):
        assert gap(getattr(fast, name), getattr(truth, name)) < case.tolerance, name
    assert gap(fast.scores(case.x), truth.scores(case.x)) < case.tolerance


@pytest.mark.parametrize("form", FORMS)
@seeded
@given(case=cases())
def test_cross_validation_and_jackknife(form, case):
    engine, job = engine_on(case, form), (case.folds, case.count)
    assert gap(engine.cross_validate(*job).held_out, plain.cross_validate(*case.data, *job).held_out) < case.tolerance
    assert gap(engine.jackknife(*job), plain.jackknife(*case.data, *job)) < case.tolerance


@pytest.mark.parametrize("form", FORMS)
@settings(seeded, max_examples=20)
@given(case=cases(folds=(4, 7)), rule=st.sampled_from(["onesigma", "min"]))
def test_nested(form, case, rule):
    nested = engine_on(case, form).nested(case.folds, case.count, rule)
    predicted, counts = plain.nested(*case.data, case.folds, case.count, rule)
    assert nested.counts.tolist() == counts
    assert gap(nested.predicted, predicted) < case.tolerance


@settings(seeded, max_examples=100)
@given(cases(folds=(4, 7, 24)), st.sampled_from([None, "onesigma", "min"]), st.booleans())
def test_permutations(case, rule, is_grouped):
    groups = np.arange(len(case.y)) % 11 if is_grouped else None
    job = (case.folds, case.count, rule, 3, 1, groups)
    assert gap(Engine(*case.data).permutation_test(*job).null_q2, plain.null_q2(*case.data, *job)) < case.tolerance


@pytest.mark.parametrize("form", FORMS[:2])
@seeded
@given(case=cases(), is_grouped=st.booleans())
def test_bootstrap(form, case, is_grouped):
    job = (4, 7, 2, np.arange(len(case.y)) % 19 if is_grouped else None)
    fast, (coef, vip) = engine_on(case, form).bootstrap(*job), plain.bootstrap(*case.data, *job)
    assert gap(fast.coef, coef) < case.tolerance
    assert gap(fast.vip, vip) < case.tolerance


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_data_need_no_refit(form, monkeypatch):
    case = make_case("square", "none", 3, "autoscale", 7, 0)
    monkeypatch.delattr(Engine, "_refit")
    monkeypatch.delattr("plsreport.calc.fast.one_fit.refit")
    engine = engine_on(case, form)
    force(engine, form)
    assert engine.cross_validate(case.folds, 6).q2[6].min() > 0
    assert not engine.fit(6).components.iterations.any()


@pytest.mark.parametrize("q", [1, 2])
@pytest.mark.parametrize("shape", [(14, 40), (60, 5)])
def test_folds_that_run_out_of_rank(shape, q):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(shape[0], 3)) @ random.normal(size=(3, shape[1])), random.normal(size=(shape[0], q))
    x[0] += random.normal(size=shape[1])  # the fourth direction is in one fold only
    data, folds = (x, y, Recipe()), np.array_split(np.arange(len(x)), 4)
    assert gap(Engine(*data).cross_validate(folds, 4).held_out, plain.cross_validate(*data, folds, 4).held_out) < 1e-9
    job = (folds, 4, None, 5, 0)
    assert gap(Engine(*data).permutation_test(*job).null_q2, plain.null_q2(*data, *job)) < 1e-9


def test_a_designed_experiment_with_a_response_of_zeros_and_ones():
    x = np.array([[1 - 2 * (row >> bit & 1) for bit in range(4)] for row in range(16)], dtype=float)
    data, folds = (x, (np.arange(16.0) < 3)[:, None] * 1.0, Recipe()), list(np.arange(16).reshape(4, 4).T)
    job = (folds, 2, "min", 60, 0)
    assert gap(Engine(*data).permutation_test(*job).null_q2, plain.null_q2(*data, *job)) < 1e-10


@pytest.mark.parametrize(("shape", "q"), [("wide", 1), ("wide", 3), ("tall", 1), ("tall", 3)])
def test_repeats_threads_and_blocks_change_nothing(shape, q, monkeypatch):
    case = make_case(shape, "none", q, "autoscale", 4, 0)
    folds = case.folds + np.array_split(np.arange(len(case.y)), 4)
    monkeypatch.setattr(work, "THREADS_FROM", 0)
    monkeypatch.setattr(draws, "SHUFFLE_UP_TO", 50)
    for module in ("block_methods", "permuting"):
        monkeypatch.setattr(f"plsreport.calc.fast.{module}.BLOCK_CELLS", 900)
    engine, job = Engine(*case.data), (folds, 5, "min", 20, 3)
    assert gap(engine.permutation_test(*job).null_q2, plain.null_q2(*case.data, *job)) < 1e-10
    assert gap(engine.jackknife(folds, 5), plain.jackknife(*case.data, folds, 5)) < 1e-10
    assert gap(engine.bootstrap(5, 9, 0).coef, plain.bootstrap(*case.data, 5, 9, 0)[0]) < 1e-10


def test_leading_directions_of_many_matrices():
    roots = np.random.default_rng(0).normal(size=(500, 3, 40))
    products = roots @ roots.mT
    found, expected = leading_direction(products)[:, 0], np.linalg.eigh(products)[1][..., -1]
    assert gap(found * np.sign(np.vecdot(found, expected))[:, None], expected) < 1e-12


def test_the_public_functions():
    case = make_case("wide", "none", 1, "autoscale", 4, 0)
    x, y, folds = case.x.tolist(), case.y[:, 0], [fold.tolist() for fold in case.folds]
    model = calc.fit(x, y, components=5, scale="center")
    assert gap(model.predict(x), case.x @ model.coef + model.intercept) < 1e-12
    assert gap(model.coef, refit(case.x, case.y, Recipe("center"), 5).coef) < 1e-10
    cv = calc.cross_validate(x, y, max_components=5, folds=folds)
    assert gap(cv.rmsecv[1:], np.sqrt(np.mean((cv.predicted - case.y) ** 2, axis=1))) < 1e-12
    test = calc.permutation_test(x, y, components=5, folds=folds, permutations=99, seed=0)
    assert (test.q2, test.p_value, test.null_q2.shape) == (pytest.approx(cv.q2[5, 0]), 0.01, (99,))
    assert calc.bootstrap(x, y, components=5, resamples=11, seed=0).coef.shape == (11, 60, 1)


X, Y = np.random.default_rng(0).normal(size=(2, 12, 3))
HALVES = [range(6), range(6, 12)]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: calc.fit(X, Y[1:], 2), "same n"),
        (lambda: calc.fit(X, Y, 4), "at most 3"),
        (lambda: calc.fit(X[:, [0, 0, 1]], Y, 3), "at most 2"),
        (lambda: calc.fit(X, Y, 0), "whole number"),
        (lambda: calc.fit(X, Y, 2, "unit"), "'autoscale'"),
        (lambda: calc.fit(np.where(X[4, 1] == X, np.nan, X), Y, 2), r"X\[4, 1\]"),
        (lambda: calc.fit(X, np.where(Y[4, 1] == Y, np.inf, Y), 2), r"Y\[4, 1\]"),
        (lambda: calc.bootstrap(np.where(X[4, 1] == X, np.nan, X), Y, 2), r"X\[4, 1\]"),
        (lambda: calc.cross_validate(X, Y, 2, HALVES[:1]), "each of 0 to 11 once"),
        (lambda: calc.cross_validate(X, Y, 2, HALVES[:1] * 2), "each of 0 to 11 once"),
        (lambda: calc.permutation_test(X, Y * 0, 2, HALVES), "constant"),
        (lambda: calc.bootstrap(X, Y, 2, groups=[1, 2]), "one label"),
    ],
)
def test_bad_arguments(call, said):
    with pytest.raises(InputError, match=said):
        call()


@pytest.mark.parametrize("shape", [(100_000, 20), (60, 30_000)])
def test_memory_stays_bounded(shape):
    random = np.random.default_rng(0)
    x, y = random.normal(size=shape), random.normal(size=shape[0])
    folds = np.array_split(np.arange(len(x)), 10)
    tracemalloc.start()
    calc.permutation_test(x, y, 3, folds)
    calc.bootstrap(x, y, 3, resamples=150)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * x.nbytes + 400e6


def test_the_engine_imports_neither_pandas_nor_matplotlib():
    code = "import sys; from plsreport import calc; print(*{'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    result = python("-c", code)
    assert (result.returncode, result.stdout.strip()) == (0, "")
