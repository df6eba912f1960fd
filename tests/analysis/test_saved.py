"""What can be done with a saved bundle: load, render, predict, pack."""

import shutil
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import FAST, ROOT, cli, gap, make_table, only, rehash

import plsreport
from plsreport.bundle.files.manifest import FORMAT_VERSION
from plsreport.calc import conducting


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    table = make_table(n=25, q=2).assign(id=[f"=s{i}" for i in range(25)])
    table.loc[3, "x2"] = None
    table.to_csv(folder / "data.csv", index=False)
    a = plsreport.analyze(folder / "data.csv", y=["y1", "y2"], id="id", missing="median", scale="pareto")
    return a, table, a.save(folder / "out", keep_original=True, **FAST)


def test_load_gives_back_every_sheet(saved):
    a, _, folder = saved
    loaded = plsreport.load(folder)
    assert list(loaded) == list(a)
    assert loaded.summary() == a.summary()
    for name in a:
        fresh, stored = (sheet.astype(object).where(sheet.notna(), None) for sheet in (a[name], loaded[name]))
        pd.testing.assert_frame_equal(stored, fresh, rtol=1e-15, atol=0, check_column_type=False)


def test_render_refits_nothing_and_equals_a_run_in_that_language(saved, tmp_path, monkeypatch):
    a, _, folder = saved
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    direct = a.save(tmp_path / "direct", lang="zh", **FAST)
    with monkeypatch.context() as patched:
        patched.setattr(conducting, "prepare", None)
        rendered = plsreport.load(folder).save(tmp_path / "zh", lang="zh", keep_original=True)
    for name in ("report.md", "claims.json", "analysis.toml", "repro_inputs/data.csv"):
        assert (rendered / name).read_bytes() == (direct / name).read_bytes()
    assert (rendered / "original" / "data.csv").read_bytes() == (folder.parent / "data.csv").read_bytes()
    assert plsreport.verify(rendered)


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx"])
def test_predicting_the_training_file_gives_the_predictions_sheet(saved, tmp_path, name):
    a, table, folder = saved
    table[table.columns[::-1]].rename(columns=str.upper).to_csv(tmp_path / "new.csv", index=False)
    arguments = ("predict", folder, tmp_path / "new.csv", "--out", tmp_path / name)
    result = cli(*arguments)
    assert result.returncode == 0, result.stderr
    written = pd.read_csv(tmp_path / name) if name == "p.csv" else pd.read_excel(tmp_path / name, engine="openpyxl")
    assert gap(written["predicted"], a["Predictions"]["predicted"]) < 1e-10
    assert written["sample"][0] == ("'=s0" if name == "p.csv" else "=s0")
    assert "exists already" in cli(*arguments).stderr


def test_a_row_that_cannot_be_predicted_stays_with_the_reason(table):
    new = table.head(3).copy()
    new.loc[1, "x2"] = None
    new.loc[2, "x1":] = None
    dropping, filling = (plsreport.analyze(table, y="y1", missing=way).predict(new) for way in ("drop", "mean"))
    assert dropping["predicted"].isna().tolist() == [False, True, True]
    assert dropping["reason"].tolist()[:2] == ["", "Not predicted: no value for x2"]
    assert filling["predicted"].isna().tolist() == [False, False, True]


def test_a_missing_column_is_named(saved, tmp_path):
    _, table, folder = saved
    table.drop(columns="x5").to_csv(tmp_path / "new.csv", index=False)
    result = cli("predict", folder, tmp_path / "new.csv", "--out", tmp_path / "p.csv")
    assert (result.returncode, '"x5"' in result.stderr, (tmp_path / "p.csv").exists()) == (2, True, False)


def test_a_workbook_saved_again_loads_but_a_reordered_one_does_not(saved, tmp_path):
    a, table, folder = saved
    copy = shutil.copytree(folder, tmp_path / "copy")
    book = openpyxl.load_workbook(only(copy, "*.xlsx"))
    book.create_sheet("My notes")
    book.save(only(copy, "*.xlsx"))
    assert np.allclose(plsreport.load(copy).predict(table)["predicted"], a["Predictions"]["predicted"])
    for first, second in zip(book["X_Loadings"][2], book["X_Loadings"][3], strict=True):
        first.value, second.value = second.value, first.value
    book.save(only(copy, "*.xlsx"))
    with pytest.raises(plsreport.InputError, match="X_Loadings!A2"):
        plsreport.load(copy)


def test_pack_gives_the_same_bytes_and_leaves_added_files_out(saved, tmp_path):
    _, table, folder = saved
    copy = shutil.copytree(folder, tmp_path / "renamed", copy_function=shutil.copyfile)
    (copy / "patients.csv").write_text("private")
    result = cli("pack", copy, "--out", tmp_path / "a.zip")
    assert (result.returncode, "patients.csv" in result.stderr) == (0, True)
    packed = plsreport.pack(folder, tmp_path / "b.zip")
    assert packed.read_bytes() == (tmp_path / "a.zip").read_bytes()
    assert plsreport.verify(packed)
    assert len(plsreport.load(packed).predict(table)) == 50
    with zipfile.ZipFile(packed) as zipped:
        zipped.extractall(tmp_path / "unpacked")
    unpacked = only(tmp_path / "unpacked", "*")
    assert only(unpacked, "repro_pls_*").name in (unpacked / "README.txt").read_text(encoding="utf-8")
    assert plsreport.verify(unpacked).layers[0].notes == []
    (copy / "report.md").write_text("edited")
    with pytest.raises(plsreport.InputError, match=r"report\.md"):
        plsreport.pack(copy, tmp_path / "c.zip")


KEPT = sorted((ROOT / "tests" / "bundles").glob("format_*.zip"))


def test_a_bundle_of_each_format_is_kept():
    assert {int(path.stem.split("_")[1]) for path in KEPT} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.stem)
def test_a_kept_bundle_still_opens_whole(kept, tmp_path):
    result = plsreport.verify(kept)
    assert result, result
    a = plsreport.load(kept)
    assert plsreport.verify(a.save(tmp_path / "zh", lang="zh"))
    with zipfile.ZipFile(kept) as zipped:
        zipped.extractall(tmp_path / "kept")
    predicted = a.predict(only(tmp_path / "kept", "*/repro_inputs/*.csv"))
    assert gap(predicted["predicted"], a["Predictions"]["predicted"]) < 1e-10


def test_format_1_gets_its_count_of_flagged_rows_corrected():
    kept = ROOT / "tests" / "bundles" / "format_1.zip"
    a = plsreport.load(kept)
    assert a["Outliers"].query("set != 'train'")["flag"].isna().tolist() == [True]
    assert a.sheets.parameters["n_flagged_others"] == 0
    assert "n_flagged_others" in plsreport.verify(kept).text


def test_only_rows_beyond_a_limit_count_as_flagged():
    a = plsreport.analyze(make_table(n=80), y="y1", test_size=0.5, permutations=0)
    rows = a["Outliers"].query("set == 'test'")
    beyond = (rows["t2"] > rows["t2_limit"]) | (rows["q"] > rows["q_limit"])
    assert 0 < a.sheets.parameters["n_flagged_others"] == beyond.sum() < len(rows)


def test_columns_named_like_those_of_our_sheets(tmp_path):
    names = ["y1", "check", "step", "value", "iterations"]
    table = make_table(n=20, p=4).set_axis(names, axis=1).assign(**{"Plot ID": [f"p{i // 2}" for i in range(20)]})
    folder = plsreport.analyze(table, y="y1", group="Plot ID", permutations=0).save(tmp_path / "out", **FAST)
    assert plsreport.verify(folder)
    again = plsreport.analyze(only(folder / "repro_inputs", "*.csv"), y="y1", x=names[1:], group="Plot ID")
    assert again["X_Scores"]["sample"].tolist() == list(range(1, 21))
    book = openpyxl.load_workbook(only(folder, "*.xlsx"))
    next(column for column in book["Raw_Preview"].columns if column[0].value == "iterations")[1].value = 999
    book.save(only(folder, "*.xlsx"))
    rehash(folder)
    assert not plsreport.verify(folder)


@pytest.mark.parametrize("sheet", ["Scaling", "Parameters", "Formula_Map"])
def test_new_checksums_do_not_let_an_edited_workbook_predict(bundle, sheet, tmp_path):
    folder = shutil.copytree(bundle, tmp_path / "copy")
    book = openpyxl.load_workbook(only(folder, "*.xlsx"))
    if sheet == "Formula_Map":
        del book[sheet]
    else:
        book[sheet].delete_rows(book[sheet].max_row)
    book.save(only(folder, "*.xlsx"))
    rehash(folder)
    with pytest.raises(plsreport.InputError, match=f"edited after it was written, first at .*{sheet}"):
        plsreport.load(folder)


def test_a_copy_is_not_saved_with_other_inputs(bundle, tmp_path):
    folder = shutil.copytree(bundle, tmp_path / "copy")
    loaded, data = plsreport.load(folder), only(folder / "repro_inputs", "*.csv")
    table = pd.read_csv(data)
    table.assign(y1=table["y1"] + 1).to_csv(data, index=False)
    with pytest.raises(plsreport.InputError, match="edited after it was written"):
        loaded.save(tmp_path / "mixed")
    assert not (tmp_path / "mixed").exists()


def test_a_zip_lists_only_the_files_in_it(bundle, tmp_path):
    folder = shutil.copytree(bundle, tmp_path / "copy")
    (folder / "notes.txt").write_text("mine")
    rehash(folder)
    assert plsreport.verify(plsreport.pack(folder, tmp_path / "copy.zip"))
