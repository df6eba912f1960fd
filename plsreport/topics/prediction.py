"""Predicting new rows from the sheets alone, so that a saved analysis predicts exactly as a fresh one does."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.model import Model
from plsreport.calc.nipals import Components
from plsreport.calc.scaling import Scaling
from plsreport.sheets import Sheets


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


def predict_rows(sheets: Sheets, samples: np.ndarray, x: Array) -> pd.DataFrame:
    """One row for each response and sample. A sample with a gap that the model does not fill stays, empty."""
    responses = sheets["Y_Loadings"]["response"].to_numpy(object)
    return pd.DataFrame(
        {
            "sample": np.tile(samples, len(responses)),
            "response": np.repeat(responses, len(samples)),
            "predicted": stored_model(sheets).predict(x).T.ravel(),
        }
    )
