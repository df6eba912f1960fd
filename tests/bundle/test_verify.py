"""`verify` catches each kind of change, and is safe on a bundle from anyone."""

import json
import re
import shutil
import zipfile
from itertools import chain

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import FAST, HOSTILE, ROOT, cli, make_table, only, python, rehash

import plsreport
from plsreport import limits
from plsreport.bundle.files.checksums import files_under
from plsreport.sheets import grid
from plsreport.topics.catalogue import CATALOGUE

C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0"}


@pytest.fixture
def copy(bundle, tmp_path):
    return shutil.copytree(bundle, tmp_path / "copy")


def rewrite(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8", newline="\n")


def edit_json(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    path.write_text(json.dumps(content), encoding="utf-8")


def scale_cell(folder, sheet, cell, factor):
    book = openpyxl.load_workbook(only(folder, "*.xlsx"))
    book[sheet][cell] = book[sheet][cell].value * factor
    book.save(only(folder, "*.xlsx"))


def failures(folder, forged=True, **options):
    """The places that each failed layer names, after a forger has made SHA256SUMS again."""
    if forged:
        rehash(folder)
    result = plsreport.verify(folder, **options)
    return {layer.name: [each.place for each in layer.findings] for layer in result.layers if not layer.passed}


def a_result(folder, file):
    claims = json.loads((folder / "claims.json").read_text(encoding="utf-8"))[file]
    return next(claim for claim in claims if claim.get("sheet") == "Evaluation" and claim["format"] == ".4s")


def change_line(path, number, old, new):
    lines = path.read_text(encoding="utf-8").split("\n")
    lines[number - 1] = lines[number - 1].replace(old, new, 1)
    path.write_text("\n".join(lines), encoding="utf-8", newline="\n")


def test_a_bundle_passes_also_after_its_script_has_run(copy):
    assert python(only(copy, "repro_pls_*.py")).returncode == 0
    (copy / "my notes.txt").write_text("mine")
    result = cli("verify", copy, "--json")
    found = json.loads(result.stdout)
    assert (result.returncode, found["passed"]) == (0, True)
    assert [layer["name"] for layer in found["layers"] if layer["checked"] > 10] == ["files", "reports", "numbers"]
    assert found["layers"][0]["notes"] == ["Not part of the bundle, and not checked: my notes.txt"]


def test_a_changed_figure_fails_on_its_hash(copy):
    shutil.copyfile(copy / "02_loading_plot.png", copy / "01_score_plot.png")
    result = cli("verify", copy)
    assert result.returncode == 1
    assert "01_score_plot.png: changed" in result.stdout


def test_a_file_cannot_be_dropped_from_the_checksums(copy):
    (copy / "03_biplot.png").unlink()
    assert failures(copy) == {"files": ["03_biplot.png"]}


@pytest.mark.parametrize("change", [0.5, 1e-12])
def test_a_changed_input_value(copy, change):
    data = copy / "repro_inputs" / "data.csv"
    table = pd.read_csv(data)
    table.loc[30, "x4"] += change
    table.to_csv(data, index=False)
    found = failures(copy)
    assert list(found) == ["numbers"]
    assert found["numbers"][0] == "repro_inputs/data.csv"
    assert any("Scaling!" in place or "Predictions!" in place for place in found["numbers"]) == (change > 1e-6)


def test_a_changed_coefficient(copy):
    scale_cell(copy, "Coefficients", "C4", 1.0001)
    assert failures(copy)["numbers"] == [f"{only(copy, '*.xlsx').name}: Coefficients!C4"]


def test_an_added_column_of_numbers(copy):
    book = openpyxl.load_workbook(only(copy, "*.xlsx"))
    column = book["Explained_Variance"].max_column + 1
    book["Explained_Variance"].cell(1, column, "better")
    book["Explained_Variance"].cell(2, column, 0.99)
    book.save(only(copy, "*.xlsx"))
    assert failures(copy) == {"numbers": [f"{only(copy, '*.xlsx').name}: Explained_Variance"]}


def test_every_numeric_sheet_is_compared(bundle, copy):
    a = plsreport.load(bundle)
    book = openpyxl.load_workbook(only(copy, "*.xlsx"))
    changed = set()
    for sheet in (book[name] for name in a if name not in ("Charts_Index", "Formula_Map", "Formula_Check")):
        cell = next(cell for row in sheet.iter_rows(min_row=2) for cell in row if isinstance(cell.value, int | float))
        cell.value += 1
        changed.add(f"{sheet.title}!{cell.coordinate}")
    book.save(only(copy, "*.xlsx"))
    assert {place.split(": ")[1] for place in failures(copy)["numbers"]} == changed


@pytest.mark.parametrize("file", ["report.md", "report.html"])
@pytest.mark.parametrize("edit", ["9{}", "−{}", "{} (or 0.99)", "small"])
def test_a_changed_added_or_removed_number(copy, file, edit):
    claim = a_result(copy, file)
    change_line(copy / file, claim["line"], claim["text"], edit.format(claim["text"]))
    assert failures(copy) == {"reports": [f"{file}:{claim['line']}"]}


def test_changing_the_claim_too_does_not_help(copy):
    claim = a_result(copy, "report.md")
    change_line(copy / "report.md", claim["line"], claim["text"], "0.0001")
    rewrite(copy / "claims.json", f'"text": "{claim["text"]}"', '"text": "0.0001"')
    assert failures(copy) == {"reports": [f"report.md:{claim['line']}"]}


def test_swapped_numbers(copy):
    text = (copy / "report.md").read_text(encoding="utf-8")
    rmse, mae = re.search(r"RMSE ([\d.]+), MAE ([\d.]+)", text).groups()
    rewrite(copy / "report.md", f"RMSE {rmse}, MAE {mae}", f"RMSE {mae}, MAE {rmse}")
    assert len(failures(copy)["reports"]) == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows["test"].pop(),
        lambda rows: rows["test"].append(rows["train"][0]),
        lambda rows: rows["folds"].pop(),
        lambda rows: rows["folds"].append([10**6]),
    ],
)
def test_row_lists_that_drop_or_leak_a_row(copy, change):
    edit_json(copy / "repro_inputs" / "rows.json", change)
    assert failures(copy) == {"numbers": ["repro_inputs/rows.json"]}


def test_long_sheets_are_checked_in_both_places(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS_IN_SHEET", 5000)
    table = make_table(n=1200, p=3).assign(id=[f"=s{i}" for i in range(1200)])
    folder = plsreport.analyze(table, y="y1", id="id").save(tmp_path / "out", **FAST)
    assert plsreport.verify(folder)
    assert len(plsreport.load(folder)["Predictions"]) == 1200
    rewrite(folder / "tables" / "Predictions.csv", '"\'=s1150","train",', '"\'=s1150","train",1')
    scale_cell(folder, "Predictions", "E9", 2)
    assert [place.split("/")[-1].split(": ")[1] for place in failures(folder)["numbers"]] == [
        "Predictions!D1152",
        "Predictions!E9",
    ]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_hostile_names_gaps_and_new_rows_verify(tmp_path, lang):
    names = [*HOSTILE, "_x0041_", "1.5", "温度"]
    table = make_table(n=20, p=len(names)).set_axis(["y1", *names], axis=1)
    table = table.assign(label=[*HOSTILE, "", "NA", "007", " padded ", *"abcdefg"], flat=1.0, note="text")
    table.iloc[2, 0] = table.iloc[4, 2] = None
    folder = plsreport.analyze(table, y="y1", id="label", lang=lang).save(tmp_path / "out", **FAST)
    result = plsreport.verify(folder)
    assert result, result
    assert ("核验通过" in str(result)) == (lang == "zh")


def test_only_run_script_runs_the_bundles_code(copy, tmp_path):
    before = files_under(copy)
    assert plsreport.verify(copy, run_script=True)
    assert files_under(copy) == before
    trace = tmp_path / "ran"
    only(copy, "repro_pls_*.py").write_text(f"open({str(trace)!r}, 'w'); raise SystemExit(1)")
    (copy / "mine" / "en").mkdir(parents=True)
    (copy / "mine" / "en" / "summary.md.j2").write_text("FROM THE BUNDLE")
    rewrite(copy / "analysis.toml", "lang =", f"templates = {str(copy / 'mine')!r}\nout = {str(trace)!r}\nlang =")
    assert failures(copy) == {}
    rendered = plsreport.load(copy).save(tmp_path / "again")
    assert "FROM THE BUNDLE" not in (rendered / "report.md").read_text(encoding="utf-8")
    assert not trace.exists()
    assert list(failures(copy, run_script=True)) == ["script"]
    assert trace.exists()


@pytest.mark.parametrize("way", ["parent", "absolute", "link", "linked folder"])
def test_nothing_outside_the_bundle_is_read(copy, tmp_path, way):
    """The file outside is a true copy, so reading it would pass."""
    outside = shutil.copytree(copy / "repro_inputs", tmp_path / "outside")
    if way == "link":
        (copy / "repro_inputs" / "data.csv").unlink()
        (copy / "repro_inputs" / "data.csv").symlink_to(outside / "data.csv")
    elif way == "linked folder":
        shutil.rmtree(copy / "repro_inputs")
        (copy / "repro_inputs").symlink_to(outside)
    else:
        name = "../outside/data.csv" if way == "parent" else str(outside / "data.csv")
        edit_json(copy / "manifest.json", lambda manifest: manifest["files"].update(data=name))
    assert list(failures(copy, forged=False)) == ["files", "numbers"]
    with pytest.raises(plsreport.InputError, match="lacks its file"):
        plsreport.load(copy).save(tmp_path / "again")


@pytest.mark.parametrize("entry", ["../evil.txt", "/evil.txt", "copy/REPORT.md", "C:\\evil.txt"])
def test_an_unsafe_zip_is_refused(copy, tmp_path, entry):
    path = shutil.make_archive(tmp_path / "mailed", "zip", tmp_path, "copy")
    assert plsreport.verify(path)
    with zipfile.ZipFile(path, "a") as zipped:
        zipped.writestr(entry, "x")
    with pytest.raises(plsreport.InputError, match="not safe to unpack"):
        plsreport.verify(path)


def test_a_zip_that_expands_too_far_is_refused(bundle, tmp_path, monkeypatch):
    path = plsreport.pack(bundle, tmp_path / "b.zip")
    monkeypatch.setattr(limits, "MOST_EXPANDED_BYTES", 1000)
    with pytest.raises(plsreport.InputError, match="expands to"):
        plsreport.verify(path)


def test_a_newer_format_is_refused(copy):
    edit_json(copy / "manifest.json", lambda manifest: manifest.update(format_version=99, files=None))
    result = cli("verify", copy)
    assert result.returncode == 2
    assert "format 99" in result.stderr


@pytest.mark.parametrize(
    "name", ["*.xlsx", "claims.json", "analysis.toml", "repro_inputs/*.csv", "repro_inputs/*.json"]
)
def test_a_garbled_file_is_named(copy, name):
    only(copy, name).write_bytes(b"\xff\x00[garbage")
    assert only(copy, name).relative_to(copy).as_posix() in chain(*failures(copy).values())


def test_what_is_no_bundle(tmp_path):
    (tmp_path / "data.csv").write_text("a,b")
    for path in (tmp_path, tmp_path / "data.csv", tmp_path / "absent"):
        with pytest.raises(plsreport.InputError, match="manifest"):
            plsreport.verify(path)


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    """Made in the C locale, where Python's own encoding for file names is ASCII."""
    folder = tmp_path_factory.mktemp("chinese")
    make_table(n=15, p=3).rename(columns={"y1": "产量"}).to_csv(folder / "数据.csv", index=False)
    options = ["--y", "产量", "--lang", "zh", "--permutations", 0, "--dpi", 50, "--out", "结果"]
    result = cli("run", "数据.csv", *options, cwd=folder, env=C_LOCALE)
    assert result.returncode == 0, result.stderr
    return folder / "结果"


def test_a_chinese_bundle_verifies_in_the_c_locale(chinese):
    assert cli("verify", chinese, env=C_LOCALE).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_zip_that_does_not_mark_the_encoding_of_its_names(chinese, tmp_path, encoding):
    path, stand_ins = tmp_path / "by hand.zip", {}
    with zipfile.ZipFile(path, "w") as zipped:
        for number, name in enumerate(files_under(chinese)):
            stored = f"结果/{name}".encode(encoding)
            stand_in = f"{number}@".rjust(len(stored), "@")  # zipfile marks every name that is not ASCII
            stand_ins[stand_in.encode()] = stored
            zipped.write(chinese / name, stand_in)
    content = path.read_bytes()
    for stand_in, stored in stand_ins.items():
        content = content.replace(stand_in, stored)
    path.write_bytes(content)
    result = plsreport.verify(path)
    assert result, result
    assert not result.layers[0].notes


@pytest.mark.parametrize("names", [["parameter", "n"], ["parameter", "value"]])
def test_columns_named_as_those_of_the_sheets(tmp_path, names):
    table = (make_table(n=15, p=1) * [1, 1e20]).set_axis(names, axis=1)
    result = plsreport.verify(plsreport.analyze(table, y=names[0], permutations=0).save(tmp_path / "out", **FAST))
    assert result, result


@pytest.mark.parametrize("ids", [[*map(str, range(1199)), "unknown"], range(1200)])
def test_long_sheets_whose_samples_look_like_numbers(tmp_path, monkeypatch, ids):
    monkeypatch.setattr(grid, "MOST_CELLS_IN_SHEET", 500)
    monkeypatch.setattr(grid, "ROWS_KEPT", 100)
    table = make_table(n=1200, p=3).assign(id=ids)
    table.loc[1000:, "y1"] = None
    result = plsreport.verify(plsreport.analyze(table, y="y1", id="id", permutations=0).save(tmp_path / "out", **FAST))
    assert result, result


def test_large_values_do_not_hide_a_change_to_small_ones(tmp_path):
    table = make_table(n=20, p=3) * [1, 1e9, 1e-9, 1]
    table.loc[2, ["x1", "x2"]] = None
    a = plsreport.analyze(table, y="y1", scale="center", missing="mean", permutations=0)
    folder = a.save(tmp_path / "out", **FAST)
    assert plsreport.verify(folder)
    cells = {
        "Parameters": f"B{list(a['Parameters']['parameter']).index('tolerance') + 2}",
        "Preprocess_Info": f"F{list(a['Preprocess_Info']['column']).index('x2') + 2}",
        "Scaling": "E2",
    }
    for sheet, cell in cells.items():
        scale_cell(folder, sheet, cell, 2)
    assert {place.split(": ")[1] for place in failures(folder)["numbers"]} == {"!".join(at) for at in cells.items()}


def test_nearly_collinear_predictors_verify_with_another_blas_kernel(tmp_path):
    random, place = np.random.default_rng(0), np.linspace(0, 1, 80)
    amounts, bands = random.normal(size=(60, 25)), np.exp(-((place - np.linspace(0, 1, 25)[:, None]) ** 2) / 0.05)
    table = pd.DataFrame(amounts @ bands + 1e-7 * random.normal(size=(60, 80))).add_prefix("x")
    table = table.assign(y1=amounts[:, 3] + 0.01 * random.normal(size=60), y2=amounts[:, 9])
    folder = plsreport.analyze(table, y=["y1", "y2"], components=20, permutations=0).save(tmp_path / "out", **FAST)
    result = cli("verify", folder, env={"OPENBLAS_CORETYPE": "Prescott"})
    assert result.returncode == 0, result.stdout


def test_a_failure_of_a_later_release_says_so(copy):
    scale_cell(copy, "Coefficients", "C4", 1.0001)
    edit_json(copy / "manifest.json", lambda manifest: manifest["versions"].update(plsreport="10.0.0"))
    assert "plsreport 10.0.0 wrote this bundle" in str(plsreport.verify(copy))


def test_added_and_removed_parts_of_the_workbook_are_listed(copy):
    book = openpyxl.load_workbook(only(copy, "*.xlsx"))
    book.copy_worksheet(book["VIP"]).title = "VIP final"
    del book["Y_Scores"]
    book["Predictions"].delete_cols(7)
    book.save(only(copy, "*.xlsx"))
    edit_json(copy / "manifest.json", lambda manifest: manifest["sheets"].remove("Y_Scores"))
    assert [place.split(": ")[1] for place in failures(copy)["numbers"]] == ["Predictions.cv_predicted", "Y_Scores"]
    edit_json(copy / "manifest.json", lambda manifest: manifest["versions"].update(plsreport="0.1.0"))
    added, absent, _ = plsreport.verify(copy).layers[2].notes
    assert added.endswith(": VIP final")
    assert set(absent.split(": ")[1].split(", ")) == {"Y_Scores", "Predictions.cv_predicted"}


def edit_workbook(folder, change):
    book = openpyxl.load_workbook(only(folder, "*.xlsx"))
    change(book)
    book.save(only(folder, "*.xlsx"))


@pytest.mark.parametrize("sheet", ["Checks", "Parameters", "Y_Scores"])
def test_a_bundle_may_lack_only_the_rows_that_a_later_release_added(copy, sheet, monkeypatch):
    key = plsreport.load(copy)[sheet].iloc[-1, 0]
    edit_workbook(copy, lambda book: book[sheet].delete_rows(book[sheet].max_row))
    edit_json(copy / "manifest.json", lambda manifest: manifest["versions"].update(plsreport="0.2.1"))
    monkeypatch.setitem(CATALOGUE.sheets[sheet].added, key, "0.2.1")
    (finding,) = plsreport.verify(copy).layers[2].findings
    assert sheet in finding.place and str(key) in finding.problem
    monkeypatch.setitem(CATALOGUE.sheets[sheet].added, key, "0.2.2")
    layer = plsreport.verify(copy).layers[2]
    assert layer.passed and any(f"{sheet}.{key}" in note for note in layer.notes)


def test_warnings_cannot_be_deleted_from_an_earlier_bundle(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "bundles" / "format_2_groups.zip") as zipped:
        zipped.extractall(tmp_path)
    edit_workbook(folder := only(tmp_path, "pls_*"), lambda book: book["Checks"].delete_rows(2))
    with pytest.raises(plsreport.InputError, match="Checks"):
        plsreport.load(folder)


def test_a_long_sheet_with_rows_about_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS_IN_SHEET", 500)
    monkeypatch.setattr(grid, "ROWS_KEPT", 100)
    table = make_table(n=150).assign(remark="unused")
    table.loc[20:, "y1"] = np.nan
    folder = plsreport.analyze(table, y="y1", permutations=0).save(tmp_path / "out", format="md", **FAST)
    assert (folder / "tables" / "Preprocess_Info.csv").exists()
    assert plsreport.verify(folder)


def test_rows_are_compared_by_key(copy):
    def change(book):
        book["X_Weights"].move_range("A2:Z2", rows=book["X_Weights"].max_row - 1)
        book["X_Weights"].delete_rows(2)
        book["VIP"].append([7, "x7", 2.5])

    edit_workbook(copy, change)
    findings = {each.place.split(": ")[1]: each.problem for each in plsreport.verify(copy).layers[2].findings}
    assert findings.keys() == {"X_Weights!A2", "VIP!A8"}
    assert "another order" in findings["X_Weights!A2"] and "x7" in findings["VIP!A8"]
