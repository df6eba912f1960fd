"""The table that spectroscopists publish: the reference values and the errors of each set. Formulas (54) to (56)."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array
from plsreport.calc.scaling import is_constant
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
        pd.DataFrame(_figures(study.y[test if name == "test" else train], predicted[name])).assign(
            response=study.responses, set=name
        )
        for name in evaluation["set"].unique()
    ]
    return {"Calibration": evaluation.merge(pd.concat(blocks), on=["response", "set"])}


@np.errstate(invalid="ignore", divide="ignore")  # a set of one row has no spread
def _figures(observed: Array, predicted: Array) -> dict[str, Array]:
    """`predicted` may be (repeats, n, q), and then the repeats' errors are pooled."""
    (n, q), mean = observed.shape, observed.mean(axis=0)
    errors = (predicted - observed).reshape(-1, q)
    sd, sep = (np.sqrt(values.var(axis=0) * n / (n - 1)) for values in (observed, errors))  # (54)
    varying = np.where(is_constant(mean, sd), np.nan, sd)
    slope = 1 + np.mean(errors.reshape(-1, n, q) * (observed - mean), axis=(0, 1)) * n / (n - 1) / varying**2  # (55)
    # The error of an exact fit is rounding, and no ratio to it means anything.
    sep_above, rmse = (np.where(size > 1e-7 * varying, size, np.nan) for size in (sep, np.sqrt(np.mean(errors**2, 0))))
    lower, upper = np.percentile(observed, [25, 75], axis=0)
    reference = {"min": observed.min(axis=0), "max": observed.max(axis=0), "mean": mean, "sd": sd}
    return {"sep": sep, "slope": slope, "rpd": sd / sep_above, "rpiq": (upper - lower) / rmse, **reference}  # (56)
