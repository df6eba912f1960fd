"""The sheets that say how well the model fits and predicts."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array
from plsreport.calc.learning.validation import CrossValidation
from plsreport.calc.statistics.metrics import adjusted_r2, evaluate
from plsreport.calc.study import Study


def performance_sheets(study: Study) -> dict[str, pd.DataFrame]:
    sheets = {"Evaluation": evaluation_sheet(study), "Predictions": prediction_sheet(study)}
    return sheets if study.cv is None else sheets | cross_validation_sheets(study, study.cv)


def evaluation_rows(study: Study, name: str, observed: Array, predicted: Array) -> pd.DataFrame:
    metrics = evaluate(observed, predicted)
    r2 = metrics.pop("r2")
    r2_adj = adjusted_r2(r2, len(observed), study.count) if name == "train" else np.nan
    return pd.DataFrame(
        {"response": study.responses, "set": name, "n": len(observed), "r2": r2, "r2_adj": r2_adj, **metrics}
    )


def evaluation_sheet(study: Study) -> pd.DataFrame:
    train, test = study.design.train, study.design.test
    blocks = [evaluation_rows(study, "train", study.y[train], study.predicted[train])]
    if study.cv is not None:
        blocks.append(evaluation_rows(study, "cv", study.y[train], study.cv.held_out[:, study.count]))
    if len(test):
        blocks.append(evaluation_rows(study, "test", study.y[test], study.predicted[test]))
    # Each block is indexed by response, so sorting on the index groups the rows by response.
    return pd.concat(blocks).sort_index(kind="stable").reset_index(drop=True)


def prediction_sheet(study: Study) -> pd.DataFrame:
    kept, q = study.kept, len(study.responses)
    held_out = np.full(study.y.shape, np.nan)
    if study.cv is not None:
        held_out[study.design.train] = study.cv.held_out[:, study.count].mean(axis=0)
    observed, predicted = study.y[kept].T.ravel(), study.predicted[kept].T.ravel()
    return pd.DataFrame(
        {
            "response": np.repeat(np.array(study.responses, dtype=object), len(kept)),
            "sample": np.tile(study.samples[kept], q),
            "set": np.tile(study.sets[kept], q),
            "observed": observed,
            "predicted": predicted,
            "residual": observed - predicted,
            "cv_predicted": held_out[kept].T.ravel(),
        }
    )


def cross_validation_sheets(study: Study, cv: CrossValidation) -> dict[str, pd.DataFrame]:
    curve = cv.curve
    counts = np.arange(len(curve.rmsecv))
    return {
        "Cross_Validation": pd.DataFrame(
            {
                "response": np.repeat(np.array(study.responses, dtype=object), len(counts)),
                "components": np.tile(counts, len(study.responses)),
                "rmsecv": curve.rmsecv.T.ravel(),
                "q2": curve.q2.T.ravel(),
            }
        ),
        "Component_Selection": pd.DataFrame(
            {"components": counts, "pooled_error": curve.pooled, "se": curve.pooled_se, "q2": curve.q2.mean(axis=1)}
        ),
    }
