"""Responses from another file or sheet."""

import numpy as np
import pandas as pd
import pytest
from files import assert_same, clean, read, rows_of, write, write_book
from support import FAST

import plsreport

TABLE = clean().assign(sample=[f"Pr {i}" for i in range(1, 13)])
X, Y = TABLE.drop(columns="y1"), TABLE[["sample", "y1"]]
SHUFFLED = Y.sample(frac=1, random_state=0)


def files(folder, x, y):
    x.to_csv(folder / "x.csv", index=False)
    y.to_csv(folder / "y.csv", index=False)
    return {"path": folder / "x.csv", "y_file": folder / "y.csv"}


@pytest.mark.parametrize(
    "y",
    [
        Y,
        Y[["y1"]],
        SHUFFLED,
        SHUFFLED.assign(other=3.5)[["other", "y1", "sample"]],
        SHUFFLED.rename(columns={"sample": "Product"}),
        SHUFFLED.assign(sample=lambda y: [f"PR{int(name[3:]):03}" for name in y["sample"]]),
        SHUFFLED.set_index("sample").T.reset_index(),
    ],
)
def test_each_row_gets_its_own_response(y, tmp_path):
    assert_same(read(**files(tmp_path, X, y)), TABLE)


def test_ids_win_over_row_counters(tmp_path):
    x, y = (part.reset_index(drop=True).reset_index() for part in (X, SHUFFLED))
    np.testing.assert_array_equal(read(**files(tmp_path, x, y)).y[:, 0], TABLE["y1"])


def test_a_sheet_of_responses(tmp_path):
    path = write_book(tmp_path / "t.xlsx", Lab=rows_of(SHUFFLED), Scans=rows_of(X))
    assert_same(read(path, y_sheet="Lab"), TABLE)
    assert_same(read(write(tmp_path / "x.csv", rows_of(X)), y="*", y_file=path, y_sheet=1), TABLE)


def test_replicate_scans_share_one_response(tmp_path):
    x = X.assign(sample=np.repeat(X["sample"][:6], 2).to_numpy())
    np.testing.assert_array_equal(read(**files(tmp_path, x, Y[:6][::-1])).y[:, 0], np.repeat(Y["y1"][:6], 2))


def test_rows_without_a_partner_are_named(tmp_path):
    options = files(tmp_path, X[1:], SHUFFLED[SHUFFLED["sample"] != "Pr 7"])
    a = plsreport.analyze(options.pop("path"), y="y1", permutations=0, **options)
    assert a["Predictions"].query("set == 'new'")["sample"].tolist() == ["Pr 7"]
    assert [text[-5:] for _, text in a.remarks()[:2]] == ["Pr 7.", "Pr 1."]
    out = a.save(tmp_path / "out", keep_original=True, **FAST)
    assert plsreport.verify(out)
    assert plsreport.load(out).remarks() == a.remarks()
    again = plsreport.load(out).save(tmp_path / "again", keep_original=True, **FAST)
    for name in ("x.csv", "y.csv"):
        assert (again / "original" / name).read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (Y[["y1"]][1:], "12 samples and y.csv has 11"),
        (Y.assign(sample=list("abcdefghijkl")), r'No id of x.csv \("Pr 1"'),
        (SHUFFLED.replace({"Pr 2": "Pr 1"}), "stands more than once"),
        (Y.assign(sample=["pr 1", *(f"Pr {i:02}" for i in range(1, 12))]), r'row 2 \("pr 1"\), row 3 \("Pr 01"\)'),
        (SHUFFLED.astype(object).replace({Y["y1"][0]: "n.d."}), r'y.csv: the numeric column "y1" has text'),
    ],
)
def test_a_doubtful_join_stops(y, message, tmp_path):
    with pytest.raises(plsreport.InputError, match=message):
        read(**files(tmp_path, X, y))


def test_a_single_column_with_decimal_commas(tmp_path):
    options = files(tmp_path, X, Y)
    Y[["y1"]].to_csv(options["y_file"], index=False, sep=";", decimal=",")
    assert_same(read(**options), TABLE)


NUMBERS = list(range(101, 113))


@pytest.mark.parametrize(
    ("x_name", "y_columns", "ids", "options"),
    [
        ("ID", ["y1", "Sample"], TABLE["sample"], {}),
        ("ID", ["y1", "Product"], TABLE["sample"], {"id": "ID"}),
        ("subject", ["y1", "subject"], NUMBERS, {}),
        ("Probe", ["Lab", "y1"], NUMBERS, {}),
    ],
)
def test_ids_are_found_by_their_values(x_name, y_columns, ids, options, tmp_path):
    x = X.assign(sample=ids).rename(columns={"sample": x_name})
    y = Y.assign(**{name: ids for name in y_columns if name != "y1"})[y_columns].iloc[::-1]
    dataset = read(**files(tmp_path, x, y), **options)
    np.testing.assert_array_equal(dataset.y[:, 0], TABLE["y1"])


def test_a_shared_batch_column_is_no_key(tmp_path):
    x, y = (part.assign(batch=np.repeat([1, 2], 6))[["batch", *part]] for part in (X, Y))
    within_batches = [5, 4, 3, 2, 1, 0, 6, 7, 8, 9, 11, 10]
    np.testing.assert_array_equal(read(**files(tmp_path, x, y.iloc[within_batches])).y[:, 0], TABLE["y1"])
    x, y = (part.drop(columns="sample").assign(plot=list("abcdef") * 2) for part in (x, y))
    with pytest.raises(plsreport.InputError, match='"plot" is in another order'):
        read(**files(tmp_path, x, y.iloc[within_batches]))


def test_a_predictor_among_the_responses_is_explained(tmp_path):
    with pytest.raises(plsreport.InputError, match=r'"temp" is in y\.csv, from which only responses'):
        read(**files(tmp_path, X, Y.assign(temp=20.5)), x="x1,temp")


def test_an_excluded_key_is_not_named_in_the_notes(tmp_path):
    dataset = read(**files(tmp_path, X, SHUFFLED.iloc[1:]), exclude="sample")
    assert [note.sample for note in dataset.notes if note.step == "no_response_row"] == [None]


COUNTER, TURNED = np.arange(1, 13), np.roll(np.arange(1, 13), 5)


@pytest.mark.parametrize(
    ("in_x", "in_y"),
    [
        (
            {"sample": COUNTER, "batch_id": np.repeat([1, 2, 3], 4)},
            {"sample": COUNTER, "batch_id": np.repeat([1, 2, 3], 4)},
        ),
        ({"sample": COUNTER, "plot_id": TURNED}, {"sample": COUNTER}),
        ({"sample": COUNTER, "place": COUNTER[::-1]}, {"sample": COUNTER, "place": TURNED}),
        ({"age": TURNED // 2 + 3}, {"id": COUNTER}),
        ({"No": COUNTER}, {"rank": TURNED}),
        ({"sample": X["sample"], "run": COUNTER[::-1]}, {"run": TURNED, "sample": X["sample"]}),
        ({"sample": X["sample"], "by": ["Ann", "Bob"] * 6}, {"sample": X["sample"], "by": ["Bob", "Ann"] * 6}),
    ],
)
def test_other_numbers_do_not_disturb_rows_that_are_in_order(in_x, in_y, tmp_path):
    x, y = (pd.DataFrame(ids).join(part.drop(columns="sample")) for ids, part in ((in_x, X), (in_y, Y)))
    np.testing.assert_array_equal(read(**files(tmp_path, x, y)).y[:, 0], TABLE["y1"])
