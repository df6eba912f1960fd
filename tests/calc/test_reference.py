"""Agreement with R's pls package on real data, and with figures printed in the literature."""

import json

import numpy as np
import pandas as pd
import pytest
from support import SHARED, by_response, gap, needs_shared, parameters

import plsreport

pytestmark = needs_shared
DATA = SHARED / "reference" / "data"
CASES = ["gasoline", "gasoline_a3", "linnerud", "mayonnaise_groups", "oliveoil", "tecator", "tecator_fat", "yarn"]
TOLERANCE = 1e-9


@pytest.fixture(params=[f"{case}.{scale}" for case in CASES for scale in ("autoscale", "center")])
def expected(request):
    return json.loads((SHARED / "reference" / "expected" / f"{request.param}.json").read_text(encoding="utf-8"))


def analyze_case(expected, test_rows=None, table=None, **options):
    table = (pd.read_csv(DATA / expected["dataset"]) if table is None else table).copy()
    x = [name for name in table if name not in [expected["id_column"], *expected["responses"], *expected["exclude"]]]
    if test_rows:
        table = table.assign(part=np.isin(table.index, test_rows))
        options["test_rows"] = "part=true"
    defaults = {"components": expected["n_components"], "max_components": expected["max_components"], "cv": "none"}
    defaults["permutations"] = 0
    return plsreport.analyze(table, y=expected["responses"], x=x, scale=expected["setting"], **(defaults | options))


def test_the_model(expected):
    a = analyze_case(expected)
    terms = by_response(a["Coefficients"], "coefficient")
    training = a["Evaluation"].query("set == 'train'")
    actual = {
        "intercept": terms[0],
        "coefficients": terms[1:],
        "fitted": by_response(a["Predictions"], "predicted"),
        "r2": training["r2"],
        "rmse": training["rmse"],
        "vip": a["VIP"].set_index("variable").loc[a["X_Loadings"]["variable"], "vip"],
        "scores": a["X_Scores"][["t1", "t2"]],
        "weights": a["X_Weights"][["w1", "w2"]],
        "x_loadings": a["X_Loadings"][["p1", "p2"]],
        "y_loadings": a["Y_Loadings"][["q1", "q2"]],
    }
    assert {key: size for key in actual if (size := gap(actual[key], expected[key])) > TOLERANCE} == {}


def test_explained_variance(expected):
    variance = analyze_case(expected, components=expected["max_components"])["Explained_Variance"]
    assert gap(variance["var_x"], expected["x_variance"]) < TOLERANCE
    assert gap(variance["cum_var_y"], np.cumsum(expected["y_variance"])) < TOLERANCE


@pytest.mark.parametrize("design", ["loo", "consecutive", "interleaved"])
def test_cross_validation(expected, design):
    wanted = expected["cv"][design]
    a = analyze_case(expected, cv=design, folds=len(wanted["segments"]), components="auto")
    rmsecv = by_response(a["Cross_Validation"], "rmsecv")
    assert gap(rmsecv[1:], wanted["rmsecv"][1:]) < TOLERANCE
    assert gap(rmsecv[0], wanted["rmsecv0_fold_mean"]) < TOLERANCE
    assert wanted["onesigma"] in (None, parameters(a)["n_components"])


def test_the_test_set(expected):
    wanted = expected["test"]
    if wanted is None:
        pytest.skip("this data set has no test rows")
    a = analyze_case(expected, test_rows=wanted["test_rows"], cv="loo")
    assert gap(by_response(a["Predictions"].query("set == 'test'"), "predicted"), wanted["predicted"]) < TOLERANCE
    assert gap(a["Evaluation"].query("set == 'test'")["rmse"], wanted["rmsep"][expected["n_components"]]) < TOLERANCE
    assert gap(by_response(a["Cross_Validation"], "rmsecv"), wanted["train_rmsecv_loo"]) < TOLERANCE


def test_jackknife_errors(expected):
    se = by_response(analyze_case(expected, cv="loo")["Coefficients"], "se")
    assert gap(se[1:], expected["jackknife"]["se"]) < TOLERANCE


def test_distances_and_their_limits(expected):
    table = pd.read_csv(DATA / expected["dataset"]).copy()
    unknown = table.head(1).assign(**dict.fromkeys(expected["responses"], np.nan))
    outliers = analyze_case(expected, table=pd.concat([table, unknown], ignore_index=True))["Outliers"]
    training, new = outliers.iloc[:-1], outliers.iloc[-1]
    assert gap(training["t2"], expected["t2"]) < TOLERANCE
    assert gap(training["q"], expected["q"]) < TOLERANCE
    assert gap(new["t2_limit"], expected["limits"]["t2"][0]) < TOLERANCE
    assert gap(new["q_limit"], expected["limits"]["q_chisq"][0]) < TOLERANCE


@pytest.mark.parametrize("scale", ["autoscale", "center"])
def test_grouped_cross_validation(scale):
    expected = json.loads((SHARED / "reference" / "expected" / f"mayonnaise_groups.{scale}.json").read_bytes())
    rmsecv = by_response(analyze_case(expected, cv="loo", group="mixture")["Cross_Validation"], "rmsecv")
    assert gap(rmsecv[1:], expected["cv"]["group"]["rmsecv"][1:]) < TOLERANCE


def test_published_linnerud():
    a = plsreport.analyze(DATA / "linnerud.csv", y="Chins,Situps,Jumps", components=2)
    terms = by_response(a["Coefficients"], "coefficient").round(4)
    assert terms[0].tolist() == [47.0197, 612.5671, 183.9849]
    assert terms[1:, 0].tolist() == [-0.0167, -0.8237, -0.0969]


def test_published_cornell():
    a = plsreport.analyze(DATA / "cornell.csv", y="y", components=3)
    assert round(a["Coefficients"]["coefficient"][0], 6) == 92.675989
    assert round(a["Explained_Variance"]["cum_var_y"].iloc[-1], 7) == 0.9905556
    with pytest.raises(plsreport.InputError, match="the most is 6"):
        plsreport.analyze(DATA / "cornell.csv", y="y", components=7)


def test_published_gasoline():
    table = pd.read_csv(DATA / "gasoline.csv").copy().assign(part=["train"] * 50 + ["test"] * 10)
    runs = [plsreport.analyze(table, y="octane", scale="center", test_rows="part=test", components=a) for a in (1, 2)]
    assert [float(f"{value:.4g}") for value in runs[0]["Cross_Validation"]["rmsecv"][:3]] == [1.545, 1.357, 0.2966]
    assert [round(a["Evaluation"].query("set == 'test'")["rmse"].item(), 4) for a in runs] == [1.1696, 0.2445]
