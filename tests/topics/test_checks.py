"""Each check finds its fault, and sound analyses raise few warnings."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats
from support import FAST, cli, make_table, only

import plsreport
from plsreport.calc.statistics import diagnostics
from plsreport.calc.statistics.correlation import correlations
from plsreport.report.document import compose
from plsreport.report.marks import without_claim_marks
from plsreport.spec import Spec
from plsreport.wording.words import Words


def checks(table, **options):
    return plsreport.analyze(table, y="y1", **{"permutations": 0, **options})["Checks"].set_index("check")


def sound(n=80, seed=1):
    return make_table(n=n, seed=seed, noise=1.0)


def with_error(make):
    """A response that is linear in x1 and x2 but for `make(signal, noise)`."""
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, (120, 2))
    signal = x.sum(axis=1)
    return pd.DataFrame({"y1": 5 * signal + make(signal, random.normal(size=120)), "x1": x[:, 0], "x2": x[:, 1]})


def split(table, test):
    return table.assign(part=np.where(test, "b", "a"))


def changed(table, rows, columns, change):
    table.loc[rows, columns] = change(table.loc[rows, columns])
    return table


GIVEN = {"test_rows": "part=b"}
LAST = np.arange(80) >= 60
FAULTS = {
    "duplicate_rows": (sound().iloc[[*range(80), 5]].reset_index(drop=True), {}),
    "duplicates_across_split": (split(sound().iloc[[*range(79), 5]].reset_index(drop=True), LAST), GIVEN),
    "replicates": (sound().set_axis([f"S{i // 2:02}_{i % 2 + 1}" for i in range(80)]), {}),
    "groups_across_split": (split(sound().assign(farm=np.arange(80) // 8), LAST), {"group": "farm", **GIVEN}),
    "rows_lost": (changed(sound(), slice(0, 9), "x1", lambda _: np.nan), {}),
    "high_correlation": (sound().assign(z=lambda t: t["y1"] + 0.1 * np.sin(np.arange(80))), {}),
    "label_as_predictor": (sound().assign(sample_id=np.arange(80) + 100), {"x": "*,sample_id"}),
    "few_values": (sound().assign(y1=lambda t: (t["y1"] > 50) * 1), {}),
    "test_range": (split(sound().sort_values("y1", ignore_index=True), LAST), GIVEN),
    "test_predictor_range": (split(changed(sound(), LAST, "x2", lambda x: x + 500), LAST), GIVEN),
    "few_samples": (sound(14), {"components": 4}),
    "component_limit": (sound(), {"max_components": 1}),
    "overfitting": (make_table(n=30, p=200, noise=6), {"components": 5}),
    "influential_rows": (changed(sound(), 7, "y1", lambda y: y + 40), {}),
    "residual_skew": (with_error(lambda _, noise: np.exp(0.8 * noise)), {}),
    "residual_curvature": (with_error(lambda signal, noise: 6 * signal**2 + noise), {}),
    "residual_spread": (with_error(lambda signal, noise: signal**2 * noise), {}),
    "residual_order": (with_error(lambda _, noise: np.cumsum(noise) / 3), {}),
}


@pytest.mark.parametrize("check", FAULTS)
def test_a_fault_is_warned_of_in_the_sheet_and_in_both_reports(check):
    table, options = FAULTS[check]
    a = plsreport.analyze(table, y="y1", permutations=0, **options)
    row = a["Checks"].set_index("check").loc[check]
    assert row["status"] == "warning"
    assert ("Warning", row["detail"]) in a.remarks()
    for lang, heading in (("en", "## Limitations"), ("zh", "## 局限性")):
        sheets, about = (
            a.sheets.worded(Words(lang)),
            {"workbook": "w", "script": "s", "versions": a.record.provenance.versions},
        )
        limitations = without_claim_marks(compose(sheets, Spec(lang=lang), about).marked).split(heading)[1]
        detail = sheets["Checks"].set_index("check").loc[check, "detail"]
        assert detail[:5].replace(" ", "") in limitations.replace(" ", "")
        assert "--" not in limitations.split("\n## ")[0]


def test_sound_analyses_seldom_warn():
    warned = 0
    for seed in range(40):
        options = {"test_size": 0.25} if seed % 2 else {}
        found = checks(sound(seed=seed), **options).drop("high_correlation")
        warned += (found["status"] == "warning").any()
    assert warned <= 2


@pytest.mark.parametrize(
    ("labels", "status"),
    [
        ([f"S{i:02}" for i in range(80)], "ok"),
        ([f"S-{i}" for i in range(80)], "ok"),
        ([f"{'AB'[i % 2]}-{i // 2}" for i in range(80)], "ok"),
        ([f"{2000 + i // 4}-{i % 4 + 1}" for i in range(80)], "ok"),
        ([f"{'ABCDEFGH'[i // 10]}{i % 10}" for i in range(80)], "ok"),
        ([f"s{i // 4}{'abcd'[i % 4]}" for i in range(80)], "warning"),
        ([f"oat {i // 2} rep{i % 2}" for i in range(80)], "warning"),
        ([f"s{i // 2}" for i in range(80)], "warning"),
    ],
)
def test_which_labels_look_like_replicates(labels, status):
    assert checks(sound().set_axis(labels)).loc["replicates", "status"] == status


def test_scans_without_labels_show_as_runs_of_one_response():
    table = sound().assign(y1=lambda t: np.repeat(t["y1"][::2], 2).to_numpy())
    assert checks(table).loc["replicates", "status"] == "warning"
    assert "replicates" not in checks(table.assign(g=np.arange(80) // 2), group="g").index


def test_ordinary_oddities_do_not_warn():
    survey = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (200, 4)), columns=["y1", "x1", "x2", "x3"])
    assert checks(survey).loc[["duplicate_rows", "few_values"], "status"].tolist() == ["note", "note"]
    by_response = make_table(n=200, noise=4).sort_values("y1", ignore_index=True)
    assert checks(by_response).loc["residual_order", "status"] == "ok"
    exact = sound().assign(y1=lambda t: t["x1"] - t["x2"])
    assert "residual_skew" not in checks(exact, components=6).index


def test_the_measures_agree_with_independent_ones():
    random = np.random.default_rng(0)
    scores = np.linalg.qr(np.column_stack([np.ones(25), random.normal(size=(25, 2))]))[0][:, 1:]
    design, y = np.column_stack([np.ones(25), scores]), random.exponential(size=25) + scores @ [9, 2]

    def fit(rows):
        return design @ np.linalg.lstsq(design[rows], y[rows])[0]

    fitted = fit(np.arange(25))
    residuals = y - fitted
    by_deletion = [np.sum((fitted - fit(np.delete(np.arange(25), i))) ** 2) for i in range(25)]
    cook = diagnostics.influence(residuals[:, None], 24 * (scores**2).sum(axis=1), 2)[0]
    assert cook == pytest.approx(np.array(by_deletion) / (3 * residuals @ residuals / 22))
    assert diagnostics.skewness(residuals).size == pytest.approx(stats.skew(residuals))
    assert diagnostics.fanning(residuals, fitted) == pytest.approx(tuple(stats.spearmanr(abs(residuals), fitted)))
    left = np.linalg.lstsq(np.column_stack([design, fitted**2]), y)[1][0]
    reset = stats.f.sf((residuals @ residuals - left) / (left / 21), 1, 21)
    assert diagnostics.curvature(residuals, fitted, scores).p_value == pytest.approx(reset)

    gappy = make_table(q=2).mask(random.uniform(size=(30, 8)) < 0.1) + 1e6
    r = correlations(gappy.iloc[:, 2:].to_numpy(), gappy.iloc[:, :2].to_numpy())
    assert r == pytest.approx(gappy.corr().iloc[2:, :2].to_numpy(), abs=1e-8)


def test_warnings_go_to_stderr_and_verify_covers_them(tmp_path):
    FAULTS["duplicate_rows"][0].to_csv(tmp_path / "t.csv", index=False)
    done = cli("run", "t.csv", "--y", "y1", "--out", "out", "--dpi", FAST["dpi"], cwd=tmp_path)
    assert (
        "Warning: The data hold 1 sample that repeats an earlier one in all predictors and responses (labelled 6, 81)."
        in done.stderr
    )
    assert "1 warning" in done.stdout
    assert plsreport.verify(tmp_path / "out")
    book = openpyxl.load_workbook(path := only(tmp_path / "out", "*.xlsx"))
    book["Checks"]["B2"] = "ok"
    book.save(path)
    assert "Checks!B2" in plsreport.verify(tmp_path / "out").text


def test_a_lab_value_beside_a_short_spectrum_is_noted():
    table = make_table(n=40, p=21).set_axis(["y1", "water", *range(400, 500, 5)], axis=1)
    assert checks(table).loc["beside_spectrum", ["status", "variable"]].tolist() == ["note", "water"]
    assert checks(table, exclude="water").loc["beside_spectrum", "status"] == "ok"
