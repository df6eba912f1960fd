"""Which columns are taken, and what stops a run."""

import numpy as np
import pandas as pd
import pytest
from files import read
from support import make_table

import plsreport


def predictors(table, **options):
    return plsreport.analyze(table, y="y1", components=1, cv="none", **options)["X_Loadings"]["variable"].tolist()


def with_block(names):
    table = make_table(n=12, p=len(names) + 1)
    return table.set_axis(["y1", "moisture", *names], axis=1)


def test_text_ids_and_phone_numbers_are_left_out(table):
    table = table.assign(name="Ann", phone=13800000000 + 7 * np.arange(30), blank=np.nan)
    table.insert(0, "编号", np.arange(30) * 3)
    a = plsreport.analyze(table, y="y1")
    assert a["X_Loadings"]["variable"].tolist() == [f"x{j}" for j in range(1, 7)]
    assert a["X_Scores"]["sample"].tolist() == list(range(0, 90, 3))
    assert a["Preprocess_Info"].query("step.str.startswith('left_out')")["column"].tolist() == [
        "name",
        "phone",
        "blank",
    ]


def test_names_become_the_id_only_when_asked(table):
    table.insert(0, "patient", [f"00{i}" for i in range(29)] + ["NA"])
    table["patient"] = "p" + table["patient"]
    assert plsreport.analyze(table, y="y1")["X_Scores"]["sample"].tolist() == list(range(1, 31))
    assert plsreport.analyze(table, y="y1", id="patient")["X_Scores"]["sample"].tolist() == table["patient"].tolist()


def test_ids_stay_as_written(table, tmp_path):
    ids = [f"{i:03}" for i in range(29)] + ["NA"]
    table.insert(0, "sample", ids)
    table.to_csv(tmp_path / "t.csv", index=False)
    assert plsreport.analyze(tmp_path / "t.csv", y="y1")["X_Scores"]["sample"].tolist() == ids


def test_a_spectrum_is_taken_alone():
    names = [f"{900 + 2 * j} nm" for j in range(50)]
    assert predictors(with_block(names)) == names


def test_numbered_columns_beside_others_need_telling():
    names = [f"Q{j + 1}" for j in range(50)]
    with pytest.raises(plsreport.InputError, match=r'(?s)--x "Q1:Q50".*--x "Q1:Q50,moisture"'):
        predictors(with_block(names))
    assert predictors(with_block(names), x="Q1:Q50,moisture") == [*names, "moisture"]


def test_names_ranges_globs_and_commas(table):
    table = table.rename(columns={"x1": "1,3-acid", "x2": "ratio a:b", "x3": 900.0})
    assert predictors(table, x="1,3-acid,RATIO  a:b") == ["1,3-acid", "ratio a:b"]
    assert predictors(table, x=["900:x4", "x6"]) == ["900", "x4", "x6"]
    assert predictors(table, exclude="x*") == ["1,3-acid", "ratio a:b", "900"]


def changed(row, column, value):
    table = make_table().astype(object)
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (changed(4, "x2", "1.2.3"), {}, r'column "x2" has text in row 6 \("1.2.3"\)'),
        (changed(4, "x2", np.inf), {}, '"x2" is infinite in row 6'),
        (changed(slice(None), "y1", "high"), {}, 'response "y1" holds text'),
        (changed(slice(None), "y1", 0.1), {}, "same value in every training row"),
        (changed(slice(0, 9), "x5", np.nan), {}, r'lose 10 of the 30 rows.*"x5" \(10\).*--exclude.*--missing mean'),
        (make_table(), {"x": "x11"}, 'no column "x11".*Did you mean "x1"'),
        (make_table().rename(columns={"x2": "x1"}), {}, 'columns 2 and 3 are both named "x1"'),
        (make_table(n=2), {}, "at least 3"),
        (make_table().assign(part="a"), {"test_rows": "part=b"}, 'Its values are "a"'),
    ],
)
def test_what_cannot_be_read_rightly_stops_the_run(table, options, message, tmp_path):
    pd.DataFrame(table).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(plsreport.InputError, match=message):
        plsreport.analyze(tmp_path / "t.csv", y="y1", **options)


@pytest.mark.parametrize(
    ("header", "values", "role"),
    [
        ("PatientID", 100 + 3 * np.arange(30), "id"),
        ("Sample ID", 202401010000 + 3 * np.arange(30), "id"),
        ("National ID", [f"1101011990030712{i:02}" for i in range(30)], None),
        ("phone", 13800000001 + 7 * (np.arange(30) // 2), None),
        ("NationalID", [f"733-45-67{i:02}" for i in range(30)], None),
        ("gdp", 43863790872 + 7 * (np.arange(30) // 2), "predictor"),
        ("cells", 1e10 * (1 + np.arange(30) % 3), "predictor"),
        ("Lipid", 100 + np.arange(30) % 7, "predictor"),
        ("Cases", 100 + np.arange(30) % 7, "predictor"),
        ("Index", 100.5 + np.arange(30) % 7, "predictor"),
    ],
)
def test_the_role_of_a_first_column(table, header, values, role):
    table.insert(0, header, values)
    roles = read(table).roles
    assert ("id" if roles.id == header else "predictor" if header in roles.predictors else None) == role


@pytest.mark.parametrize("header", ["id", "PatientID"])
def test_the_id_survives_a_filter_and_a_star(table, header):
    table.insert(0, header, 100 + 3 * np.arange(30))
    for dataset in (read(table.iloc[2:]), read(table.iloc[2:], x="*")):
        assert (dataset.samples[0], dataset.variables[0]) == (106, "x1")


def test_excluding_wavelengths_lets_in_no_other_column():
    names = [f"{900 + 2 * j}" for j in range(55)]
    assert predictors(with_block(names), exclude="920:940") == names[:10] + names[21:]


def test_years_are_no_spectrum():
    with pytest.raises(plsreport.InputError, match='--x "1960:2019,moisture"'):
        predictors(with_block(list(map(str, range(1960, 2020)))))


@pytest.mark.parametrize("option", ["x", "group"])
def test_genotypes_are_not_merged(table, option):
    with pytest.raises(plsreport.InputError, match="differ only in letter case"):
        read(table.assign(gene=["AA", "Aa", "aa"] * 10), **{option: "gene"})
