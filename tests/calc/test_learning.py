"""A step or a learner that the package has never seen gets honest validation; and the folds that it is tested on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Ridge as TheirRidge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from support import gap, parameters

import plsreport
from plsreport.calc.fast.engine import Engine
from plsreport.calc.learning.learners import Chain, Data, KeepColumns, Step
from plsreport.calc.learning.permutation import permutation_test
from plsreport.calc.learning.pls import PLS
from plsreport.calc.learning.search import AnyOf, ErrorRule, Search
from plsreport.calc.learning.splitting import GivenFolds, Splitter


class MostCorrelated(Step):
    def learn(self, data):
        r = np.corrcoef(data.y.T, data.x.T)[0, 1:]
        return KeepColumns(np.argsort(-np.abs(r))[:10])


@dataclass
class Ridge:
    penalty: float

    def learn(self, data):
        x, y = data.x - data.x.mean(axis=0), data.y - data.y.mean(axis=0)
        coef = np.linalg.solve(x.T @ x + self.penalty * np.eye(x.shape[1]), x.T @ y)
        return Line(coef, data.y.mean(axis=0) - data.x.mean(axis=0) @ coef)


@dataclass
class Line:
    coef: np.ndarray
    intercept: np.ndarray

    def predict(self, x):
        return x @ self.coef + self.intercept


PENALTIES = (1000, 30, 1)
FOLD = np.arange(40) % 5
FOLDS = [np.flatnonzero(k == FOLD) for k in range(5)]
SEARCH = Search(Chain((MostCorrelated(),), AnyOf(tuple(map(Ridge, PENALTIES)))), GivenFolds(FOLDS), ErrorRule("min"))


def made_up(signal, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(40, 200))
    return Data.of(x, signal * x[:, :2].sum(axis=1, keepdims=True) + random.normal(size=(40, 1)))


@pytest.mark.parametrize("signal", [0, 1, 3])
def test_nested_validation_of_a_new_step_and_learner_equals_scikit_learns(signal):
    data = made_up(signal)
    nested = Engine(data).cross_validate(SEARCH, FOLDS)
    for k, fold in enumerate(FOLDS):
        pipeline = make_pipeline(SelectKBest(f_regression, k=10), TheirRidge())
        options = {"cv": PredefinedSplit(FOLD[k != FOLD]), "scoring": "neg_mean_squared_error"}
        theirs = GridSearchCV(pipeline, {"ridge__alpha": PENALTIES}, **options)
        theirs.fit(data.x[k != FOLD], data.y[k != FOLD, 0])
        assert nested.choices[k] == theirs.best_index_
        assert gap(nested.held_out[0, fold, 0], theirs.predict(data.x[fold])) < 1e-10


def test_choosing_columns_inside_the_folds_finds_nothing_in_noise():
    noise = [made_up(0, seed) for seed in range(10)]
    chosen_first = [Data.of(MostCorrelated().learn(data).apply(data.x), data.y) for data in noise]

    def q2(learner, tables):
        return np.mean([Engine(data).cross_validate(learner, FOLDS).curve.q2 for data in tables])

    assert q2(PLS(1), chosen_first) > 0.4
    assert q2(Chain((MostCorrelated(),), PLS(1)), noise) < 0
    assert q2(SEARCH, noise) < 0


def test_the_permutation_test_of_a_new_step_and_learner():
    assert permutation_test(Engine(made_up(3)), SEARCH, FOLDS, 39, 0).p_value == 1 / 40
    on_noise = [permutation_test(Engine(made_up(0, seed)), SEARCH, FOLDS, 19, seed) for seed in range(20)]
    assert 0.3 < np.mean([test.p_value for test in on_noise]) < 0.75
    assert len(set(on_noise[0].null_choices)) > 1


def test_a_search_can_draw_its_own_folds_and_keeps_units_whole():
    units, seen = np.arange(40) // 4, []

    class Spy(Ridge):
        def learn(self, data):
            seen.append(np.bincount(units[data.rows]))
            return super().learn(data)

    splitter = Splitter("kfold", units, count=3)
    Engine(made_up(1)).cross_validate(
        Search(AnyOf((Spy(1),)), splitter, ErrorRule("min")), splitter.split(np.arange(40))
    )
    assert len(seen) == 3 * (3 + 1)
    assert set(np.concatenate(seen)) == {0, 4}


@pytest.mark.parametrize("design", ["loo", "kfold", "consecutive", "interleaved"])
@pytest.mark.parametrize(("count", "repeats"), [(11, 1), (12, 2), (37, 1)])
def test_outer_folds_merge_the_runs_own(design, count, repeats):
    splitter = Splitter(design, np.arange(75) // 2, count, repeats)
    folds = splitter.split(np.arange(75))
    outer = splitter.outer_folds(folds)
    assert len(outer) == 10
    assert sorted(np.concatenate(outer)) == list(range(75))
    assert all(any(set(fold) <= set(each) for each in outer) for fold in folds[: len(folds) // repeats])
    assert design != "consecutive" or np.concatenate(outer).tolist() == list(range(75))


def test_two_folds_give_ten_of_the_same_kind():
    for design, first in (("consecutive", [0, 1, 2]), ("interleaved", [0, 10, 20])):
        splitter = Splitter(design, np.arange(30), 2)
        assert splitter.outer_folds(splitter.split(np.arange(30)))[0].tolist() == first


def test_blocks_of_noise_in_twelve_consecutive_folds_do_not_predict():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(12, 31)), 6, axis=0) + 0.1 * random.normal(size=(72, 31))
    table = pd.DataFrame(values).add_prefix("v")
    a = plsreport.analyze(table, y="v0", x="v1:v30", cv="consecutive", folds=12, permutations=0)
    assert parameters(a)["headline_set"] == "nested_cv"
    assert parameters(a)["headline_r2"] < 0.3
