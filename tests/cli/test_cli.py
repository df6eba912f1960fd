"""The command line."""

import docx
import pandas as pd
import pytest
from support import cli, only, program, python


def test_demo(tmp_path):
    result = cli("demo", "--dpi", 50, cwd=tmp_path, env={"SOURCE_DATE_EPOCH": "86400"})
    assert result.returncode == 0
    assert "test-set R²" in result.stdout
    assert "Tecator" in result.stdout
    assert (tmp_path / "pls_19700102_000000" / "PLS_results_19700102_000000.xlsx").is_file()


def test_word_with_a_source_date_before_1980(table, tmp_path):
    program("pandoc")
    table.to_csv(tmp_path / "t.csv")
    arguments = "run", "t.csv", "--y", "y1", "--dpi", 50, "--format", "docx", "--out", "out"
    assert cli(*arguments, cwd=tmp_path, env={"SOURCE_DATE_EPOCH": "0"}).returncode == 0
    assert docx.Document(tmp_path / "out" / "report.docx").tables


def test_the_saved_config_repeats_the_analysis(bundle, tmp_path):
    assert (
        cli("run", "--config", bundle / "analysis.toml", "--out", "again", "--format", "md", cwd=tmp_path).returncode
        == 0
    )
    first, second = (
        pd.read_excel(only(folder, "*.xlsx"), engine="openpyxl", sheet_name=None)
        for folder in (bundle, tmp_path / "again")
    )
    for name in first:
        pd.testing.assert_frame_equal(first[name], second[name])


def test_chinese_headers_under_an_ascii_locale(table, tmp_path):
    table.set_axis(["产量", "温度", "湿度", "日照", "施肥", "降雨", "风速"], axis=1).to_csv(
        tmp_path / "t.csv", index=False
    )
    plain = {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    result = cli("run", "t.csv", "--y", "产量", "--lang", "zh", "--out", "out", "--dpi", 50, cwd=tmp_path, env=plain)
    assert result.returncode == 0, result.stderr
    assert "温度、湿度" in result.stdout
    assert only(tmp_path / "out", "repro_fonts/*.otf")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["t.csv", "--y", "yy1"], 'Did you mean "y1"'),
        (["t.csv"], "Give it with --y"),
        (["absent.csv", "--y", "y1"], "absent.csv cannot be read"),
        (["t.csv", "--y", "y1", "--components", "many"], "or auto"),
        (["t.csv", "--y", "y1", "--out", "t.csv"], "is a file"),
        (["t.csv", "--y", "y1", "--components", "9", "--out", "a/b"], "the most is 6"),
        (["--config", "t.csv"], "not valid TOML"),
        ([], "No data file"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing(table, tmp_path, arguments, message):
    table.to_csv(tmp_path / "t.csv", index=False)
    result = cli("run", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]


def test_help_does_not_import_numpy():
    result = python("-X", "importtime", "-m", "plsreport", "run", "--help")
    assert "--max-components" in result.stdout
    assert "numpy" not in result.stderr
