"""The table that spectroscopists publish: the reference values and the errors of each set. Formulas (54) to (56)."""

import pandas as pd

from plsreport.calc.statistics.spectroscopy import calibration_figures
from plsreport.calc.study import Study


def calibration_sheets(study: Study, sheets: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    train, test, q = study.design.train, study.design.test, len(study.responses)
    predicted = {"train": study.predicted[train], "test": study.predicted[test]}
    if study.cv is not None:
        predicted["cv"] = study.cv.held_out[:, study.count]
    if "nested_predicted" in (rows := sheets["Predictions"]):
        predicted["nested_cv"] = rows["nested_predicted"][rows["set"] == "train"].to_numpy().reshape(q, -1).T
    evaluation = sheets["Evaluation"][["response", "set", "n", "r2", "rmse", "bias"]]
    blocks = [
        pd.DataFrame(calibration_figures(study.y[test if name == "test" else train], predicted[name])).assign(
            response=study.responses, set=name
        )
        for name in evaluation["set"].unique()
    ]
    return {"Calibration": evaluation.merge(pd.concat(blocks), on=["response", "set"])}
