"""Rows and cells that look like something else: each is read as what it is, or stops the run."""

import numpy as np
import pytest
from files import assert_same, clean, read, rows_of, text_of, write

import plsreport

TABLE = clean()
NAMES = [
    "Anhui",
    "Fujian",
    "Gansu",
    "Guizhou",
    "Hainan",
    "Hebei",
    "Henan",
    "Hubei",
    "Hunan",
    "Jilin",
    "Yunnan",
    "Tibet",
]


@pytest.mark.parametrize("last", [["Tibet", *[""] * 5], ["a much longer name", *["NA"] * 5]])
def test_a_last_sample_without_values_is_no_note(last, tmp_path):
    rows = [*rows_of(TABLE.assign(sample=NAMES))[:-1], last]
    assert read(write(tmp_path / "t.csv", rows)).samples[-1] == last[0]
    assert len(read(write(tmp_path / "t.csv", [*rows[:-1], ["End"]])).y) == 11


def test_a_first_sample_typed_with_units_is_no_row_of_units(tmp_path):
    rows = rows_of(TABLE.assign(sample=NAMES))
    rows[1][1:] = [f"{value} mg" for value in TABLE.iloc[:, 1:].median()]
    with pytest.raises(plsreport.InputError, match=r'row 2 \(".* mg"\)'):
        read(write(tmp_path / "t.csv", rows))


def test_a_row_that_lost_its_first_number(tmp_path):
    rows = rows_of(TABLE)
    rows[5].pop()
    assert np.isnan(read(write(tmp_path / "t.csv", rows)).x[4, -1])
    rows[5] = rows_of(TABLE)[5]
    del rows[5][1]
    with pytest.raises(plsreport.InputError, match="row 6 has 5 cells"):
        read(write(tmp_path / "t.csv", rows))


@pytest.mark.parametrize(("usual", "odd"), [("{}%", "{}"), ("{}", "{}%")])
def test_one_cell_with_or_without_its_percent_sign(usual, odd, tmp_path):
    cells = [(odd if i == 3 else usual).format(7.5 + i / 4) for i in range(12)]
    with pytest.raises(plsreport.InputError, match=r'row 5 \("8.25%?"\) would be off by a factor of 100'):
        read(write(tmp_path / "t.csv", rows_of(TABLE.assign(x1=cells))))


def test_a_fraction_among_percentages_is_read(tmp_path):
    path = write(tmp_path / "t.csv", rows_of(TABLE.assign(x1=["0.08", *["7.5%"] * 11])))
    np.testing.assert_allclose(read(path).x[:2, 0], [0.08, 0.075])


@pytest.mark.parametrize("separator", [",", "\t"])
def test_lists_of_choices_do_not_make_a_thousand_of_a_point(separator, tmp_path):
    rows = [["y1", "item", "apps"], *([f"{19 + i / 8:.3f}", i % 5, "1,3"] for i in range(12))]
    (tmp_path / "t.csv").write_text(text_of(rows, delimiter=separator))
    with pytest.raises(plsreport.InputError, match=r'"19\.000".*--decimal'):
        read(tmp_path / "t.csv", exclude="apps")
    assert read(tmp_path / "t.csv", exclude="apps", decimal=".").y[1, 0] == 19.125


@pytest.mark.parametrize("units", [["1/s"] * 5, ["10^9/L"] * 5, ["mg", *["10 thousand yuan"] * 4]])
def test_units_that_start_with_a_digit(units, tmp_path):
    table = TABLE.assign(**{name: np.arange(12) + 0.5 for name in TABLE.columns[1:]})
    head, *rows = rows_of(table)
    assert_same(read(write(tmp_path / "t.csv", [head, ["", *units], *rows])), table)


def test_a_subtotal_after_other_numbers_stops_the_run(tmp_path):
    head, *rows = rows_of(TABLE)
    rows = [["year", "block", *head], *([2020, 1, *row] for row in rows)]
    rows.insert(7, [2020, 1, "Total", *TABLE.iloc[:6, 1:].sum()])
    with pytest.raises(plsreport.InputError, match=r'row 8 \("Total"\)'):
        read(write(tmp_path / "t.csv", rows))


@pytest.mark.parametrize("remarks", [["good", "average", "poor", ""] * 3, ["", "", "average", *[""] * 9]])
def test_a_remark_is_no_summary_row(remarks, tmp_path):
    numbered = TABLE.assign(sample=range(1, 13))
    assert_same(read(write(tmp_path / "t.csv", rows_of(numbered.assign(quality=remarks)))), numbered)
