"""`plsreport.calc`: the four functions on arrays."""

import tracemalloc

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from support import gap, make_table, python

from plsreport import InputError, calc


def test_the_public_functions():
    values = make_table(n=24, p=60).to_numpy()
    x, y = values[:, 1:].tolist(), values[:, 0]
    folds = np.arange(24).reshape(6, 4).T.tolist()
    model = calc.fit(x, y, components=5, scale="center")
    assert gap(model.predict(x), x @ model.coef + model.intercept) < 1e-12
    assert gap(model.coef, PLSRegression(5, scale=False).fit(x, y).coef_.T) < 1e-10
    cv = calc.cross_validate(x, y, max_components=5, folds=folds)
    assert gap(cv.rmsecv[1:], np.sqrt(np.mean((cv.predicted - y[:, None]) ** 2, axis=1))) < 1e-12
    test = calc.permutation_test(x, y, components=5, folds=folds, permutations=99, seed=0)
    assert (test.q2, test.p_value, test.null_q2.shape) == (pytest.approx(cv.q2[5, 0]), 0.01, (99,))
    assert calc.bootstrap(x, y, components=5, resamples=11, seed=0).coef.shape == (11, 60, 1)


def test_cross_validation_agrees_with_ikpls():
    ikpls = pytest.importorskip("ikpls.numpy", reason="ikpls has no build for this Python")
    values = make_table(n=30, p=12, q=2).to_numpy()
    x, y = values[:, 2:], values[:, :2]
    folds = np.array_split(np.arange(30), 5)
    theirs = [ikpls.PLS(ddof=1).fit(np.delete(x, f, 0), np.delete(y, f, 0), 4).predict(x[f]) for f in folds]
    assert gap(calc.cross_validate(x, y, 4, folds).predicted, np.concatenate(theirs, axis=1)) < 1e-10


def test_a_vector_to_predict_is_one_row_or_the_only_column():
    assert calc.fit(X, Y, 2).predict(X[0]).tolist() == calc.fit(X, Y, 2).predict(X[:1]).tolist()
    assert calc.fit(X[:, 0], Y, 1).predict(X[:, 0]).shape == (12, 3)


X, Y = np.random.default_rng(0).normal(size=(2, 12, 3))
HALVES = [range(6), range(6, 12)]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: calc.fit(X, Y[1:], 2), "same n"),
        (lambda: calc.fit(X, Y, 2).predict(X[:, :1]), r"\(12, 1\), but the model has 3"),
        (lambda: calc.fit(X, Y, 2).predict(X[:, 0]), "has 3 predictors"),
        (lambda: calc.fit(X, Y, 2).predict(1.0), "has 3 predictors"),
        (lambda: calc.fit(X, Y, 2).predict(X[None]), "has 3 predictors"),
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
