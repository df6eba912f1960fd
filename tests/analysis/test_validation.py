"""Designs, nested cross-validation, the permutation test, intervals and outliers, through `analyze`."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.cross_decomposition import PLSRegression
from support import FAST, gap, make_table, noise_table, parameters, rehash

import plsreport


def saved_rows(analysis, folder):
    analysis.save(folder, format="md", **FAST)
    return json.loads((folder / "repro_inputs" / "rows.json").read_text(encoding="utf-8"))


def replicated(seed=0):
    """Noise, measured three times over: only a leak can predict it."""
    table = noise_table(n=20, p=30, seed=seed).loc[np.repeat(np.arange(20), 3)]
    table.iloc[:, 1:] += np.random.default_rng(seed).normal(scale=0.01, size=(60, 30))
    return table.assign(batch=[f"b{i}" for i in table.index]).reset_index(drop=True)


def test_groups_stay_together_and_stop_a_leak(tmp_path):
    table = replicated()
    assert parameters(plsreport.analyze(table, y="y1"))["verdict"] == "predictive"
    assert parameters(plsreport.analyze(table, y="y1", group="batch"))["verdict"] == "no_better_than_mean"
    table.loc[1, "batch"] = " B0"
    a = plsreport.analyze(table, y="y1", group="batch", test_size=0.25, repeats=2, folds=5, bootstrap=20)
    rows = saved_rows(a, tmp_path / "out")
    assert len(rows["folds"]) == 10 and rows["folds"][:5] != rows["folds"][5:]
    for part in [rows["test"], *rows["folds"]]:
        assert set(np.bincount((np.array(part) - 1) // 3)) == {0, 3}
    assert plsreport.verify(tmp_path / "out")

    first, second = rows["folds"][:2]
    first[0], second[0] = second[0], first[0]
    (tmp_path / "out" / "repro_inputs" / "rows.json").write_text(json.dumps(rows))
    rehash(tmp_path / "out")
    assert "rows.json" in str(plsreport.verify(tmp_path / "out"))


def test_a_row_without_a_group_is_named():
    table = replicated()
    table.loc[4, "batch"] = ""
    with pytest.raises(plsreport.InputError, match="row 5"):
        plsreport.analyze(table, y="y1", group="batch")


def test_a_test_file_is_the_same_as_marked_rows(tmp_path):
    table = make_table(n=40).assign(id=[f"s{i}" for i in range(40)], secret="Zebedee")
    table.iloc[30:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    apart = plsreport.analyze(table[:30], y="y1", id="id", test_file=tmp_path / "test.csv")
    marked = plsreport.analyze(table.assign(part=table.index >= 30), y="y1", id="id", test_rows="part=true")
    pd.testing.assert_frame_equal(apart["Predictions"], marked["Predictions"])
    folder = apart.save(tmp_path / "out", **FAST)
    assert plsreport.verify(folder)
    assert "test.csv" not in (folder / "analysis.toml").read_text(encoding="utf-8")
    with pytest.raises(plsreport.InputError, match='"x3"'):
        plsreport.analyze(table, y="y1", test_file=table.drop(columns="x3"))


def test_nested_cross_validation_equals_two_plain_loops():
    table = make_table(n=40, noise=2)
    a = plsreport.analyze(table, y="y1", cv="interleaved", folds=5, select="min", max_components=4)
    x, y, fold = table.iloc[:, 1:].to_numpy(), table["y1"].to_numpy(), np.arange(40) % 5

    def held_out(rows, others, count):
        return PLSRegression(count).fit(x[others], y[others]).predict(x[rows])

    predicted, chosen = np.empty(40), []
    for outer in range(5):
        inner = [(fold == j, (fold != j) & (fold != outer)) for j in range(5) if j != outer]
        press = [sum(np.sum((y[i] - held_out(i, o, count)) ** 2) for i, o in inner) for count in range(1, 5)]
        chosen.append(np.argmin(press) + 1)
        predicted[fold == outer] = held_out(fold == outer, fold != outer, chosen[-1])
    assert a["Nested_CV"]["components"].tolist() == chosen
    assert parameters(a)["headline_set"] == "nested_cv"
    assert gap(parameters(a)["headline_r2"], 1 - np.mean((y - predicted) ** 2) / y.var()) < 1e-10


@pytest.mark.parametrize("options", [{"components": 2}, {"test_size": 0.2}])
def test_no_nesting_where_nothing_is_chosen_or_a_test_set_judges(table, options):
    assert "nested_cv" not in set(plsreport.analyze(table, y="y1", **options)["Evaluation"]["set"])


def test_the_p_value_counts_the_null_values():
    a = plsreport.analyze(make_table(n=20, noise=6), y="y1", permutations=199)
    test, null = a["Permutation_Test"].iloc[0], a["Permutation_Null"]
    assert test["q2"] == pytest.approx(a["Evaluation"].query("set == 'cv'")["r2"].item())
    assert test["p_value"] == (1 + (null["q2"] >= test["q2"]).sum()) / 200
    assert null["components"].nunique() > 1


def test_on_noise_about_one_test_in_twenty_is_significant():
    tables = (noise_table(n=20, p=10, seed=seed) for seed in range(60))
    runs = [plsreport.analyze(table, y="y1", permutations=99, max_components=5) for table in tables]
    p_values = np.array([a["Permutation_Test"]["p_value"].item() for a in runs])
    low, high = stats.binom.interval(0.99, len(runs), 0.05)
    assert low <= np.sum(p_values <= 0.05) <= high
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert {parameters(a)["verdict"] for a, p in zip(runs, p_values, strict=True) if p >= 0.05} <= {
        "no_better_than_mean",
        "not_shown",
    }


@pytest.mark.parametrize(("n", "p"), [(25, 60), (80, 8)])
def test_prediction_intervals_cover_what_they_say(n, p):
    covered = []
    for seed in range(25):
        table = make_table(n=n + 200, p=p, seed=seed, noise=1)
        result = plsreport.analyze(table[:n], y="y1", permutations=0).predict(table[n:])
        covered += list((result["lower"] < table["y1"][n:].to_numpy()) & (table["y1"][n:].to_numpy() < result["upper"]))
    assert 0.92 <= np.mean(covered) <= 0.98


def test_with_every_component_the_intervals_are_near_those_of_least_squares():
    table = make_table(n=400, p=3, noise=2)
    x = np.column_stack([np.ones(400), table.iloc[:, 1:]])
    _, (squares,), *_ = np.linalg.lstsq(x, table["y1"])
    textbook = np.sqrt(np.diag(np.linalg.inv(x.T @ x)) * squares / 396)[1:]
    for options in ({"cv": "loo"}, {"bootstrap": 500}):
        terms = plsreport.analyze(table, y="y1", components=3, permutations=0, **options)["Coefficients"][1:]
        assert np.allclose(terms["se"], textbook, rtol=0.2)
        assert np.allclose(terms["upper"] - terms["lower"], 2 * 1.96 * textbook, rtol=0.2)
        assert ((terms["lower"] * terms["upper"] > 0) == (terms["direction"] != "unclear")).all()


def test_bootstrap_intervals_follow_their_variables(table):
    vip = plsreport.analyze(table, y="y1", bootstrap=200)["VIP"]
    assert ((vip["lower"] < vip["vip"]) & (vip["vip"] < vip["upper"])).all()


def test_an_outlier_is_flagged_and_kept():
    table = make_table(n=200, p=8)
    table.loc[7, "x3"] += 12 * table["x3"].std()
    a = plsreport.analyze(table, y="y1", components=3, permutations=0)
    outliers = a["Outliers"]
    assert outliers["flag"].notna()[7] and parameters(a)["n_train"] == 200
    assert outliers["t2_limit"][0] == pytest.approx(199**2 / 200 * stats.beta.ppf(0.95, 1.5, 98))
    assert outliers["t2"].sum() == pytest.approx(3 * 199)


def test_predict_flags_rows_unlike_the_training_data():
    table = make_table(n=100, p=8)
    a = plsreport.analyze(table, y="y1", components=3, permutations=0)
    assert gap(a.predict(table)[["t2", "q"]], a["Outliers"][["t2", "q"]]) < 1e-10
    mean = table.mean()
    odd = mean.copy()
    odd["x2"] += 3 * table["x2"].std()
    result = a.predict(pd.DataFrame([mean, odd, mean + 8 * (table.loc[0] - mean)]))
    assert [result["flag"][0], "q" in result["flag"][1], "t2" in result["flag"][2]] == ["", True, True]
    widths = result["upper"] - result["lower"]
    assert widths[2] > widths[0]


def test_no_q_residual_is_made_of_rounding_error():
    outliers = plsreport.analyze(make_table(p=3), y="y1", components=3)["Outliers"]
    assert (outliers["q"] == 0).all() and "q" not in "".join(outliers["flag"].dropna())


def test_both_algorithms_give_one_model():
    runs = {name: plsreport.analyze(make_table(q=2), y="y*", algorithm=name) for name in ("nipals", "kernel")}
    assert [parameters(a)["algorithm"] for a in runs.values()] == list(runs)
    assert gap(*(a["Coefficients"]["coefficient"] for a in runs.values())) < 1e-10


def test_bootstrap_intervals_for_a_response_that_is_nearly_always_the_same():
    table = make_table(n=14, p=4).assign(y1=[1.0, 2.0] + [0.0] * 12)
    vip = plsreport.analyze(table, y="y1", bootstrap=200)["VIP"]
    assert (vip["lower"] < vip["upper"]).all()


def test_a_permutation_that_leaves_the_response_constant_counts_as_no_better_than_the_mean(tmp_path):
    table = pd.DataFrame(
        {"a": [1, 2, 3, 4, 5, 7], "b": [2, 1, 5, 3, 3, 9], "y": [0, 0, 0, 0, 0, 3], "g": list("AAABCC")}
    )
    a = plsreport.analyze(table, y="y", x="a,b", group="g", permutations=99)
    null, test = a["Permutation_Null"]["q2"], a["Permutation_Test"].iloc[0]
    assert null.notna().all() and (null == 0).any()
    assert test["p_value"] == ((null >= test["q2"] - 1e-9).sum() + 1) / 100
    assert plsreport.verify(a.save(tmp_path / "out", format="md", dpi=50))
