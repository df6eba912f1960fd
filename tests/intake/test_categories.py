"""Text predictors."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cross_decomposition import PLSRegression
from support import FAST, HOSTILE, cli, gap, make_table, only

import plsreport


def soils():
    table = make_table(p=3).assign(soil=["clay", "NA", "sand"] * 10)
    return table.assign(y1=table["y1"] + 4 * (table["soil"] == "sand"))


def test_a_text_predictor_is_a_column_for_each_category():
    table = soils()
    typed = table.replace({"soil": {"clay": "Clay"}})
    typed.loc[[3, 6], "soil"] = [" clay ", "CLAY"]
    a = plsreport.analyze(typed, y="y1", x="x1,soil,x2", components=2)
    assert a["X_Loadings"]["variable"].tolist() == ["x1", "soil=Clay", "soil=NA", "soil=sand", "x2"]
    assert a["Categories"]["n"].tolist() == [10, 10, 10]
    coded = pd.get_dummies(table[["x1", "soil", "x2"]], dtype=float)
    assert gap(a["Predictions"]["predicted"], PLSRegression(2).fit(coded, table["y1"]).predict(coded)) < 1e-10


def test_predict_replays_the_categories():
    table = soils()
    a = plsreport.analyze(table, y="y1", x="x*,soil")
    new = table[2:5].assign(soil=["SAND", "peat", None])[["soil", "x3", "x2", "x1"]]
    result = a.predict(new)
    assert result["predicted"][0] == pytest.approx(a["Predictions"]["predicted"][2])
    assert result["predicted"][1:].isna().all()
    assert result["reason"][1].endswith('no training sample had "peat" in soil')
    assert result["reason"][2].endswith("no value for soil")
    filling = plsreport.analyze(table, y="y1", x="x*,soil", missing="mean").predict(new)
    assert filling["predicted"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize("categories", [HOSTILE, ["007", "a", "1.50", "b", "c"]])
def test_the_bundle_replays_the_categories(categories, tmp_path):
    table = make_table(n=54, p=3).assign(**{"=kind": np.resize(categories, 54)})
    table.loc[4, "=kind"] = None
    table.loc[53, "=kind"] = "only in the test set"
    table[:45].to_csv(tmp_path / "train.csv", index=False)
    table[45:].to_csv(test := tmp_path / "test.csv", index=False)
    a = plsreport.analyze(tmp_path / "train.csv", y="y1", x=["=kind", "x*"], missing="mean", test_file=test)
    out = a.save(tmp_path / "out", **FAST)
    assert (result := plsreport.verify(out, run_script=True)), result
    predicted = plsreport.load(out).predict(only(out, "repro_inputs/*.csv"))["predicted"]
    assert gap(predicted[:53], a["Predictions"]["predicted"][:53]) < 1e-10
    assert cli("run", "--config", out / "analysis.toml", "--out", tmp_path / "again").returncode == 0
    assert gap(plsreport.load(tmp_path / "again")["VIP"]["vip"], a["VIP"]["vip"]) < 1e-12


@pytest.mark.parametrize(
    ("values", "message"),
    [([f"Dr {i}" for i in range(30)], "30 different values"), (pd.date_range("2020", periods=30), "holds dates")],
)
def test_labels_and_dates_are_no_predictors(values, message):
    with pytest.raises(plsreport.InputError, match=message):
        plsreport.analyze(make_table().assign(z=values), y="y1", x="*")
