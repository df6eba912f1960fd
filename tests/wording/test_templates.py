"""A user's own templates."""

import pytest
from support import FAST, cli, make_table

import plsreport


@pytest.fixture(scope="module")
def analysis():
    return plsreport.analyze(make_table(), y="y1", permutations=0)


def test_templates_can_be_copied_out_and_overridden(bundle, tmp_path):
    mine = tmp_path / "mine"
    assert cli("templates", mine).returncode == 0
    assert cli("templates", mine).returncode == 2
    (mine / "en" / "summary.md.j2").write_text("## In brief\n\nWe kept {{ P.n_components }} components.")
    (mine / "en" / "method.md.j2").unlink()
    result = cli("render", bundle, "--templates", mine, "--format", "md", "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    report = (tmp_path / "out" / "report.md").read_text(encoding="utf-8")
    assert "## In brief" in report and "## Method" in report
    assert plsreport.verify(tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("en/summary.md.j2", b"ok\n{% if %}"),
        ("en/summary.md.j2", b"ok\n{{ P.no_such_thing }}"),
        ("en/summary.md.j2", b"ok\n{{ sheet('VIP').__class__.__mro__ }}"),
        ("en/summary.md.j2", b"ok\n{{ figure('absent') }}"),
        ("en/summary.md.j2", "ok\n结果".encode("gbk")),
        ("html/report.css", b"ok\n{{ 1 / 0 }}"),
        ("repro/script.py.j2", b"ok\n{{ absent }}"),
    ],
)
def test_a_mistake_in_a_template_is_an_error_with_its_file_and_line(analysis, tmp_path, name, text):
    path = tmp_path / "mine" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(text)
    with pytest.raises(plsreport.InputError, match=rf"{path.name} .*line 2"):
        analysis.save(tmp_path / "out", templates=tmp_path / "mine", **FAST)
    assert not (tmp_path / "out").exists()
