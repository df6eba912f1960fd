"""Formula_Check, recalculated by LibreOffice."""

import re
import subprocess

import openpyxl
import pandas as pd
import pytest
from support import HOSTILE, make_table, program

import plsreport
from plsreport.bundle.files.workbook import write_workbook
from plsreport.bundle.record import now
from plsreport.sheets import grid
from plsreport.sheets.collection import Sheets
from plsreport.sheets.formula_check import LIVE_COLUMNS, formula_check
from plsreport.topics.catalogue import CATALOGUE
from plsreport.wording.words import Words

WORDS = Words("en")
NAMES = [*HOSTILE, "x*", "x?"]


def changed(sheets, name, column, row, by):
    frame = sheets[name].copy()
    frame.loc[row, column] += by
    return Sheets({**sheets, name: frame}, CATALOGUE)


def with_parameters(sheets, **values):
    stated = sheets.parameters | values
    return Sheets(
        {**sheets, "Parameters": pd.DataFrame({"parameter": list(stated), "value": list(stated.values())})}, CATALOGUE
    )


def check_of(sheets):
    return formula_check(sheets, sheets.parameters, CATALOGUE.formulas, WORDS)


@pytest.fixture(scope="module", autouse=True)
def short_sheets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grid, "MOST_CELLS_IN_SHEET", 40_000)
        yield


@pytest.fixture(scope="module")
def cases():
    def sheets(table, **options):
        return plsreport.analyze(table, **{"y": "y1"} | options).sheets

    plain = sheets(make_table(), components=3)
    gaps = make_table(n=40, q=2).assign(flat=1.0)
    gaps.loc[1, "x2"] = gaps.loc[2, "y1"] = None
    named = make_table(p=len(NAMES)).set_axis(["=y*", *NAMES], axis=1).assign(id=[f"=A{i}" for i in range(30)])
    return {
        "plain": plain,
        "gaps": sheets(gaps, y=["y1", "y2"], missing="median", scale="center", test_size=0.25, components=2),
        "dropped": sheets(gaps, y=["y1", "y2"], scale="pareto", components=1),
        "wide": sheets(make_table(p=80)),
        "named": sheets(named, y="=y*", id="id"),
        "long": sheets(make_table(n=3000, p=3, q=2), y=["y1", "y2"], components=2, folds=2),
        "stored": changed(plain, "VIP", "vip", 1, 1e-5),
        "predicted": changed(plain, "Predictions", "predicted", 0, 0.5),
        "small": changed(sheets(make_table() * 1e-9), "Evaluation", "rmse", 0, 1e-12),
    }


@pytest.fixture(scope="module")
def folder(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbooks")
    for name, sheets in cases.items():
        write_workbook(sheets.worded(WORDS), WORDS, folder / f"{name}.xlsx", now())
    return folder


@pytest.fixture(scope="module")
def recalculated(folder):
    command = [program("soffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", folder / "out", *folder.glob("*.xlsx")]
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    return {
        path.stem: pd.read_excel(path, "Formula_Check", engine="openpyxl").dropna(subset="quantity")
        for path in (folder / "out").glob("*.xlsx")
    }


@pytest.mark.parametrize(
    ("case", "route"),
    [
        ("plain", "from_raw"),
        ("named", "from_raw"),
        ("gaps", "from_filled"),
        ("dropped", "scores_dropped"),
        ("wide", "scores_wide"),
    ],
)
def test_every_formula_gives_the_stored_value(cases, recalculated, case, route):
    rows = recalculated[case]
    assert set(rows["result"]) == {"ok"}
    assert set(rows["quantity"]) == {"r2", "r2_adj", "rmse", "mae", "cum_var_x", "cum_var_y", "vip", "predicted"}
    assert WORDS(f"formula_check.{route}") in set(rows["note"])
    for quantity in ("r2", "rmse", "mae"):
        recomputed = rows["recomputed"][rows["quantity"] == quantity]
        assert recomputed.tolist() == pytest.approx(cases[case]["Evaluation"][quantity].tolist(), rel=1e-10)


def test_what_a_cut_sheet_hides_is_marked(recalculated):
    rows = recalculated["long"]
    hidden = rows["quantity"].isin(["r2", "r2_adj", "rmse", "mae"]) | (rows["response"] == "y2")
    assert set(rows["result"][hidden]) == {"not checked"}
    assert set(rows["note"][hidden]) == {WORDS("formula_check.cut_short")}
    assert rows["result"][~hidden].tolist() == ["ok"] * (4 + 3 + 5)


@pytest.mark.parametrize(
    ("case", "quantities"),
    [("stored", ["vip"]), ("small", ["rmse"]), ("predicted", ["r2", "r2_adj", "rmse", "mae", "predicted"])],
)
def test_a_changed_number_differs(recalculated, case, quantities):
    rows = recalculated[case]
    assert rows["quantity"][rows["result"] != "ok"].tolist() == quantities
    assert set(rows["result"]) == {"ok", "differs"}


def test_only_the_live_columns_hold_formulas_and_those_hold_no_name(folder):
    book = openpyxl.load_workbook(folder / "named.xlsx")
    live = [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert book.sheetnames[-1] == "Formula_Check"
    assert {(cell.parent.title, cell.parent.cell(1, cell.column).value) for cell in live} == {
        ("Formula_Check", name) for name in LIVE_COLUMNS
    }
    texts = {text for cell in live for text in re.findall(r"[A-Za-z_]{2,}", cell.value)} - set(book.sheetnames)
    functions = {"SUM", "SUMIF", "SUMPRODUCT", "COUNTIF", "MMULT", "SQRT", "ABS", "IF", "IFERROR"}
    assert texts == functions | {"train", "ok", "differs"}


def test_the_sheet_is_made_afresh_from_loaded_sheets(cases):
    plain = cases["plain"]
    floats = {name: float(value) for name, value in plain.parameters.items() if isinstance(value, int)}
    loaded = Sheets(
        {**with_parameters(plain, **floats), "Formula_Check": pd.DataFrame({"stored": ["=1+1"]})}, CATALOGUE
    )
    pd.testing.assert_frame_equal(loaded.worded(WORDS)["Formula_Check"], plain["Formula_Check"])


def test_repeats_and_preprocessing_are_marked(cases):
    rows = check_of(with_parameters(cases["plain"], repeats=3, preprocess="snv"))
    assert set(rows["item"][rows["result"] == "not checked"]) == {"cv"}
    assert set(rows["note"][rows["quantity"] == "predicted"]) == {WORDS("formula_check.scores_preprocessed")}


def test_the_sheet_stays_small():
    responses = [f"y{k + 1}" for k in range(12)]
    rows = plsreport.analyze(make_table(n=60, p=38, q=12), y=responses, components=25, cv="none")["Formula_Check"]
    assert len(rows) == 10 * (4 + 5) + 2 * 20 + 10 + 4
    assert rows["recomputed"].str.len().max() < 2000
    assert "The first 10 of 12 responses are listed." in set(rows["note"])
