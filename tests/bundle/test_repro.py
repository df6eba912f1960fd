"""The repro script."""

import ast
import re
import runpy
import shutil
import tomllib
from collections import Counter

import openpyxl
import pandas as pd
import pytest
from support import FAST, make_spectra, make_table, only, python, run_script

import plsreport
from plsreport.bundle.files.manifest import FileNames
from plsreport.bundle.repro import assembly
from plsreport.wording.words import Words


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return plsreport.analyze(make_spectra(n=24), y="octane").save(tmp_path_factory.mktemp("plain") / "out", **FAST)


def test_the_script_reproduces_a_moved_bundle_without_plsreport(bundle, tmp_path):
    moved = shutil.copytree(bundle, tmp_path / "moved 文件夹")
    result = run_script(moved, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.search(r"Coefficients +\d\.\de[-+]\d+ +ok", result.stdout)
    assert len(list((moved / "repro_output").glob("0[1-7]_*.png"))) == 7

    data = moved / "repro_inputs" / "data.csv"
    pd.read_csv(data).eval("x1 = x1 + 0.001 * x3").to_csv(data, index=False)
    result = run_script(moved, "--out", tmp_path / "again", cwd=tmp_path)
    assert result.returncode == 1
    assert "NOT reproduced" in result.stdout


def test_the_script_is_one_sound_module(bundle):
    source = only(bundle, "repro_pls_*.py").read_text(encoding="utf-8")
    assert "SRC_FILE = 'repro_inputs/data.csv'" in source
    header = tomllib.loads(re.sub("(?m)^# ?", "", source.split("# /// script\n")[1].split("# ///")[0]))
    assert f"pandas=={pd.__version__}" in header["dependencies"]
    names = Counter()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] += 1
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names.update(
                each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
            )
    assert [name for name, count in names.items() if count > 1] == []
    undefined = python(
        "-m", "ruff", "check", "--isolated", "--no-cache", "--select", "F811,F821", *bundle.rglob("*.py")
    )
    assert undefined.returncode == 0, undefined.stdout


def test_a_plain_script_is_short_and_starts_with_the_analysis(plain):
    source = only(plain, "repro_pls_*.py").read_text(encoding="utf-8")
    first = next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef | ast.ClassDef))
    assert (first.name, first.end_lineno <= 100) == ("main", True)
    assert len(source.splitlines()) < 1000
    assert not re.search("savgol|FillGaps|TextbookRule|KernelPLS|def bootstrap", source)


def test_it_draws_the_bundles_own_figures(tmp_path):
    a = plsreport.analyze(make_table(q=2), y="y1,y2", lang="zh")
    folder = a.save(tmp_path / "out", **FAST)
    arguments = {"fresh": {"VIP": a["VIP"]}, "archived": dict(a.sheets), "folder": folder, "out": tmp_path / "drawn"}
    runpy.run_path(str(folder / assembly.OUTPUT_PROGRAM), {"ARGUMENTS": arguments})
    drawn = list((tmp_path / "drawn").glob("*.png"))
    assert len(drawn) == 7
    assert all(path.read_bytes() == (folder / path.name).read_bytes() for path in drawn)


def test_edited_nested_results_are_not_reproduced(plain, tmp_path):
    edited = {"Evaluation": "r2", "Predictions": "nested_predicted", "Nested_CV": "components"}
    folder = shutil.copytree(plain, tmp_path / "copy")
    book = openpyxl.load_workbook(only(folder, "*.xlsx"))
    assert book["Evaluation"]["B4"].value == "nested_cv"
    for sheet, column in edited.items():
        next(cells for cells in book[sheet].columns if cells[0].value == column)[3].value += 0.001
    book.save(only(folder, "*.xlsx"))
    result = run_script(folder, cwd=tmp_path)
    assert result.returncode == 1
    assert dict(re.findall(r"(\w+) .* DIFFERS in (\w+)", result.stdout)) == edited


@pytest.mark.parametrize(
    "options",
    [
        {"select": "q2", "group": "plot"},
        {"x": "x1:x6,soil", "cv": "kfold", "repeats": 2, "select": "min", "scale": "pareto"},
        {"components": 2},
        {"components": 2, "cv": "none"},
    ],
    ids=str,
)
def test_each_kind_of_run_is_reproduced(options, tmp_path):
    table = make_table().assign(plot=[f"{'Pp'[i % 2]}{i // 3}" for i in range(30)], soil=["clay", "# CODE"] * 15)
    folder = plsreport.analyze(table, y="y1", permutations=0, **options).save(tmp_path / "out", format="md", **FAST)
    result = run_script(folder, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout


def test_large_data_are_refitted_by_the_kernel_algorithm(table, tmp_path, monkeypatch):
    monkeypatch.setattr(assembly, "NIPALS_REFITS_UP_TO", 10)
    folder = plsreport.analyze(table, y="y1", permutations=0).save(tmp_path / "out", format="md", **FAST)
    assert "ComponentCounts(KernelPLS(" in only(folder, "repro_pls_*.py").read_text(encoding="utf-8")
    assert run_script(folder, cwd=tmp_path).returncode == 0


def test_text_in_a_saved_count_never_becomes_code(table, tmp_path):
    record = plsreport.analyze(table, y="y1", components=2, permutations=0).record
    record.sheets.parameters.update(n_components="print(1)", max_components="print(2)")
    assembly.write_script(record, Words("en"), FileNames("book.xlsx", "script.py", "data.csv"), tmp_path)
    assert not re.search(r"print\(\d\)", (tmp_path / "script.py").read_text(encoding="utf-8"))
