"""Q²_h, VIF, explanatory power and least squares, against published values and plain implementations."""

import numpy as np
import pandas as pd
import pytest
from support import FAST, SHARED, by_response, gap, make_table, needs_shared, noise_table, only, parameters, python

import plsreport
from plsreport import calc
from plsreport.calc.learning.draws import Units, draw_permutations
from plsreport.calc.statistics import textbook

QUICK = {"permutations": 0}


def plain_q2_h(x, y, count, units=None, scale=True):
    units = np.arange(len(x)) if units is None else units
    deviation = y.std(axis=0, ddof=1)
    x, y = ((v - v.mean(axis=0)) / (v.std(axis=0, ddof=1) if scale else 1) for v in (x, y))
    unit, values = 1 if scale else deviation, []

    def component(x, y):
        w = np.linalg.svd(x.T @ y)[0][:, 0]
        t = x @ w
        return w, t, y.T @ t / (t @ t)

    for _ in range(count):
        press = 0
        for held in (units == each for each in set(units)):
            w, _, c = component(x[~held], y[~held])
            press += np.sum(((y[held] - np.outer(x[held] @ w, c)) / unit) ** 2)
        values.append(1 - press / np.sum((y / unit) ** 2))
        _, t, c = component(x, y)
        x, y = x - np.outer(t, t @ x / (t @ t)), y - np.outer(t, c)
    return np.array(values)


def plain_count(x, y, most):
    return max(1, int(np.argmin([*(plain_q2_h(x, y, most) >= 0.0975), False])))


def arrays(table):
    return table.filter(regex=r"^x\d").to_numpy(), table.filter(regex=r"^y\d").to_numpy()


@needs_shared
def test_the_published_values_of_q2_h():
    linnerud = plsreport.analyze(SHARED / "reference/data/linnerud.csv", y="Chins,Situps,Jumps", **QUICK)
    assert linnerud["Component_Q2"].loc[1, ["q2_h", "refit_q2_h"]].round(4).tolist() == [-0.0671, -0.3863]
    cornell = plsreport.analyze(SHARED / "reference/data/cornell.csv", y="y", select="q2", **QUICK)
    assert cornell["Component_Q2"]["q2_h"].round(4).tolist() == [0.8967, 0.2021, 0.2720, -0.3376]
    assert cornell["Component_Q2"]["refit_q2_h"][1] < 0.0975
    assert parameters(cornell)["n_components"] == 3
    assert cornell["VIF"]["vif"].isna().all() and parameters(cornell)["ols"] == "dependent"


@pytest.mark.parametrize(("p", "q", "scale"), [(6, 1, "autoscale"), (40, 3, "autoscale"), (6, 2, "center")])
@pytest.mark.parametrize("grouped", [False, True])
def test_q2_h_equals_leaving_each_unit_out(p, q, scale, grouped):
    table = make_table(n=24, p=p, q=q)
    units = np.random.default_rng(0).integers(9, size=24) if grouped else None
    options = {"group": "g", "x": "x*"} if grouped else {}
    a = plsreport.analyze(table.assign(g=units) if grouped else table, y="y*", scale=scale, **options, **QUICK)
    found = a["Component_Q2"]["q2_h"]
    assert np.allclose(found, plain_q2_h(*arrays(table), len(found), units, scale == "autoscale"), atol=1e-9)


def test_on_wide_noise_q2_h_stays_small_and_earns_no_verdict():
    a = plsreport.analyze(noise_table(n=30, p=1000), y="y1", x="x*", select="q2", permutations=19)
    assert a["Component_Q2"]["q2_h"][0] < 0.2  # with the scores held fixed it would be 0.97
    assert parameters(a)["verdict"] in ("no_better_than_mean", "not_shown")


def test_with_select_q2_each_permutation_and_outer_fold_chooses_again(tmp_path):
    table = make_table(n=12, p=4, noise=2, seed=3)
    (x, y), folds = arrays(table), [np.array([i]) for i in range(12)]
    test = calc.permutation_test(x, y, 3, folds, permutations=60, select="q2")
    shuffled = next(draw_permutations(Units.of(12, None), 60, 0, 60)).of(y, np.arange(12))
    assert test.null_choices.tolist() == [plain_count(x, shuffled[:, b], 3) for b in range(60)]
    assert test.null_choices.max() > 1
    a = plsreport.analyze(table, y="y1", select="q2", cv="consecutive", folds=4, **QUICK)
    outside = (np.delete(np.arange(12), slice(3 * k, 3 * k + 3)) for k in range(4))
    assert a["Nested_CV"]["components"].tolist() == [plain_count(x[rows], y[rows], 4) for rows in outside]
    folder = a.save(tmp_path / "out", format="md", **FAST)
    assert plsreport.verify(folder)
    assert python(only(folder, "repro_pls_*.py")).returncode == 0


def test_vif_and_correlations_agree_with_statsmodels_and_pandas():
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    table = make_table(p=8, q=2)
    a, x = plsreport.analyze(table, y="y*", **QUICK), np.column_stack([np.ones(30), arrays(table)[0]])
    assert np.allclose(a["VIF"]["vif"], [variance_inflation_factor(x, j) for j in range(1, 9)], rtol=1e-9)
    matrix = a["Correlations"].set_index("variable").filter(regex=r"^r\d")
    assert gap(matrix, table[matrix.index].corr()) < 1e-12


def test_only_exactly_dependent_predictors_have_an_infinite_vif(table):
    a = plsreport.analyze(table.assign(x7=table["x1"] - 2 * table["x2"]), y="y1", **QUICK)
    assert a["VIF"]["variable"][a["VIF"]["vif"].isna()].tolist() == ["x1", "x2", "x7"]
    assert np.allclose(a["VIF"]["vif"][2:6], plsreport.analyze(table, y="y1", **QUICK)["VIF"]["vif"][2:])


def test_explanatory_power_is_the_squared_correlation_with_the_scores():
    table = make_table(q=2)
    a = plsreport.analyze(table, y="y*", components=3, scale="pareto", **QUICK)
    power, scores = a["Explanatory_Power"].set_index("variable"), a["X_Scores"]
    for h in (1, 2, 3):
        assert gap(power.loc[table.columns, f"rd{h}"], table.corrwith(scores[f"t{h}"]) ** 2) < 1e-10
        assert np.isclose(a["Inner_Relation"]["r"][h - 1], scores[f"t{h}"].corr(a["Y_Scores"][f"u{h}"]))
    assert gap(power.loc[["y1", "y2"], "rd_total"], a["Evaluation"].query("set == 'train'")["r2"]) < 1e-10


@pytest.mark.parametrize(
    "options", [{}, {"cv": "kfold", "folds": 3, "repeats": 2}, {"missing": "mean", "test_size": 0.2}]
)
def test_least_squares_equals_refitting_each_fold(options):
    table = make_table(n=40, q=2)
    table.loc[[3, 9], "x2"] = np.nan if "missing" in options else 1.0
    a = plsreport.analyze(table.assign(site=list("abc") * 13 + ["a"]), y="y*", x="x*,site", **options, **QUICK)
    design = a.record.inputs()[1]
    x = np.column_stack([np.ones(40), arrays(table)[0], np.arange(40) % 3 == 1, np.arange(40) % 3 == 2])
    y = arrays(table)[1]

    def fitted(train, test):
        filled = np.where(np.isnan(x), np.nanmean(x[train], axis=0), x)
        coef = np.linalg.lstsq(filled[train], y[train])[0]
        return coef, y[test] - filled[test] @ coef

    errors = {
        "train": fitted(design.train, design.train)[1],
        "cv": np.vstack([fitted(np.delete(design.train, fold), design.train[fold])[1] for fold in design.folds]),
        "test": fitted(design.train, design.test)[1],
    }
    for name, rows in a["OLS_Comparison"].groupby("set"):
        assert gap(rows["rmse_ols"], np.sqrt(np.mean(errors[name] ** 2, axis=0))) < 1e-10
    assert gap(by_response(a["OLS_Coefficients"], "coefficient"), fitted(design.train, design.test)[0]) < 1e-9


def test_what_does_not_exist_is_left_out_with_its_reason():
    wide = plsreport.analyze(make_table(p=60), y="y1", **QUICK)
    assert not {"Correlations", "VIF", "OLS_Comparison"} & set(wide)
    assert parameters(wide)["ols"] == "too_few_rows"
    lone = make_table().assign(x7=pd.Series([1.0]).reindex(range(30), fill_value=0))
    assert parameters(plsreport.analyze(lone, y="y1", **QUICK))["ols"] == "dependent"


def test_the_categories_of_one_predictor_are_no_correlated_pair(table):
    a = plsreport.analyze(table.assign(g=list("uv") * 15), y="y1", x="x1,g", components=2, **QUICK)
    assert (parameters(a)["closest_first"], parameters(a)["n_ols_predictors"]) == (1, 2)
    assert np.allclose(a["OLS_Comparison"]["rmse_pls"], a["OLS_Comparison"]["rmse_ols"])


@pytest.mark.parametrize(("n", "p", "q"), [(15, 4, 1), (15, 40, 1), (80, 6, 3)])
def test_screening_the_first_component_changes_no_count(n, p, q, monkeypatch):
    random = np.random.default_rng(n * p)
    x = random.normal(size=(n, 3)) @ random.normal(size=(3, p)) + 0.3 * random.normal(size=(n, p))
    x = textbook.compact(x - x.mean(axis=0))
    # From noise to a clear signal, so that many lie near the limit.
    ys = [random.normal(size=(n, q)) + share * x[:, :q] / x[:, :q].std(axis=0) for share in np.linspace(0, 1.2, 80)]
    exact = [textbook.textbook_count(x, y, "pareto", None, 3) for y in ys]
    assert list(textbook.textbook_counts(x, ys, "pareto", None, 3)) == exact
    monkeypatch.setattr(textbook, "textbook_count", lambda *_: -1)
    screened = list(textbook.textbook_counts(x, ys, "pareto", None, 3)).count(0)
    assert 0.7 * exact.count(0) < screened <= exact.count(0) < len(ys)
