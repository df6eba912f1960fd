"""`inspect`, and the command that it proposes."""

import shlex

import numpy as np
import pandas as pd
import pytest
from files import clean, rows_of, write, write_book
from support import HOSTILE, cli, make_table

import plsreport


def test_columns_roles_and_problems(tmp_path):
    table = clean().assign(day="2024-03-01", who="Ann", phone=13800000000 + np.arange(12) * 7).astype(object)
    table.loc[2, "x1"], table.loc[5, "x2"], table.loc[6, "x4"] = "NA", "1.2.3", "<0.1"
    found = plsreport.inspect(write(tmp_path / "t.csv", [["Title"], *rows_of(table), ["Mean", 1, 2, 3, 4, 5]]))
    columns = found.columns.set_index("column")
    assert columns["role"].tolist() == ["id", "response", *["predictor"] * 4, "date", "text", "identity_number"]
    assert columns.loc["x1", "missing"] == 1
    assert columns.loc["y1", "max"] == table["y1"].max()
    assert [text in problem for text, problem in zip(["Mean", "1.2.3", "<0.1"], found.problems, strict=True)] == [
        True
    ] * 3
    assert "header in row 2" in str(found)
    assert "138" not in str(found)


@pytest.mark.parametrize("name", [HOSTILE[5] + "\n1,3-辛烷值", "-fat"])
def test_the_proposed_command_runs(name, tmp_path):
    table = make_table(n=15, p=61).set_axis([name, "water", *(f"Q{j}" for j in range(60))], axis=1)
    write_book(tmp_path / "my data.xlsx", **{"First try": rows_of(table), "Other": rows_of(clean())})
    shown = cli("inspect", "my data.xlsx", cwd=tmp_path).stdout.splitlines()
    assert sum("Q1" in line for line in shown) == 0
    assert sum(line.startswith("Q0 … Q59 (60 columns)") for line in shown) == 1
    done = cli(*shlex.split(shown[-1])[1:], "--out", "out", "--dpi", 50, "--format", "md", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert plsreport.load(tmp_path / "out")["Y_Loadings"]["response"].tolist() == [name]


def test_spectra_in_columns_are_noticed(tmp_path):
    axis = np.arange(900, 1100, 2)
    curves = {f"S{i}": (1 + i / 50) * np.exp(-(((axis - 1000) / 40) ** 2)) for i in range(8)}
    pd.DataFrame({"nm": axis, **curves}).to_csv(tmp_path / "t.csv", index=False)
    found = plsreport.inspect(tmp_path / "t.csv", lang="zh")
    assert found.options["transpose"]
    assert "8 行" in str(found)
