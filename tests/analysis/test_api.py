"""The Python interface."""

import numpy as np
import pandas as pd
import pytest
from support import FAST, gap, make_table

import plsreport


def test_every_form_of_input_gives_the_same_model(table, tmp_path):
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_excel(tmp_path / "t.xlsx", index=False)
    x, y = table.iloc[:, 1:], table["y1"]
    expected = plsreport.analyze(table, y="y1")["Coefficients"]["coefficient"]
    for data, response in [
        (tmp_path / "t.csv", "Y1 "),
        (str(tmp_path / "t.xlsx"), ["y1"]),
        (x.to_numpy(), y.to_numpy()),
        (x.to_numpy().tolist(), y.tolist()),
        (x, y[::-1]),
    ]:
        assert gap(plsreport.analyze(data, y=response)["Coefficients"]["coefficient"], expected) < 1e-12


def test_analyze_writes_nothing_and_sheets_are_copies(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    a = plsreport.analyze(table, y="y1")
    sheet = a["VIP"]
    sheet["vip"] = 0.0
    assert a["VIP"]["vip"].min() > 0
    assert a.figure("01_score_plot").axes
    assert list(tmp_path.iterdir()) == []


def test_predict_matches_columns_by_name():
    table = make_table(q=2)
    a = plsreport.analyze(table, y=["y1", "y2"])
    for new in (table[table.columns[::-1]], table.iloc[:, 2:].to_numpy()):
        assert gap(a.predict(new)["predicted"], a["Predictions"]["predicted"]) < 1e-12
    with pytest.raises(plsreport.InputError, match='lacks columns that the model needs: "x3"'):
        a.predict(table.drop(columns="x3"))


def test_save_takes_presentation_but_not_analysis_options(table, tmp_path):
    a = plsreport.analyze(table, y="y1")
    folder = a.save(tmp_path / "out", lang="zh", format=["md"], **FAST)
    assert "## 方法" in (folder / "report.md").read_text(encoding="utf-8")
    assert not (folder / "report.html").exists()
    with pytest.raises(plsreport.InputError, match="belongs to the analysis"):
        a.save(tmp_path / "other", scale="center")


def test_it_shows_itself_in_a_notebook(table):
    a = plsreport.analyze(table.rename(columns={"y1": "<b>"}), y="<b>")
    assert "&lt;b&gt;" in a._repr_html_()
    assert "<b>" not in a._repr_html_()
    assert "Components" in repr(a)


def test_an_index_labels_the_samples(table):
    labelled = table.set_axis(pd.Index([f"s{i}" for i in range(30)]))
    assert plsreport.analyze(labelled, y="y1")["X_Scores"]["sample"].tolist() == list(labelled.index)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_component": 3}, 'Did you mean "max_components"'),
        ({"scale": "uv"}, "autoscale, center, pareto"),
        ({"components": 0}, "whole number from 1"),
        ({"components": 2.5}, "whole number from 1"),
        ({"test_size": 25}, "fraction between 0 and 1"),
        ({"test_size": 0.2, "test_rows": "a=b"}, "only one"),
        ({"cv": "none"}, "--components"),
        ({"lang": "fr"}, "en, zh"),
        ({"lang": "zh", "folds": 1}, "请使用 2 至"),
    ],
)
def test_bad_options_name_the_remedy(table, options, message):
    with pytest.raises(plsreport.InputError, match=message):
        plsreport.analyze(table, y="y1", **options)


def test_responses_of_another_length_are_refused():
    with pytest.raises(plsreport.InputError, match="X has 5 rows but y has 4"):
        plsreport.analyze(np.eye(5), y=np.arange(4.0))


def test_folds_that_leave_one_out_overrides_are_remarked_on(table):
    def remarks(**options):
        return str(plsreport.analyze(table, y="y1", folds=5, permutations=0, **options).remarks())

    assert "For 5 folds, also give --cv kfold" in remarks()
    assert "--cv kfold" not in remarks(cv="kfold")
