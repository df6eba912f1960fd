"""Pretreatment, Kennard-Stone, the spectral axis and the calibration table."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.signal import savgol_filter
from scipy.spatial.distance import cdist
from support import FAST, SHARED, gap, make_spectra, make_table, needs_shared, only, parameters, python

import plsreport
from plsreport import calc
from plsreport.calc.learning import pretreatment
from plsreport.calc.learning.kennard_stone import kennard_stone_test_rows
from plsreport.calc.learning.learners import Data, learn_steps
from plsreport.calc.learning.pretreatment import steps_named
from plsreport.report.document import compose
from plsreport.report.marks import ANCHOR, without_claim_marks
from plsreport.spec import Spec

QUICK = {"y": "octane", "scale": "center", "permutations": 0}


def treated(x, *steps):
    axis = np.arange(x.shape[1]) * 1.0, np.ones(x.shape[1], dtype=int)
    return learn_steps(steps_named(None, steps, *axis), Data.of(x, x[:, :1]))[1].x


def plain_msc(x, reference):
    return np.array([(row - fit[1]) / fit[0] for row in x for fit in [np.polyfit(reference, row, 1)]])


def spectra_of(table):
    return table.filter(like=" nm").to_numpy()


@needs_shared
def test_pretreatment_agrees_with_r():
    expected = json.loads((SHARED / "reference/expected/preprocessing.json").read_text(encoding="utf-8"))
    x = spectra_of(pd.read_csv(SHARED / "reference/data/gasoline.csv"))
    cases = {name: expected[name] for name in ("snv", "msc")}
    cases |= {"savgol:{window}:{polyorder}:{deriv}".format(**each): each["values"] for each in expected["savgol"]}
    assert len(cases) == 5
    for step, values in cases.items():
        assert gap(treated(x, step)[:3], values) < 1e-9


@pytest.mark.parametrize(("window", "order", "derivative"), [(3, 1, 0), (5, 2, 2), (15, 3, 1), (21, 4, 3)])
def test_the_filter_agrees_with_scipy(window, order, derivative):
    x = spectra_of(make_spectra())
    assert gap(treated(x, f"savgol:{window}:{order}:{derivative}"), savgol_filter(x, window, order, derivative)) < 1e-9


def test_steps_run_in_order_and_never_across_a_gap():
    table = make_spectra()
    a = plsreport.analyze(
        table, x="999:1301,1400 nm:1700", preprocess="snv,savgol:5:2:1,detrend", components=2, **QUICK
    )
    assert a["Spectral_Ranges"][["start", "end"]].to_numpy().tolist() == [[1000, 1300], [1400, 1700]]
    x = table[a["Spectral_Axis"]["variable"]].to_numpy()
    x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, ddof=1, keepdims=True)
    parts = [savgol_filter(part, 5, 2, 1) for part in np.hsplit(x, 2)]
    grid = np.arange(31)
    x = np.hstack([[row - np.polyval(np.polyfit(grid, row, 2), grid) for row in part] for part in parts])
    assert gap(a["Predictions"]["predicted"], calc.fit(x, table["octane"], 2, "center").predict(x)[:, 0]) < 1e-10


@pytest.mark.parametrize("missing", [None, "mean"])
def test_msc_in_a_fold_never_sees_the_held_out_rows(missing, monkeypatch):
    table = make_spectra(n=12)
    table.iloc[5, 9] = np.nan if missing else table.iloc[5, 9]
    x, y, seen = spectra_of(table), table["octane"].to_numpy(), []
    monkeypatch.setattr(pretreatment, "msc", lambda x, ref, msc=pretreatment.msc: seen.append(ref) or msc(x, ref))
    options = QUICK | {"cv": "consecutive", "folds": 3, "components": 2, "missing": missing}
    a = plsreport.analyze(table, preprocess="msc", **options)
    for fold in np.split(np.arange(12), 3):
        filled = np.where(np.isnan(x), np.nanmean(np.delete(x, fold, axis=0), axis=0), x)
        reference = np.delete(filled, fold, axis=0).mean(axis=0)
        corrected = plain_msc(filled, reference)
        model = calc.fit(np.delete(corrected, fold, axis=0), np.delete(y, fold), 2, "center")
        assert gap(a["Predictions"]["cv_predicted"][fold], model.predict(corrected[fold])[:, 0]) < 1e-11
        assert any(np.allclose(each, reference, rtol=1e-12, atol=0) for each in seen)


def test_row_wise_steps_are_done_once(monkeypatch):
    rows = []
    monkeypatch.setattr(pretreatment, "snv", lambda x, snv=pretreatment.snv: rows.append(len(x)) or snv(x))
    plsreport.analyze(make_spectra(), y="octane", preprocess="snv", permutations=19, bootstrap=20)
    assert sum(rows) == 40 + 12  # and the spectra that are drawn


def test_predict_verify_and_the_script_replay_it_all(tmp_path):
    table = make_spectra().assign(**{f"{nm} nm": 0.5 for nm in range(900, 990, 10)})
    table.iloc[3, 20] = np.nan
    options = {"preprocess": "savgol:5:2:1,msc", "missing": "median", "test_size": 0.25, "split": "kennard-stone"}
    a = plsreport.analyze(table, y="octane", permutations=19, bootstrap=20, **options)
    folder = a.save(tmp_path / "out", format="md", **FAST)
    assert plsreport.verify(folder)
    result = python(only(folder, "repro_pls_*.py"))
    assert result.returncode == 0, result.stdout + result.stderr
    table.iloc[0, 1:] = 1.0
    predicted = plsreport.load(folder).predict(table[table.columns[::-1]])
    assert gap(predicted["predicted"][1:], a["Predictions"]["predicted"][1:]) < 1e-10
    assert np.isnan(predicted["predicted"][0]) and "flat" in predicted["reason"][0]


def test_a_column_that_pretreatment_leaves_constant_is_dropped_after_it():
    table = make_spectra().assign(**{f"{nm} nm": 0.5 for nm in range(900, 990, 10)})
    a = plsreport.analyze(table, y="octane", preprocess="savgol:5:2:1", permutations=0)
    assert parameters(a)["n_constant"] == 7
    assert gap(a.predict(table)["predicted"], a["Predictions"]["predicted"]) < 1e-10


def plain_kennard_stone(points, count):
    distances = cdist(points, points)
    chosen = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(chosen) < count:
        nearest = distances[chosen].min(axis=0)
        nearest[chosen] = -1
        chosen.append(nearest.argmax())
    return chosen


@pytest.mark.parametrize(("n", "p"), [(9, 1), (40, 60), (700, 3)])
def test_kennard_stone_equals_the_plain_algorithm(n, p):
    x = np.random.default_rng(n).normal(size=(n, p))
    expected = np.setdiff1d(np.arange(n), plain_kennard_stone(x, n - n // 3))
    assert kennard_stone_test_rows(x, np.arange(n), n // 3).tolist() == expected.tolist()


def test_kennard_stone_keeps_groups_whole():
    table = make_spectra(n=36).assign(g=np.arange(36) % 12)
    a = plsreport.analyze(table, group="g", test_size=0.25, split="kennard-stone", **QUICK)
    chosen = plain_kennard_stone(spectra_of(table.groupby("g").mean()), 9)
    assert ((a["Predictions"]["set"] == "train") == table["g"].isin(chosen)).all()


def test_kennard_stone_holds_no_matrix_of_all_distances():
    x = np.random.default_rng(0).normal(size=(6000, 8))
    tracemalloc.start()
    assert len(kennard_stone_test_rows(x, np.arange(6000), 1500)) == 1500
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 * 8 / 5


@pytest.mark.parametrize(
    ("header", "options", "unit", "ranges"),
    [
        (lambda j: f"{10000 - 3.857 * j:.0f} cm-1", {}, "cm-1", 1),
        (lambda j: f"{1e7 / (900 + 20 * j):.2f}", {"axis_unit": "cm-1"}, "cm-1", 1),
        (lambda j: f"{400 + 1.3 * j:.0f}", {}, "number", 1),
        (lambda j: f"{400 + 2 * j + 0.5}".replace(".", ","), {"exclude": "440:441"}, "number", 2),
        (lambda j: f"x_{j + 1:03}", {}, "channel", 1),
        (lambda j: f"{1940 + j}", {"exclude": "1990"}, None, 0),
    ],
)
def test_the_axis_is_read_from_the_headers(header, options, unit, ranges):
    table = make_spectra().set_axis(["octane", *map(header, range(81))], axis=1)
    a = plsreport.analyze(table, **options, **QUICK)
    assert parameters(a).get("spectrum") == unit
    assert len(a.sheets.get("Spectral_Ranges", [])) == ranges
    if unit:
        panel = a.figure("02_loading_plot").axes[0]
        assert panel.xaxis_inverted() == (unit == "cm-1")
        assert gap(pd.Series(panel.lines[0].get_ydata()).dropna(), a["X_Loadings"]["p1"]) == 0


def test_numbered_columns_that_are_not_smooth_are_no_spectrum():
    assert "Spectral_Axis" not in plsreport.analyze(make_table(p=60), y="y1", permutations=0).sheets


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preprocess": "smooth"}, "snv, msc, detrend"),
        ({"preprocess": "savgol:10:2:1"}, "odd number"),
        ({"preprocess": "savgol:5:1:2"}, "at most the order"),
        ({"preprocess": "savgol:7:2:0", "x": "900:1200,1500:1540"}, '"1500 nm" to "1540 nm" has 5'),
        ({"preprocess": "snv", "x": "*nm,temperature"}, "not part of it.*temperature"),
        ({"preprocess": "snv"}, "sample 3 is flat"),
        ({"split": "kennard-stone"}, "--test-size"),
    ],
)
def test_what_cannot_be_pretreated_is_named(options, message):
    table = make_spectra().assign(temperature=np.arange(40) % 7 + 20.5)
    table.iloc[2, 1:-1] = 0.0
    with pytest.raises(plsreport.InputError, match=message):
        plsreport.analyze(table, **options, **QUICK)


def test_the_calibration_table_and_the_selectivity_ratio():
    table = make_spectra()
    a = plsreport.analyze(table, test_size=0.3, components=3, **QUICK)
    rows, found = a["Predictions"], a["Calibration"].set_index("set")
    for name, (subset, column) in {"test": ("test", "predicted"), "cv": ("train", "cv_predicted")}.items():
        y, predicted = rows[rows["set"] == subset][["observed", column]].to_numpy().T
        sep, rmse = np.std(predicted - y, ddof=1), np.sqrt(np.mean((predicted - y) ** 2))
        quartiles = pd.Series(y).quantile([0.25, 0.75]).diff().iloc[1]
        expected = [sep, np.polyfit(y, predicted, 1)[0], y.std(ddof=1) / sep, quartiles / rmse, y.min(), y.mean()]
        assert np.allclose(found.loc[name, ["sep", "slope", "rpd", "rpiq", "min", "mean"]].astype(float), expected)
    x = spectra_of(table)[rows["set"] == "train"]
    x -= x.mean(axis=0)
    target = x @ a["Coefficients"]["coefficient"][1:].to_numpy()
    along = np.outer(target, target @ x / (target @ target))
    ratios = a["VIP"].set_index("variable")["selectivity_ratio"][table.columns[1:]]
    assert np.allclose(ratios, (along**2).sum(axis=0) / ((x - along) ** 2).sum(axis=0))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "options", [{"preprocess": "snv,detrend,savgol:5:2:0,savgol:5:2:2,msc", "test_size": 0.2}, {"y": "octane,other"}]
)
def test_the_report_names_bands(lang, options):
    table = make_spectra().assign(other=lambda t: t["1200 nm"] + t["octane"] ** 0.5)
    a = plsreport.analyze(table, **(QUICK | options))
    text = without_claim_marks(
        compose(a.sheets, Spec(lang=lang), {"workbook": "w", "script": "s", "versions": {"plsreport": "1"}}).marked
    )
    band, vip = a["Bands"].iloc[0], a["VIP"].set_index("variable")["vip"]
    assert (band["variable"], band["vip"]) == (vip.index[0], vip.iloc[0]) and band["n"] > 1
    assert min(vip[band["first"]], vip[band["last"]]) > 1
    assert text.count(f"{band['start']:.0f}{' to ' if lang == 'en' else '～'}{band['end']:.0f} nm") >= 3
    for kind in ("table", "figure"):
        numbers = [name.partition("-")[2] for name in ANCHOR.findall(text) if name.startswith(kind) and "A" not in name]
        assert numbers == [str(number + 1) for number in range(len(numbers))]


def test_a_channel_with_no_value_is_not_filled_and_pretreated():
    with pytest.raises(plsreport.InputError, match='"1000 nm" has no value'):
        plsreport.analyze(
            make_spectra().assign(**{"1000 nm": np.nan}), x="*nm", preprocess="snv", missing="mean", **QUICK
        )
