"""Id numbers are no predictors, wherever they stand."""

import numpy as np
import pytest
from files import read
from support import FAST

import plsreport
from plsreport.web.choices import Choices, proposed_predictors
from plsreport.web.uploads import Upload

IDS = 1000 + 7 * np.arange(30)
SHUFFLED_ROWS = np.random.default_rng(0).permutation(30) + 1
MEASURED = [f"x{j}" for j in range(1, 7)]


@pytest.fixture
def patients(table):
    table.insert(3, "PatientID", IDS)
    return table


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, IDS) for name in ("PatientID", "patient_id", "PATIENTID", "Subject ID", "Sample No", "ID", "No.")),
        *((name, IDS) for name in ("Participant number", "ID_patient", "编号", "患者ID", "住院号")),
        ("Subject", np.arange(30) // 3),
        ("PatientID", np.where(np.arange(30) % 9, IDS, np.nan)),
        ("Index", SHUFFLED_ROWS),
        ("NO", SHUFFLED_ROWS),
    ],
)
def test_id_numbers_are_left_out(table, header, values):
    table.insert(3, header, values)
    dataset = read(table)
    assert dataset.variables == MEASURED
    assert [(note.step, note.column) for note in dataset.notes] == [("left_out_id_number", header)]


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((name, IDS) for name in ("Lipid", "ACID", "Liquid", "Amino acid", "NO", "Index", "Cases", "Samples")),
        *((name, IDS) for name in ("Leaf number", "Grain No", "IDL", "Patients", "NR")),
        ("Case", np.arange(30) % 2),
        ("Tube ID", IDS / 100),
    ],
)
def test_measurements_stay(table, header, values):
    table.insert(3, header, values)
    assert header in read(table).variables


@pytest.mark.parametrize(
    ("x", "is_taken"),
    [
        ("*", False),
        ("x1:x6", False),
        ("x*,P*", False),
        ("*,PatientID", True),
        ("x1,patientid", True),
        ("PatientID:x6", True),
    ],
)
def test_x_takes_an_id_only_by_its_own_name(patients, x, is_taken):
    assert ("PatientID" in read(patients, x=x).variables) == is_taken


def test_the_run_says_what_it_left_out(patients):
    analysis = plsreport.analyze(patients, y="y1", components=1, cv="none")
    assert "PatientID (id numbers)" in repr(analysis)
    assert "names an id" in analysis["Preprocess_Info"].set_index("column").loc["PatientID", "detail"]


def test_a_bundle_that_names_an_id_verifies_with_the_check_that_earlier_releases_saved(patients, tmp_path):
    analysis = plsreport.analyze(patients, y="y1", x="*,PatientID", components=1, cv="none")
    assert analysis["Checks"].set_index("check").loc["label_as_predictor", "status"] == "ok"
    assert plsreport.verify(analysis.save(tmp_path / "out", **FAST))


def test_an_id_is_not_guessed_to_be_the_response(table):
    seen = plsreport.inspect(table.rename(columns={"y1": "yield"}).assign(PatientID=IDS))
    assert seen.columns["role"].tolist()[-2:] == ["response", "id_number"]


def test_responses_are_joined_on_id_numbers_rather_than_on_row_numbers(patients, tmp_path):
    rows = {"index": True, "index_label": "row"}
    patients.drop(columns="y1").to_csv(tmp_path / "x.csv", **rows)
    patients[["y1", "PatientID"]].iloc[::-1].reset_index(drop=True).to_csv(tmp_path / "y.csv", **rows)
    dataset = read(tmp_path / "x.csv", y="*", y_file=tmp_path / "y.csv")
    assert (dataset.roles.responses, dataset.variables) == (["y1"], MEASURED)
    np.testing.assert_allclose(dataset.y[:, 0], patients["y1"])


def test_the_page_does_not_tick_an_id_but_takes_one_that_is_ticked(patients, tmp_path):
    patients.to_csv(tmp_path / "t.csv", index=False)
    upload = Upload("t", tmp_path / "t.csv")
    assert "PatientID" not in proposed_predictors(upload.inspected())
    options = Choices(upload, {}, ["y1"], [*MEASURED, "PatientID"]).options("en")
    assert read(upload.path, **options).variables == list(patients)[1:]
