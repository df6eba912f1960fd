"""Predicting new rows from the sheets alone, so that a saved analysis predicts exactly as a fresh one does."""

from collections import defaultdict

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.learning.learners import KeepColumns, Transforms
from plsreport.calc.learning.nipals import Components
from plsreport.calc.learning.pls import Model
from plsreport.calc.learning.pretreatment import steps_named
from plsreport.calc.learning.scaling import Scaling
from plsreport.calc.statistics.intervals import leverage_factor
from plsreport.calc.statistics.outliers import distances, flags, new_t2_limit
from plsreport.intake.columns.categories import Categories, source_columns
from plsreport.sheets.collection import Sheets
from plsreport.wording.words import Words


def stored_model(sheets: Sheets) -> Model:
    count = int(sheets.parameters["n_components"])

    def matrix(frame: pd.DataFrame, letter: str) -> Array:
        return frame[[f"{letter}{h + 1}" for h in range(count)]].to_numpy(float)

    table, scores, convergence = sheets["Scaling"], sheets["X_Scores"], sheets["Convergence"]
    x, y = table[table["role"] == "x"], table[table["role"] == "y"]
    x_scaling, y_scaling = (Scaling(*part[["mean", "sd", "divisor"]].to_numpy(float).T) for part in (x, y))
    components = Components(
        matrix(sheets["X_Weights"], "w"),
        matrix(sheets["X_Loadings"], "p"),
        matrix(sheets["Y_Loadings"], "q"),
        column_squares(matrix(scores[scores["set"] == "train"], "t")),
        convergence["iterations"].to_numpy(float),
        convergence["last_change"].to_numpy(float),
    )
    return Model(int(sheets.parameters["n_train"]), x_scaling, y_scaling, components)


def stored_categories(sheets: Sheets) -> Categories:
    """Those that the model has a column for. A category that it never met cannot be predicted."""
    categories: dict[str, dict[str, str]] = defaultdict(dict)
    if "Categories" in sheets:
        table = sheets["Categories"]
        for row in table[table["variable"].isin(sheets["X_Weights"]["variable"])].itertuples():
            categories[str(row.column)][str(row.category)] = str(row.variable)
    return dict(categories)


def input_variables(sheets: Sheets) -> list[str]:
    """The columns that new rows must have. Pretreatment also needs those that the model then drops as constant."""
    return sheets["Spectral_Axis" if "Pretreatment" in sheets else "X_Weights"]["variable"].tolist()


def stored_transforms(sheets: Sheets) -> Transforms:
    """What takes rows of `input_variables` to the model's own."""
    names, columns = [], sheets["Scaling"][sheets["Scaling"]["role"] == "x"]
    if "Pretreatment" in sheets:
        names = sheets.parameters["preprocess"].split(", ")
        columns = sheets["Spectral_Axis"]
    saved = {name: cells.to_numpy() for name, cells in columns.items()}
    steps = steps_named(sheets.parameters["missing"], names, saved.get("position"), saved.get("segment"))
    is_modelled = columns["variable"].isin(sheets["X_Weights"]["variable"]).to_numpy()
    kept = [] if is_modelled.all() else [KeepColumns(is_modelled)]
    return Transforms(tuple(step.restored(saved) for step in (*steps, *kept)))


def predict_rows(
    sheets: Sheets, samples: np.ndarray, x: Array, texts: dict[str, np.ndarray], words: Words
) -> pd.DataFrame:
    """One row for each response and sample. A sample that cannot be predicted stays, empty, with the reason."""
    model = stored_model(sheets)
    responses = sheets["Y_Loadings"]["response"].to_numpy(object)
    variables, gaps = input_variables(sheets), np.isnan(x)
    # With no predictor at all, filling the gaps would pass the training mean off as a prediction.
    refused = gaps.any(axis=1) if sheets.parameters["missing"] == "drop" else gaps.all(axis=1)
    reasons = np.full(len(x), "", dtype=object)
    columns = np.array(source_columns(variables, stored_categories(sheets)), dtype=object)
    for row in np.flatnonzero(refused):
        lacking = list(dict.fromkeys(columns[gaps[row]]))
        reasons[row] = words("predict.lacks", names=lacking[:3], count=len(lacking))
    for name, cells in texts.items():
        for row in np.flatnonzero(gaps[:, np.argmax(columns == name)] & (cells != "")):
            refused[row], reasons[row] = True, words("predict.unknown_category", name=name, category=cells[row])
    x = stored_transforms(sheets).apply(x)
    predicted = np.where(refused[:, None], np.nan, model.predict(x))
    reasons[np.isnan(predicted[:, 0]) & ~refused] = words("predict.flat")
    t2, q = (np.where(refused, np.nan, values) for values in distances(model, x))
    count, half_widths = model.components.count, np.full(len(responses), np.nan)
    if "Prediction_Interval" in sheets:
        half_widths = sheets["Prediction_Interval"]["half_width"].to_numpy(float)
    margin = np.outer(leverage_factor(t2, model.n, count), half_widths)
    flag = flags(t2, q, new_t2_limit(model.n, count), sheets["Outliers"]["q_limit"].iloc[0])
    by_sample = {"t2": t2, "q": q, "flag": flag, "reason": reasons}
    return pd.DataFrame(
        {
            "sample": np.tile(samples, len(responses)),
            "response": np.repeat(responses, len(samples)),
            "predicted": predicted.T.ravel(),
            "lower": (predicted - margin).T.ravel(),
            "upper": (predicted + margin).T.ravel(),
            **{name: np.tile(values, len(responses)) for name, values in by_sample.items()},
        }
    )
