"""The model's identities, and its conventions at the edges."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cross_decomposition import PLSRegression
from support import by_response, gap, make_table, parameters

import plsreport
from plsreport.calc.learning.learners import Data
from plsreport.calc.learning.pls import PLS


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.integers(5, 25), st.integers(1, 30), st.integers(1, 4), st.sampled_from(["autoscale", "center", "pareto"]))
def test_identities(n, p, q, scale):
    values = make_table(n, p, q, seed=n * p).to_numpy()
    x, y = values[:, q:], values[:, :q]
    model = PLS(4, scale).learn(Data.of(x, y))
    parts, scores = model.components, model.scores(x)
    assert gap(scores.T @ scores, np.diag(parts.score_squares)) < 1e-10
    assert gap(parts.weights.T @ parts.weights, np.eye(parts.count)) < 1e-9
    assert gap(x @ model.coef + model.intercept, model.predict(x)) < 1e-11
    assert np.mean(model.vip**2) == pytest.approx(1)
    assert (parts.weights.max(axis=0) >= -parts.weights.min(axis=0)).all()
    scaled_x, scaled_y = model.x_scaling.apply(x), model.y_scaling.apply(y)
    left_of_x = np.sum((scaled_x - scores @ parts.x_loadings.T) ** 2) / np.sum(scaled_x**2)
    left_of_y = scaled_y - scores[:, :-1] @ parts.y_loadings[:, :-1].T
    assert model.x_variance.sum() == pytest.approx(1 - left_of_x)
    assert gap(model.y_scores(y, scores)[:, -1], left_of_y @ model.y_weights[:, -1]) < 1e-8


def test_agrees_with_scikit_learn(table):
    a = plsreport.analyze(table, y="y1", components=3)
    peer = PLSRegression(3).fit(table.iloc[:, 1:], table["y1"])
    assert gap(a["Coefficients"]["coefficient"][1:], peer.coef_[0]) < 1e-10


def test_all_components_give_least_squares():
    table = make_table(q=2)
    a = plsreport.analyze(table, y=["y1", "y2"], components=6)
    solution = np.linalg.lstsq(np.column_stack([np.ones(30), table.iloc[:, 2:]]), table.iloc[:, :2])[0]
    assert gap(by_response(a["Coefficients"], "coefficient"), solution) < 1e-9


def test_pareto_is_centring_after_dividing_by_the_root_of_the_deviation():
    table = make_table(q=2)
    root = np.sqrt(table.std())
    pareto = plsreport.analyze(table, y=["y1", "y2"], components=2, scale="pareto")
    centred = plsreport.analyze(table / root, y=["y1", "y2"], components=2, scale="center")
    assert gap(pareto["X_Scores"][["t1", "t2"]], centred["X_Scores"][["t1", "t2"]]) < 1e-10
    terms = pareto["Coefficients"].dropna(subset="standardized")
    ratio = table.std()[terms["variable"]].to_numpy() / table.std()[terms["response"]].to_numpy()
    assert gap(terms["standardized"], terms["coefficient"] * ratio) < 1e-12


def test_two_close_singular_values_do_not_stall():
    basis = np.linalg.qr(np.column_stack([np.ones(20), np.random.default_rng(0).normal(size=(20, 2))]))[0][:, 1:]
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    parts = PLS(1, "center").learn(Data.of(basis * [1, 1 - 1e-6], basis @ turn)).components
    assert gap(parts.weights[:, 0], [1, 0]) < 1e-8
    assert parts.iterations[0] <= 2


def test_a_constant_column_is_dropped_and_recorded(table):
    a = plsreport.analyze(table.assign(tenth=0.1), y="y1")
    assert parameters(a)["n_predictors"] == 6
    assert a["Preprocess_Info"].query("step == 'column_constant'")["column"].tolist() == ["tenth"]
    pd.testing.assert_frame_equal(a["VIP"], plsreport.analyze(table, y="y1")["VIP"])


def test_a_column_constant_in_one_fold_has_no_weight_there(table):
    with_spike = plsreport.analyze(table.assign(spike=[5.0] + [0.1] * 29), y="y1", components=2)
    without = plsreport.analyze(table.iloc[1:].reset_index(drop=True), y="y1", components=2)
    assert with_spike["Predictions"]["cv_predicted"][0] == pytest.approx(without.predict(table)["predicted"][0])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (make_table(), {"components": 7}, "the most is 6, the number of predictors"),
        (make_table(n=6, p=9), {"components": 5}, "the most is 4, one less than the smallest training fold"),
        (make_table(n=6, p=9), {"components": 6, "cv": "none"}, "the most is 5, one less than the number of training"),
        (make_table().eval("x6 = x1 + x2 + 1e6"), {"components": 6}, "the most is 5, after which"),
    ],
)
def test_too_many_components_gives_the_bound(table, options, message):
    with pytest.raises(plsreport.InputError, match=message):
        plsreport.analyze(table, y="y1", **options)


@pytest.mark.parametrize("policy", ["mean", "median"])
def test_gaps_are_filled_from_each_folds_own_training_rows(table, policy):
    table.loc[[0, 7], "x2"] = np.nan
    table.loc[0, "x3"] = np.nan
    a = plsreport.analyze(table, y="y1", missing=policy, components=2)
    for row in (0, 12):
        filled = table.fillna(table.drop(index=row).agg(policy))
        others = filled.drop(index=row)
        peer = PLSRegression(2).fit(others.iloc[:, 1:], others["y1"]).predict(filled.iloc[[row], 1:])
        assert a["Predictions"]["cv_predicted"][row] == pytest.approx(peer.item(), rel=1e-10)


def test_rows_with_gaps_are_dropped_or_only_predicted(table):
    table.loc[2, "x1"] = np.nan
    table.loc[4, "y1"] = np.nan
    a = plsreport.analyze(table, y="y1")
    sets = a["Predictions"].set_index("sample")["set"]
    assert 3 not in sets
    assert sets[5] == "new"
    assert a["Preprocess_Info"].set_index("step")["sample"].dropna().to_dict() == {
        "row_dropped": 3,
        "row_without_response": 5,
    }
    pd.testing.assert_frame_equal(a["Coefficients"], plsreport.analyze(table.dropna(), y="y1")["Coefficients"])


@pytest.mark.parametrize("split", [{"test_size": 0.3}, {"test_rows": "part=b"}])
def test_test_rows_change_nothing_that_is_learned(split):
    table = make_table(n=40, q=2).assign(part=list("aaab") * 10, flat=1.0)
    table.loc[[1, 2, 3], "x1"] = np.nan
    options = {"y": ["y1", "y2"], "missing": "mean", "cv": "kfold", **split}
    before = plsreport.analyze(table, **options)
    is_test = (before["X_Scores"]["set"] == "test").to_numpy()
    numeric = table.columns != "part"
    table.loc[is_test, numeric] *= np.random.default_rng(1).uniform(2, 9, (is_test.sum(), numeric.sum()))
    after = plsreport.analyze(table, **options)
    for name in ("Scaling", "X_Weights", "X_Loadings", "Y_Loadings", "Coefficients", "VIP", "Cross_Validation"):
        pd.testing.assert_frame_equal(before[name], after[name], check_exact=True)
    assert not before["Evaluation"].equals(after["Evaluation"])


def test_duplicate_rows_share_a_side_and_a_fold():
    table = pd.concat([make_table(n=15)] * 2, ignore_index=True)
    sets = plsreport.analyze(table, y="y1", test_size=0.4)["Predictions"]["set"]
    assert sets[:15].tolist() == sets[15:].tolist()
    twice = plsreport.analyze(table, y="y1", components=2)["Predictions"]["cv_predicted"]
    once = plsreport.analyze(table[:15], y="y1", components=2)["Predictions"]["cv_predicted"]
    assert gap(twice[:15], once) < 1e-10


def test_min_takes_the_lowest_error_and_onesigma_no_more():
    table = make_table(n=50, p=12, noise=1)
    lowest, sparing = (plsreport.analyze(table, y="y1", select=rule) for rule in ("min", "onesigma"))
    assert parameters(lowest)["n_components"] == lowest["Cross_Validation"]["rmsecv"].idxmin()
    assert 1 <= parameters(sparing)["n_components"] <= parameters(lowest)["n_components"]


def test_metrics_follow_their_definitions(table):
    a = plsreport.analyze(table, y="y1", components=2, test_size=0.3)
    metrics = a["Evaluation"].set_index("set")
    test = a["Predictions"].query("set == 'test'")
    error = test["predicted"] - test["observed"]
    assert metrics.loc["test", "r2"] == pytest.approx(1 - (error**2).mean() / test["observed"].var(ddof=0))
    assert metrics.loc["test", ["mae", "bias"]].tolist() == pytest.approx([error.abs().mean(), error.mean()])
    assert metrics.loc["train", "r2_adj"] == pytest.approx(1 - (1 - metrics.loc["train", "r2"]) * 20 / 18)
    assert metrics["r2_adj"].count() == 1
