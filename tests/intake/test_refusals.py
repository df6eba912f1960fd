"""A file that cannot be read rightly stops the run, with the cause, the place and the remedy."""

import sys
import zipfile

import numpy as np
import openpyxl
import pytest
from files import clean, read, rows_of, text_of, write, write_book
from support import make_table, python

import plsreport
from plsreport import limits


def with_cell(rows, row, column, value):
    rows[row][column] = value
    return rows


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(("n", "row"), [(12, 1), (12, 12), (400, 390)])
@pytest.mark.parametrize(
    "typo", ["1.2.3", "12,5x", "<0.01", "#DIV/0!", "12,5", "1,234", "inf", "1.79e308", "1 2", "10²"]
)
def test_a_typo_is_named_by_its_spreadsheet_row(typo, n, row, suffix, tmp_path):
    rows = with_cell(rows_of(clean(n), str), row, 2, typo)
    with pytest.raises(plsreport.InputError) as caught:
        read(write(tmp_path / f"t{suffix}", [[], ["Title"], rows[0], [], *rows[1:]]))
    assert f'row {row + 4} ("{typo}")' in str(caught.value)
    assert '"x1"' in str(caught.value)
    assert ('sheet "Data"' in str(caught.value)) == (suffix == ".xlsx")


def test_a_typo_in_an_unused_column_is_harmless(tmp_path):
    path = write(tmp_path / "t.csv", with_cell(rows_of(clean()), 3, 2, "oops"))
    assert read(path, exclude="x1").variables == ["x2", "x3", "x4"]


ROWS = rows_of(clean())
SUMS = np.array([row[1:] for row in ROWS[1:]]).sum(axis=0).tolist()
HIGHS = np.array([row[1:] for row in ROWS[1:]]).max(axis=0).tolist()
TURNED = list(map(list, zip(*ROWS, strict=True)))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no table"),
        (text_of(ROWS[:1]), {}, "holds no table"),
        (text_of(row[1:] for row in ROWS[1:]), {}, "no row of column names.*--header-row"),
        (text_of(ROWS), {"header_row": 40}, "row 40 .* is empty"),
        (text_of([*ROWS[:4], [*ROWS[4], 7], *ROWS[5:]]), {}, "row 5 has 7 cells, but the header has 6"),
        (text_of([*ROWS[:4], ROWS[4][:-1], *ROWS[5:]], delimiter=" "), {}, "row 5 has 5 cells"),
        (text_of(ROWS).replace("003", '"003'), {}, "quotation mark in row 5"),
        ("y1;x1\n1,234;1\n2,345;3\n1,111;2\n", {}, r'row 2 \("1,234"\).*--decimal'),
        ("y1;x1\n1.234;1\n2.345;3\n1.111;2\n", {}, r'row 2 \("1.234"\).*--decimal'),
        (text_of([*ROWS, ["Total", *SUMS]]), {}, r'row 14 \("Total"\) is a total'),
        (text_of([ROWS[0], ["合 计", *SUMS], *ROWS[1:]]), {"lang": "zh"}, "第 2 行（“合 计”）是合计"),
        (text_of([*ROWS, [], ["Max", *HIGHS]]), {}, r'row 15 \("Max"\)'),
        (text_of([*ROWS, ["", *SUMS]]), {}, "row 14 is a total"),
        (text_of([ROWS[0], ["100", *["lost"] * 5], *ROWS[1:]]), {}, r'row 2 \("lost"\)'),
        ("<html><table><tr><td>y1</td></tr>\n<tr><td>1</td></tr></table>", {}, "Save the table as CSV"),
        (text_of(TURNED), {}, "looks transposed: give --transpose"),
        (text_of(ROWS), {"transpose": True}, "leave out --transpose"),
        (text_of(TURNED).replace(str(ROWS[3][2]), "?!"), {"transpose": True}, r'column D \("\?!"\)'),
        (text_of([["sample", "y1", "x", "x", "a", "b"], *ROWS[1:]]), {}, 'columns 3 and 4 are both named "x"'),
        (text_of(ROWS) + "é", {"encoding": "ascii"}, "not ascii text.*--encoding"),
        (text_of(ROWS), {"encoding": "klingon"}, "--encoding cannot be"),
        (text_of(ROWS), {"y_sheet": "Y"}, "not a workbook"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and "\n" not in value else "",
)
def test_what_stops_a_text_file(text, options, message, tmp_path):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    with pytest.raises(plsreport.InputError, match=message):
        plsreport.analyze(tmp_path / "t.csv", y="y1", **options)


def test_a_name_or_a_category_is_no_summary(tmp_path):
    table = clean().assign(sample=["Max", "SD", *"abcdefghij"])
    assert len(read(write(tmp_path / "t.csv", rows_of(table))).y) == 12
    table = table.assign(sample=["low", "average", "high"] * 4).rename(columns={"sample": "level"})
    assert len(read(write(tmp_path / "t.csv", rows_of(table))).y) == 12


def test_sheets_that_need_choosing(tmp_path):
    path = write_book(tmp_path / "t.xlsx", A=ROWS, B=ROWS)
    with pytest.raises(plsreport.InputError, match=r'"A", "B" each hold "y1".*--sheet'):
        read(path)
    with pytest.raises(plsreport.InputError, match=r'no sheet "C".*"A", "B"'):
        read(path, sheet="C")
    write_book(path, X=[[row[0], *row[3:]] for row in ROWS], Y=[row[:3] for row in ROWS])
    with pytest.raises(plsreport.InputError, match=r'It is on the sheet "Y".*--y-sheet'):
        read(path, sheet="X")
    with pytest.raises(plsreport.InputError, match='--sheet "X" --y-sheet "Y"'):
        read(path)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".xls", ".parquet", ".sav", ".dta", ".mat"])
@pytest.mark.parametrize("start", [b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"])
def test_a_damaged_file(start, suffix, tmp_path):
    (tmp_path / f"t{suffix}").write_bytes(start + np.random.default_rng(0).bytes(3000))
    with pytest.raises(plsreport.InputError, match=f"t{suffix}"):
        read(tmp_path / f"t{suffix}")


@pytest.mark.parametrize(
    ("leak", "words"),
    [(lambda y: y, "a copy"), (lambda y: 32 - 1.8 * y, "a linear"), (lambda y: (y / 3).round(3), "a linear")],
)
def test_a_leaked_response_stops_unless_it_is_named(leak, words):
    table = make_table()
    table["z"] = leak(table["y1"])
    table.loc[3, "z"] = np.nan
    with pytest.raises(plsreport.InputError, match=f'"z" is {words}.*--exclude "z"'):
        plsreport.analyze(table, y="y1")
    checks = plsreport.analyze(table, y="y1", x="x1,z", permutations=0)["Checks"].set_index("check")
    assert checks.loc["high_correlation", ["status", "variable"]].tolist() == ["warning", "z"]


def test_a_good_calibration_is_no_leak():
    levels = np.arange(1.0, 13)
    signal = (0.05 * levels + np.random.default_rng(0).normal(0, 5e-4, 12)).round(4)
    assert plsreport.analyze(signal, y=levels, permutations=0)["Evaluation"]["r2"][0] > 0.9999


def test_too_many_cells_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 50)
    table = clean()
    table.to_parquet(tmp_path / "t.parquet")
    for data in (write(tmp_path / "t.csv", ROWS), write(tmp_path / "t.xlsx", ROWS), tmp_path / "t.parquet", table):
        with pytest.raises(plsreport.InputError, match="which is the limit"):
            read(data)


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_oversized_files_are_refused_within_a_gigabyte(tmp_path):
    with (tmp_path / "long.csv").open("wb") as file:
        file.writelines([b"y,x" + b"," * 998 + b"\n"] * 200_001)
    with zipfile.ZipFile(write(tmp_path / "deep.xlsx", ROWS), "a") as book:
        book.writestr("xl/worksheets/sheet2.xml", "")
        book.getinfo("xl/worksheets/sheet2.xml").file_size = 3 * 1024**3
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "wide.xlsx")
    capped = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30,) * 2); import plsreport.__main__"
    for name, cause in {"long.csv": "200 million cells", "deep.xlsx": "3.0 GB", "wide.xlsx": "stray cell"}.items():
        done = python("-c", capped, "run", name, "--y", "y", cwd=tmp_path, env={"OPENBLAS_NUM_THREADS": "2"})
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
        (tmp_path / name).unlink()
