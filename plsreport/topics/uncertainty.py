"""Intervals: the columns that they add to Coefficients and VIP, and the sheet that `predict` takes its own from."""

import numpy as np
import pandas as pd

from plsreport.calc.statistics.intervals import Interval, t_quantile
from plsreport.calc.study import Study
from plsreport.topics.model import by_response

# The errors that a prediction interval may rest on, best first. The training error would make it too narrow.
HELD_OUT_SETS = ("nested_cv", "cv", "test")


def with_coefficient_intervals(sheet: pd.DataFrame, interval: Interval) -> pd.DataFrame:
    columns = {name: by_response(values) for name, values in vars(interval).items()}
    signs = np.select([columns["lower"] > 0, columns["upper"] < 0], ["positive", "negative"], "unclear")
    return sheet.assign(**columns, direction=pd.Series(signs).where(~np.isnan(columns["se"])))


def with_vip_intervals(sheet: pd.DataFrame, study: Study, interval: Interval) -> pd.DataFrame:
    order = pd.Index(study.variables).get_indexer(sheet["variable"])
    return sheet.assign(lower=interval.lower[order], upper=interval.upper[order])


def prediction_interval_sheets(study: Study, evaluation: pd.DataFrame) -> dict[str, pd.DataFrame]:
    source = next((name for name in HELD_OUT_SETS if (evaluation["set"] == name).any()), None)
    if source is None:
        return {}
    errors = evaluation[evaluation["set"] == source]
    freedom = max(len(study.design.train) - study.count - 1, 1)
    freedom = min(freedom, len(study.design.test)) if source == "test" else freedom
    sheet = errors[["response", "set", "rmse"]].assign(df=freedom, t=t_quantile(freedom))
    return {"Prediction_Interval": sheet.assign(half_width=sheet["t"] * sheet["rmse"]).reset_index(drop=True)}
