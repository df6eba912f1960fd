"""The sheets that describe the fitted model."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array
from plsreport.calc.study import Study, take_rows

INTERCEPT = "(Intercept)"


def by_component(letter: str, matrix: Array) -> dict[str, Array]:
    return {f"{letter}{h + 1}": matrix[:, h] for h in range(matrix.shape[1])}


def model_sheets(study: Study) -> dict[str, pd.DataFrame]:
    model, parts, train, kept = study.model, study.model.components, study.design.train, study.kept
    numbers = np.arange(1, study.count + 1)
    y_scores = model.y_scores(study.y[train], study.scores[train])
    return {
        "X_Scores": pd.DataFrame(
            {"sample": study.samples[kept], "set": study.sets[kept], **by_component("t", study.scores[kept])}
        ),
        "Y_Scores": pd.DataFrame({"sample": study.samples[train], "set": "train", **by_component("u", y_scores)}),
        "X_Weights": pd.DataFrame({"variable": study.variables, **by_component("w", parts.weights)}),
        "X_Loadings": pd.DataFrame({"variable": study.variables, **by_component("p", parts.x_loadings)}),
        "Y_Loadings": pd.DataFrame(
            {"response": study.responses, **by_component("q", parts.y_loadings), **by_component("c", model.y_weights)}
        ),
        "Explained_Variance": pd.DataFrame(
            {
                "component": numbers,
                "var_x": model.x_variance,
                "var_y": model.y_variance,
                "cum_var_x": model.x_variance.cumsum(),  # (18)
                "cum_var_y": model.y_variance.cumsum(),
            }
        ),
        "Convergence": pd.DataFrame(
            {"component": numbers, "iterations": parts.iterations.astype(int), "last_change": parts.last_change}
        ),
        "Coefficients": coefficient_sheet(study),
        "VIP": vip_sheet(study),
        "Scaling": scaling_sheet(study),
    }


def by_response(slopes: Array, intercepts: Array | None = None) -> Array:
    """A (p, q) matrix as one column of the Coefficients sheet: for each response, the intercept and then the slopes."""
    first = np.full(slopes.shape[1], np.nan) if intercepts is None else intercepts
    return np.vstack([first, slopes]).T.ravel()


def terms_sheet(
    responses: list[str], variables: list[str], coef: Array, intercept: Array, standardized: Array
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "response": np.repeat(np.array(responses, dtype=object), len(variables) + 1),
            "variable": [INTERCEPT, *variables] * len(responses),
            "coefficient": by_response(coef, intercept),
            "standardized": by_response(standardized),
        }
    )


def coefficient_sheet(study: Study) -> pd.DataFrame:
    model = study.model
    sheet = terms_sheet(study.responses, study.variables, model.coef, model.intercept, model.standardized_coef)
    # Under autoscaling, B of (13) is the standardised coefficient itself.
    if not np.array_equal(model.x_scaling.divisor, model.x_scaling.deviation):
        sheet["scaled"] = by_response(model.scaled_coef)
    return sheet


def vip_sheet(study: Study) -> pd.DataFrame:
    vip = study.model.vip
    order = np.argsort(-vip.round(10), kind="stable")  # rounded, so that equal columns keep their order
    variables = np.array(study.variables, dtype=object)
    return pd.DataFrame({"rank": np.arange(1, len(vip) + 1), "variable": variables[order], "vip": vip[order]})


def scaling_sheet(study: Study) -> pd.DataFrame:
    model, train = study.model, study.design.train
    blocks = [
        ("x", study.variables, model.x_scaling, model.fill, take_rows(study.x, train)),
        ("y", study.responses, model.y_scaling, np.nan, study.y[train]),
    ]
    frames = [
        pd.DataFrame(
            {
                "variable": names,
                "role": role,
                "mean": scaling.mean,
                "sd": scaling.deviation,
                "divisor": scaling.divisor,
                "fill": fill,
                "min": np.fmin.reduce(values),
                "max": np.fmax.reduce(values),
            }
        )
        for role, names, scaling, fill, values in blocks
    ]
    return pd.concat(frames, ignore_index=True)
