"""Users' text stays text, and the columns that an analysis does not use stay out of its bundle."""

import csv
import html
import zipfile

import numpy as np
import openpyxl
import pytest
from files import rows_of, write
from support import FAST, HOSTILE, cli, make_table, only

import plsreport


def contents(folder):
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                yield from map(book.read, book.namelist())
        else:
            yield path.read_bytes()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_unused_values_are_in_no_file(suffix, tmp_path):
    table = make_table().assign(phone=13912340000 + 7 * np.arange(30), salary=987654.25, born="1984-07-09")
    table["card"] = [f"11010519491231{i:03}{'X' if i % 7 == 0 else 1}" for i in range(30)]
    table.insert(0, "name", [f"Zebedee {i}" for i in range(30)])
    x = write(tmp_path / f"x{suffix}", [["Zebedee's title"], *rows_of(table.drop(columns="y1")), ["Zebedee's note"]])
    y = write(tmp_path / f"y{suffix}", rows_of(table[["name", "y1", "salary"]][:1:-1]))
    a = plsreport.analyze(x, y="y1", y_file=y, exclude="salary")
    assert a.sheets.parameters["n_new"] == 2
    everything = b"".join(contents(a.save(tmp_path / "out", **FAST)))
    assert b"salary" in everything
    for value in ("Zebedee", "1391234", "987654", "1984-07", "11010519", "1.1010519", str(tmp_path)):
        assert value.encode() not in everything


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_hostile_names_and_ids_from_a_file(lang, tmp_path):
    table = make_table(n=27, p=len(HOSTILE) - 1).set_axis(HOSTILE, axis=1)
    table[HOSTILE[1]] = table[HOSTILE[0]] + 0.01 * np.sin(np.arange(27))  # so that a warning names both
    table.insert(0, "id", HOSTILE * 3)
    data = write(tmp_path / "t.csv", rows_of(table))
    out = plsreport.analyze(data, y=HOSTILE[0], lang=lang).save(tmp_path / "out", **FAST)
    assert (result := plsreport.verify(out, run_script=True)), result

    book = openpyxl.load_workbook(only(out, "*.xlsx"))
    assert [cell.value for cell in book["X_Scores"]["A"][1:10]] == HOSTILE
    assert {cell.value for cell in book["VIP"]["B"][1:]} == set(HOSTILE[1:])
    assert [sheet.title for sheet in book if any(c.data_type == "f" for row in sheet for c in row)] == ["Formula_Check"]
    page = (out / "report.html").read_text(encoding="utf-8")
    assert HOSTILE[1] not in page
    assert all(" ".join(name.split()) in html.unescape(page) for name in HOSTILE)

    assert cli("predict", out, data, "--out", tmp_path / "p.csv").returncode == 0
    with (tmp_path / "p.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:10]
    assert [row[:2] for row in rows] == [[name, "'=1+1"] for name in ["'=1+1", *HOSTILE[1:]]]


@pytest.mark.parametrize(
    ("header", "form", "is_id"),
    [
        ("Car number", "Car{}", True),
        ("Social security number", "078-05-11{:02}", False),
        ("Licence no.", "D12345{}", False),
    ],
)
def test_personal_numbers_do_not_become_the_id(header, form, is_id):
    table, labels = make_table(), [form.format(i) for i in range(30)]
    table.insert(0, header, labels)
    samples = plsreport.analyze(table, y="y1", permutations=0)["X_Scores"]["sample"].tolist()
    assert samples == (labels if is_id else list(range(1, 31)))
