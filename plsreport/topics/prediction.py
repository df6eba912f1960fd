"""Predicting new rows from the sheets alone, so that a saved analysis predicts exactly as a fresh one does."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.model import Model
from plsreport.calc.nipals import Components
from plsreport.calc.scaling import Scaling
from plsreport.sheets import Sheets
from plsreport.words import Words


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
    return Model(int(sheets.parameters["n_train"]), x["fill"].to_numpy(float), x_scaling, y_scaling, components)


def predict_rows(sheets: Sheets, samples: np.ndarray, x: Array, words: Words) -> pd.DataFrame:
    """One row for each response and sample. A sample that cannot be predicted stays, empty, with the reason."""
    model, responses = stored_model(sheets), sheets["Y_Loadings"]["response"].to_numpy(object)
    variables, gaps = sheets["X_Weights"]["variable"].to_numpy(object), np.isnan(x)
    # With no predictor at all, filling the gaps would pass the training mean off as a prediction.
    refused = np.logical_or(gaps.all(axis=1), (gaps & np.isnan(model.fill)).any(axis=1))
    reasons = np.full(len(x), "", dtype=object)
    for row in np.flatnonzero(refused):
        reasons[row] = words("predict.lacks", names=variables[gaps[row]][:3].tolist(), count=int(gaps[row].sum()))
    predicted = np.where(refused[:, None], np.nan, model.predict(x))
    return pd.DataFrame(
        {
            "sample": np.tile(samples, len(responses)),
            "response": np.repeat(responses, len(samples)),
            "predicted": predicted.T.ravel(),
            "reason": np.tile(reasons, len(responses)),
        }
    )
