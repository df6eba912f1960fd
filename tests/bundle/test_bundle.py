"""The bundle's files, the workbook and the repro script."""

import getpass
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from support import FAST, HOSTILE, make_table, only, python, run_script

import plsreport
from plsreport.bundle.files.checksums import files_under, parse_checksums, sha256_of
from plsreport.sheets import grid

FIRST_SHEETS = """Parameters Raw_Preview Processed_Preview Preprocess_Info X_Scores X_Loadings Coefficients VIP
Evaluation Explained_Variance Predictions Charts_Index Formula_Map Scaling X_Weights Y_Loadings Y_Scores Convergence
Cross_Validation"""


def test_every_file_is_listed_with_its_hash(bundle):
    listed = parse_checksums((bundle / "SHA256SUMS").read_text(encoding="utf-8"))
    assert listed == {name: sha256_of(bundle / name) for name in files_under(bundle) if name != "SHA256SUMS"}
    assert {"report.md", "report.html", "claims.json", "analysis.toml", "repro_inputs/data.csv"} < set(listed)
    assert json.loads((bundle / "manifest.json").read_text(encoding="utf-8"))["format_version"] == 2


def test_the_workbook(bundle):
    book = openpyxl.load_workbook(only(bundle, "PLS_results_*.xlsx"))
    assert book.sheetnames[:19] == FIRST_SHEETS.split()
    assert all(sheet.freeze_panes for sheet in book)
    formula_map = list(book["Formula_Map"].iter_rows(min_row=2))
    assert {row[0].value for row in formula_map} == set(book.sheetnames)
    assert set(range(1, 23)) <= {row[1].value for row in formula_map}
    assert all(row[0].hyperlink.location == f"'{row[0].value}'!A1" for row in formula_map)
    assert book["VIP"]["C2"].number_format == "0.0000"
    assert {row[1].value for row in book["Charts_Index"].iter_rows(min_row=2)} == {
        path.name for path in bundle.glob("*.png")
    }


def test_pandas_reads_back_the_sheets_and_hostile_text(tmp_path):
    table = make_table(n=len(HOSTILE) + 2, p=len(HOSTILE)).set_axis(["y1", *HOSTILE], axis=1)
    a = plsreport.analyze(table.assign(label=[*HOSTILE, "#N/A x", "007"]), y="y1", id="label")
    folder = a.save(tmp_path / "out", **FAST)
    stored = pd.read_excel(only(folder, "*.xlsx"), engine="openpyxl", sheet_name=None)
    for name in ("X_Scores", "Coefficients", "VIP", "Raw_Preview"):
        pd.testing.assert_frame_equal(stored[name], a[name], check_dtype=False, rtol=1e-15)
    assert run_script(folder, cwd=tmp_path).returncode == 0
    repeated = openpyxl.load_workbook(folder / "repro_output" / "repro_results.xlsx")
    assert (repeated["X_Scores"]["A2"].value, repeated["X_Scores"]["A2"].data_type) == ("=1+1", "s")


def test_inputs_lose_no_digit_and_hold_no_other_column(table, tmp_path):
    table.assign(name="Zebedee", income=987654321.25).to_csv(tmp_path / "my data.csv", index=False)
    folder = plsreport.analyze(tmp_path / "my data.csv", y="y1", exclude="income").save(tmp_path / "out", **FAST)
    lines = (folder / "repro_inputs" / "my_data.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [[float(cell) for cell in line.split(",")] for line in lines] == table.to_numpy().tolist()
    with zipfile.ZipFile(only(folder, "*.xlsx")) as book:
        contents = [book.read(name) for name in book.namelist()] + [
            (folder / name).read_bytes() for name in files_under(folder)
        ]
    for secret in ("Zebedee", "987654321", str(tmp_path), f"/{getpass.getuser()}/"):
        assert not any(secret.encode() in content for content in contents)


def test_keep_original_archives_the_file(table, tmp_path):
    table.to_excel(tmp_path / "t.xlsx", index=False)
    folder = plsreport.analyze(tmp_path / "t.xlsx", y="y1").save(tmp_path / "out", keep_original=True, **FAST)
    assert (folder / "original" / "t.xlsx").read_bytes() == (tmp_path / "t.xlsx").read_bytes()


def test_a_long_sheet_goes_whole_to_a_csv_file(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS_IN_SHEET", 5000)
    table = make_table(n=1200, p=3).assign(id=[f"=s{i}" for i in range(1200)])
    folder = plsreport.analyze(table, y="y1", id="id", lang="zh").save(tmp_path / "out", **FAST)
    kept = pd.read_excel(only(folder, "PLS分析结果_*.xlsx"), engine="openpyxl", sheet_name="Predictions")
    whole = pd.read_csv(folder / "tables" / "Predictions.csv")
    assert (len(kept), len(whole), whole["sample"][0]) == (1000, 1200, "'=s0")
    assert "tables/Predictions.csv" in kept.columns[-1]
    assert run_script(folder, cwd=tmp_path).returncode == 0


def test_a_folder_that_is_not_empty_is_refused(table, tmp_path):
    (tmp_path / "thesis.docx").write_text("mine")
    with pytest.raises(plsreport.InputError, match="not empty"):
        plsreport.analyze(table, y="y1").save(tmp_path)
    assert files_under(tmp_path) == ["thesis.docx"]


def test_the_figures_are_drawn_even_if_their_process_dies(table, tmp_path):
    from plsreport.bundle import drawing_process

    with drawing_process.drawing_process_started():
        drawing_process._process.get().kill()
        folder = plsreport.analyze(table, y="y1", cv="none", components=1).save(tmp_path / "out", **FAST)
    assert (folder / "01_score_plot.png").exists()


def test_a_locale_without_chinese_names_the_workbook_in_english(table, tmp_path):
    table.to_csv(tmp_path / "data.csv", index=False)
    code = "import plsreport; plsreport.analyze('data.csv', y='y1', lang='zh', permutations=0).save('out', dpi=50)"
    result = python("-c", code, cwd=tmp_path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert result.returncode == 0, result.stderr
    assert plsreport.verify(tmp_path / "out")
