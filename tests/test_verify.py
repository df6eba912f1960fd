"""`verify` catches each kind of change, and is safe on a bundle from anyone."""

import json
import re
import shutil
import zipfile
from itertools import chain

import openpyxl
import pandas as pd
import pytest
from support import FAST, HOSTILE, cli, make_table, only, python, rehash

import plsreport
from plsreport import grid, limits
from plsreport.bundle.checksums import files_under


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
    monkeypatch.setattr(grid, "MOST_CELLS", 5000)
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
