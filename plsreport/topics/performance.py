"""How well the model fits and predicts, the headline figure, and the verdict."""

import numpy as np
import pandas as pd

from plsreport.calc.fitted import Fitted
from plsreport.calc.statistics.intervals import t_quantile
from plsreport.calc.statistics.tasks import SIGNIFICANT_BELOW, WEAK_BELOW
from plsreport.calc.study import Study
from plsreport.sheets.declarations import FigureKind, Frames, Parameters, SheetKind, Topic, Values, when
from plsreport.topics.frames import rows_by_response

# The errors that a prediction interval may rest on, best first. The training error would make it too narrow.
HELD_OUT_SETS = ("nested_cv", "cv", "test")

FORMULAS = {
    (19, "r2"): r"R^2 = 1 - \frac{\sum_{i=1}^{n} (y_i - \hat{y}_i)^2}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    (20, "rmse"): r"\mathrm{RMSE} = \sqrt{\frac{1}{n} \sum_{i=1}^{n} (y_i - \hat{y}_i)^2}",
    (21, "mae"): r"\mathrm{MAE} = \frac{1}{n} \sum_{i=1}^{n} \lvert y_i - \hat{y}_i \rvert",
    (22, "r2_adjusted"): r"R_{\mathrm{adj}}^2 = 1 - (1 - R^2) \frac{n - 1}{n - a - 1}",
    (24, "bias"): r"\mathrm{Bias} = \frac{1}{n} \sum_{i=1}^{n} (\hat{y}_i - y_i)",
    (40, "prediction_interval"): r"\hat{y} \pm t_{0.975, n - a - 1} \, s "
    r"\sqrt{\frac{1 + \ell}{1 + (a + 1) / n}}, \qquad "
    r"\ell = \frac{1}{n} + \frac{T^2}{n - 1}",
}
SET = Values("response set", "text")
RMSE = Values("rmse", "response", "rmse")
ERRORS = SET, Values("n", "count", "dimensions"), Values("r2", "ratio", "r2"), RMSE, Values("bias", "response", "bias")
_NESTED = {"nested_cv": when("outer_folds")}
SHEETS = (
    SheetKind(
        "Evaluation",
        9,
        "r2 rmse mae r2_adjusted bias",
        "response set",
        (
            *ERRORS,
            Values("mae", "response", "mae"),
            Values("r2_adj", "ratio", "r2_adjusted"),
            Values("verdict", "text"),
        ),
        _NESTED,
    ),
    SheetKind(
        "Predictions",
        11,
        "prediction",
        "response sample",
        (
            Values("response sample set", "text"),
            Values("predicted residual", "response", "prediction"),
            Values("observed cv_predicted nested_predicted", "response"),
        ),
        _NESTED,
        per_sample=True,
        is_summarised=True,
    ),
    SheetKind(
        "Prediction_Interval",
        25,
        "prediction_interval",
        "response",
        (
            SET,
            RMSE,
            Values("df", "count"),
            Values("t", "column"),
            Values("half_width", "response", "prediction_interval"),
        ),
    ),
)
FIGURES = (
    FigureKind("04_pred_vs_actual", "Predictions", 3),
    FigureKind("06_true_vs_pred_line", "Predictions", 32, per_sample=True),
    FigureKind("07_residual_diagnostics", "Predictions", 4),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    evaluation = evaluation_sheet(study)
    leading = evaluation[study.task.headline][evaluation["set"] == study.headline_set]
    evaluation["verdict"] = leading.map(study.verdict)
    return {"Evaluation": evaluation, "Predictions": prediction_sheet(study), **_interval_sheets(study)}, {
        "headline_set": study.headline_set,
        "headline_r2": float(leading.mean()),
        "verdict": study.verdict(leading.mean()),
        "weak_below": WEAK_BELOW,
        "significant_below": SIGNIFICANT_BELOW,
    }


def evaluation_sheet(fitted: Fitted) -> pd.DataFrame:
    sets = {}
    for name, scores in fitted.performance.items():
        n, r2 = len(fitted.outcomes[name][0]), scores["r2"]
        freedom = n - fitted.count - 1
        adjusted = 1 - (1 - r2) * (n - 1) / freedom if name == "train" and freedom > 0 else np.nan  # (22)
        sets[name] = {"n": n, "r2": r2, "r2_adj": adjusted} | scores
    return rows_by_response(fitted.responses, sets)


def prediction_sheet(fitted: Fitted) -> pd.DataFrame:
    kept, q = fitted.kept, len(fitted.responses)
    columns = {"observed": fitted.y, "predicted": fitted.predicted, "residual": fitted.y - fitted.predicted}
    columns["cv_predicted"] = np.full(fitted.y.shape, np.nan)
    if fitted.cv:
        columns["cv_predicted"][fitted.design.train] = fitted.outcomes["cv"][1].mean(axis=0)
    if fitted.nested:
        columns["nested_predicted"] = np.full(fitted.y.shape, np.nan)
        columns["nested_predicted"][fitted.design.train] = fitted.nested.held_out[0]
    return pd.DataFrame(
        {
            "response": np.repeat(np.array(fitted.responses, dtype=object), len(kept)),
            "sample": np.tile(fitted.samples[kept], q),
            "set": np.tile(fitted.sets[kept], q),
            **{name: values[kept].T.ravel() for name, values in columns.items()},
        }
    )


def _interval_sheets(study: Study) -> Frames:
    """The sheet that `predict` takes its intervals from."""
    source = next((name for name in HELD_OUT_SETS if name in study.performance), None)
    if source is None:
        return {}
    freedom = max(len(study.design.train) - study.count - 1, 1)
    freedom = min(freedom, len(study.design.test)) if source == "test" else freedom
    rmse, t = study.performance[source]["rmse"], t_quantile(freedom)
    columns = {"rmse": rmse, "df": freedom, "t": t, "half_width": t * rmse}
    return {"Prediction_Interval": rows_by_response(study.responses, {source: columns})}


TOPIC = Topic(fill, FORMULAS, SHEETS, FIGURES)
