"""A file as people save it gives the numbers of the clean one."""

import re
import subprocess

import numpy as np
import pyreadstat
import pytest
import scipy.io
from files import assert_same, clean, read, rows_of, text_of, write, write_book
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SHARED, make_table, needs_shared, program

import plsreport
from plsreport.intake.files import text_files

LAYOUTS = {
    "title": lambda r: [["Trial 3"], [], *r],
    "title with commas": lambda r: [["Oats", " barley", " and rye"], *r],
    "metadata": lambda r: [["Operator:", "A. N."], ["Temperature", 25], ["Range", 900, 1700, 2], [], *r],
    "long preamble": lambda r: [*([f"setting {i}", i] for i in range(80)), *r],
    "units": lambda r: [r[0], ["", "%", "mg/L", "-", "°C", 1], *r[1:]],
    "numbered columns": lambda r: [r[0], ["", *(f"({j})" for j in range(1, 6))], *r[1:]],
    "groups above": lambda r: [["", "Response", "Predictors", "", "", ""], *r],
    "merged down": lambda r: [["sample", "y1", "Predictors", "", "", ""], ["", "%", *r[0][2:]], *r[1:]],
    "blank rows": lambda r: [[], r[0], [], *r[1:5], [""] * 6, [" "], *r[5:], [], []],
    "blank columns": lambda r: [["", "", *row[:3], "", *row[3:], ""] for row in r],
    "rule": lambda r: [r[0], ["---"] * 6, *r[1:]],
    "notes": lambda r: [*r, ["Source: our laboratory"], [], ["n =", len(r) - 1], ["", "* dry weight"]],
    "header again": lambda r: [*r[:5], r[0], *r[5:]],
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("n", [12, 400])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, n, suffix, tmp_path):
    table = clean(n)
    assert_same(read(write(tmp_path / f"t{suffix}", LAYOUTS[layout](rows_of(table)))), table)


def continental(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


SPELLINGS = {
    "decimal comma": lambda v: str(v).replace(".", ","),
    "thousands": "{:,}".format,
    "points for thousands": continental,
    "spaces for thousands": lambda v: continental(v).replace(".", "\u202f"),
    "swiss": lambda v: f"{v:,}".replace(",", "'"),
    "percent": lambda v: f"{v * 100:.0f}%",
    "full width": lambda v: str(v).translate({c: c + 0xFEE0 for c in range(33, 127)}),
    "minus sign": lambda v: str(v).replace("-", "−"),
    "brackets": lambda v: f"({-v})" if v < 0 else str(v),
    "padded": "  {}\u00a0".format,
    "exponent": "{:+.8E}".format,
    "currency": "¥{:,}".format,
}


@pytest.mark.parametrize("separator", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize("n", [12, 400])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(spelling, n, separator, tmp_path):
    table, path = clean(n), tmp_path / "t.CSV"
    rows = rows_of(table, SPELLINGS[spelling])
    if separator == "xlsx":
        write_book(path, Data=rows)  # the content decides, not the name
    else:
        path.write_text(text_of(rows, delimiter=separator), encoding="utf-8")
    assert_same(read(path), table)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("n", [12, 400])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
def test_encodings_and_line_endings(encoding, n, ending, tmp_path):
    chinese = ["编号", "辛烷值", "温度", "压力\n(上部)", "硫含量", "密度"]
    table = clean(n).set_axis(
        ["id", "acidité", "température", "durée", "µg", "°C"] if encoding == "cp1252" else chinese, axis=1
    )
    (tmp_path / "t.csv").write_bytes(
        text_of([["a"], *rows_of(table)], lineterminator=ending, quoting=2).encode(encoding)
    )
    assert_same(read(tmp_path / "t.csv", y=table.columns[1]), table)


def test_a_letter_far_down_the_file_decides_the_encoding(tmp_path):
    table = clean(9000)
    table.loc[8999, "sample"] = "对照样品"
    table.to_csv(tmp_path / "t.csv", index=False)
    assert_same(read(tmp_path / "t.csv"), table)


def test_aligned_text_and_r_row_names(tmp_path):
    table = clean()
    (tmp_path / "a.txt").write_text(table.to_string(index=False))
    assert_same(read(tmp_path / "a.txt"), table)
    (tmp_path / "r.txt").write_text(text_of([list(table)[1:], *rows_of(table)[1:]], delimiter=" ", quoting=2))
    assert_same(read(tmp_path / "r.txt"), table)


@pytest.mark.parametrize("n", [12, 400])
def test_missing_values_and_the_label_na(n, tmp_path):
    table, marks = clean(n), ["", "NA", "N/A", "NaN", "#N/A", "null", "-", "—", "/"]
    table.loc[0, "sample"] = "NA"
    typed = table.astype(object)
    typed.loc[n - 9 :, "x1"], table.loc[n - 9 :, "x1"] = marks, np.nan
    for suffix in (".csv", ".xlsx"):
        assert_same(read(write(tmp_path / f"t{suffix}", rows_of(typed))), table)


@pytest.mark.parametrize("above", [[], [["Scans of 3 May"]], [["sample", "y1", "Absorbance", *[""] * 59]]])
def test_wavelengths_as_headers(above, tmp_path):
    table = make_table(n=12, p=60).set_axis(["y1", *map(str, range(900, 1020, 2))], axis=1).round(5)
    table.insert(0, "sample", [f"s{i}" for i in range(12)])
    first = ["", ""] if above and len(above[0]) > 1 else ["sample", "y1"]
    path = write(tmp_path / "t.xlsx", [*above, [*first, *np.arange(900.0, 1020, 2)], *rows_of(table)[1:]])
    assert_same(read(path), table)
    assert read(path, x="900.0:904").variables == ["900", "902", "904"]


def test_repeated_names_take_their_group(tmp_path):
    rows = [["sample", "y1", "Leaf", "", "Root", ""], ["", "", "N", "P", "N", "P"], *rows_of(clean())[1:]]
    assert read(write(tmp_path / "t.xlsx", rows)).variables == ["Leaf N", "Leaf P", "Root N", "Root P"]


def test_a_last_row_with_only_its_id_is_a_sample(tmp_path):
    table = clean().assign(sample=[f"s{i}" for i in range(12)])
    assert read(write(tmp_path / "t.csv", [*rows_of(table), ["s12"], ["Note: dry"]])).samples[-1] == "s12"


def test_the_sheet_with_the_table_is_found(tmp_path):
    table = clean()
    sheets = {"Read me": [["About"], ["y1 is the yield"]], "Prices": [["a", "b"], [1, 2]], "Data": rows_of(table)}
    path = write_book(tmp_path / "t.xlsx", **sheets)
    for options in ({}, {"sheet": "data"}, {"sheet": 3}):
        assert_same(read(path, **options), table)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_options_for_files_that_need_telling(suffix, tmp_path):
    table, path = clean(), tmp_path / f"t{suffix}"
    rows = rows_of(table)
    turned = [["Variable", *table["sample"]], *map(list, list(zip(*rows, strict=True))[1:])]
    assert_same(read(write(path, [["Title"], [], *turned, [], ["Notes"]]), transpose=True), table)
    assert_same(read(write(path, [[], list("abcdef"), [1, 2, 3, 4, 5, 6], *rows]), header_row=4), table)
    assert_same(read(write(path, rows[1:]), y="B", id="A", header_row=0), table.set_axis(list("ABCDEF"), axis=1))
    thousands = [rows[0][:3], *([f"s{i}", f"1,{200 + i}", i * i] for i in range(12))]
    assert read(write(path, thousands), decimal=",").y[3, 0] == 1.203
    assert read(path, decimal=".").y[3, 0] == 1203


def test_a_told_encoding(tmp_path):
    table = clean().rename(columns={"x1": "влага"})
    table.to_csv(tmp_path / "t.csv", index=False, encoding="cp1251")
    assert_same(read(tmp_path / "t.csv", encoding="cp1251"), table)


def test_parquet_spss_stata_and_matlab(tmp_path):
    table = clean()
    table.to_parquet(tmp_path / "t.parquet")
    table.set_index("sample").to_parquet(tmp_path / "indexed.parquet")
    table.to_stata(tmp_path / "t.dta", write_index=False)
    pyreadstat.write_sav(table, tmp_path / "t.sav")
    scipy.io.savemat(tmp_path / "t.mat", {name: table[name].to_numpy() for name in table})
    for name in ("t.parquet", "indexed.parquet", "t.dta", "t.sav", "t.mat"):
        assert_same(read(tmp_path / name), table)


def test_a_matlab_matrix_takes_its_wavelengths(tmp_path):
    x, y = make_table(n=12, p=5).to_numpy()[:, 1:], np.arange(12.0) ** 2
    scipy.io.savemat(tmp_path / "t.mat", {"NIR": x.T, "octane": y[:, None], "nm": np.arange(900, 910, 2)})
    dataset = read(tmp_path / "t.mat", y="octane")
    assert dataset.variables == ["900", "902", "904", "906", "908"]
    np.testing.assert_array_equal(np.column_stack([dataset.x, dataset.y]), np.column_stack([x, y]))


@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_workbooks_saved_by_libreoffice(kind, tmp_path):
    table = clean()
    source = write(tmp_path / "t.xlsx", LAYOUTS["blank columns"](LAYOUTS["blank rows"](rows_of(table))))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run([program("soffice"), profile, "--headless", "--convert-to", kind, source], cwd=tmp_path, check=True)
    dataset = read(tmp_path / f"t.{kind}")
    assert_same(dataset, table)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e60, 1e60), min_size=12, max_size=12), st.booleans())
def test_no_digit_is_lost_cell_by_cell_or_in_bulk(tmp_path_factory, values, is_long):
    table = clean(408 if is_long else 12)
    table["x4"] = np.resize(values, len(table))
    path = write(tmp_path_factory.mktemp("floats") / "t.csv", rows_of(table))
    assert_same(read(path, x="x*"), table)


def test_a_tidy_file_is_read_in_bulk_and_keeps_its_labels(tmp_path, monkeypatch):
    table = clean(400)
    monkeypatch.setattr(text_files, "lay_out", None)
    path = write(tmp_path / "t.csv", [["Title"], *rows_of(table[["y1", "x1", "sample", "x2", "x3", "x4"]])])
    assert_same(read(path, id="sample"), table)


WILD = {
    "baijiu_x.xlsx": (
        {"y": "Ethyl*,Hexyl*", "y_file": "baijiu_y.xlsx", "transpose": True},
        (80, 994),
        [0.011828, 0.118089, 0.018981, 0.055113, 0.022238, 0.044701, 0.019461, 0.127719],
    ),
    "cheese_x.txt": ({"y": "Att 01", "y_file": "cheese_y.txt"}, (14, 292), [0.485027]),
    "cars.xlsx": ({"y": "0 to 60,MPG", "y_sheet": "Performance"}, (392, 5), [0.582396, 0.776986]),
    "refinery_zh.xlsx": ({"y": "辛烷值,硫"}, (325, 22), [0.848875, 0.129910]),
    "colorants.xls": ({"y": "E102,E110"}, (16, 47), [0.996615, 0.997591]),
}


@needs_shared
@pytest.mark.parametrize("name", WILD)
def test_files_as_their_authors_saved_them(name, monkeypatch):
    options, shape, r2 = WILD[name]
    monkeypatch.chdir(SHARED / "wild")
    a = plsreport.analyze(name, components=2, cv="none", **options)
    assert (a.sheets.parameters["n_train"], a.sheets.parameters["n_predictors"]) == shape
    assert a["Evaluation"]["r2"].tolist() == pytest.approx(r2, abs=2e-6)


def test_predict_reads_its_own_file_afresh(tmp_path):
    table = clean()
    a = plsreport.analyze(write(tmp_path / "t.csv", [["Title"], *rows_of(table)]), y="y1", header_row=2)
    new = write(tmp_path / "new.xlsx", LAYOUTS["units"](rows_of(table[:1], continental)))
    assert a.predict(new)["predicted"].tolist() == pytest.approx(a["Predictions"]["predicted"][:1].tolist())
    assert len(a.predict(table.set_index("sample").T, transpose=True)) == 12


def test_samples_after_a_gap_are_no_notes(tmp_path):
    table = clean().assign(sample=list("abcdefghijkl"))
    rows = [*rows_of(table), [], ["kiwi", "", 3], ["Version", 2]]
    assert read(write(tmp_path / "t.csv", rows)).samples[-1] == "kiwi"


@pytest.mark.parametrize("n", [12, 400])
@pytest.mark.parametrize("separator", [" ", ","])
def test_a_header_written_as_a_comment(separator, n, tmp_path):
    table = clean(n).drop(columns="sample")
    np.savetxt(tmp_path / "t.txt", table, delimiter=separator, header=separator.join(table))
    dataset = read(tmp_path / "t.txt")
    np.testing.assert_array_equal(np.hstack([dataset.y, dataset.x]), table)
    assert dataset.variables == ["x1", "x2", "x3", "x4"]


def test_numbers_are_a_header_where_the_options_name_them_all(tmp_path):
    table = clean().drop(columns="sample").set_axis(["9", "1", "7", "2", "4"], axis=1)
    assert len(read(write(tmp_path / "t.csv", rows_of(table)), y="9", x="1,7,2,4").y) == 12


@needs_shared
def test_the_other_fits_of_the_wild_files(monkeypatch):
    def r2(name, y, exclude=()):
        options = WILD[name][0] | {"y": y, "exclude": exclude}
        return plsreport.analyze(name, components=2, cv="none", **options)["Evaluation"]["r2"].tolist()

    monkeypatch.chdir(SHARED / "wild")
    listed = re.findall(r"Att \d\d (0\.\d{6})", (SHARED / "wild" / "README.md").read_text(encoding="utf-8"))
    assert len(listed) == 17
    assert r2("cheese_x.txt", "Att*") == pytest.approx(list(map(float, listed)), abs=2e-6)
    assert r2("baijiu_x.xlsx", "Ethyl hexanoate") == pytest.approx([0.206411], abs=2e-6)
    assert r2("refinery_zh.xlsx", "辛烷值", exclude="硫") == pytest.approx([0.875231], abs=2e-6)


@pytest.mark.parametrize(("gap", "sep", "decimal"), [("", ",", "."), ("N/A", ";", ",")])
def test_a_very_wide_table_is_read_like_any_other(gap, sep, decimal, tmp_path):
    table = make_table(n=20, p=2100)
    table.iloc[15, 7] = None
    table.insert(0, "sample", [f"{i:03}" for i in range(20)])
    table.to_csv(tmp_path / "wide.csv", index=False, na_rep=gap, sep=sep, decimal=decimal)
    assert_same(read(tmp_path / "wide.csv"), table)
    table["x9"] = [*["2"] * 17, "1.5" if decimal == "," else "1.5x", "2", "2"]
    table.to_csv(tmp_path / "wide.csv", index=False, na_rep=gap, sep=sep, decimal=decimal)
    with pytest.raises(plsreport.InputError, match=r'"x9".*row 19'):
        read(tmp_path / "wide.csv")
