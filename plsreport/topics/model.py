"""The components: scores, weights, loadings, and the variance that they explain."""

import numpy as np
import pandas as pd

from plsreport.calc.fitted import Fitted
from plsreport.sheets.declarations import FigureKind, Frames, SheetKind, Topic, Values
from plsreport.topics.data import SCALED
from plsreport.topics.frames import by_component

FORMULAS = {
    (2, "decomposition"): r"X = T P^{\top} + E, \qquad Y = U Q^{\top} + F",
    (4, "x_weights"): r"w_h = \frac{X_h^{\top} u_h}{u_h^{\top} u_h}, \qquad "
    r"w_h \leftarrow \frac{w_h}{\lVert w_h \rVert_2}",
    (5, "x_scores"): r"t_h = X_h w_h",
    (6, "y_weights"): r"c_h = \frac{Y_h^{\top} t_h}{t_h^{\top} t_h}, \qquad "
    r"c_h \leftarrow \frac{c_h}{\lVert c_h \rVert_2}",
    (7, "y_scores"): r"u_h = \frac{Y_h c_h}{c_h^{\top} c_h}",
    (8, "convergence"): r"\lVert u_h^{(k)} - u_h^{(k-1)} \rVert_2 < \varepsilon",
    (9, "loadings"): r"p_h = \frac{X_h^{\top} t_h}{t_h^{\top} t_h}, \qquad q_h = \frac{Y_h^{\top} t_h}{t_h^{\top} t_h}",
    (10, "deflation"): r"X_{h+1} = X_h - t_h p_h^{\top}, \qquad Y_{h+1} = Y_h - t_h q_h^{\top}",
    (16, "x_variance"): r"\mathrm{VarX}_h = "
    r"\frac{\lVert X_h \rVert_F^2 - \lVert X_{h+1} \rVert_F^2}{\lVert X_1 \rVert_F^2}",
    (17, "y_variance"): r"\mathrm{VarY}_h = "
    r"\frac{\lVert Y_h \rVert_F^2 - \lVert Y_{h+1} \rVert_F^2}{\lVert Y_1 \rVert_F^2}",
    (18, "cumulative_variance"): r"\mathrm{CumVarX}_k = \sum_{h=1}^{k} \mathrm{VarX}_h, \qquad "
    r"\mathrm{CumVarY}_k = \sum_{h=1}^{k} \mathrm{VarY}_h",
}
SAMPLE = Values("sample set", "text")
VARIABLE = Values("variable", "text")
SHEETS = (
    SheetKind(
        "X_Scores",
        5,
        "decomposition x_weights x_scores",
        "sample",
        (SAMPLE, Values("t", "column")),
        per_sample=True,
        is_summarised=True,
    ),
    SheetKind("X_Loadings", 6, "decomposition loadings deflation", "variable", (VARIABLE, Values("p", "column"))),
    SheetKind(
        "Explained_Variance",
        10,
        "x_variance y_variance cumulative_variance",
        "component",
        (
            Values("component", "count"),
            Values("var_x", "share", "x_variance"),
            Values("var_y", "share", "y_variance"),
            Values("cum_var_x cum_var_y", "share", "cumulative_variance"),
        ),
    ),
    SheetKind(
        "Scaling",
        14,
        "standardize",
        "role variable",
        (Values("variable role", "text"), Values("mean sd fill min max", "variable"), Values("divisor", "own")),
        SCALED,
    ),
    SheetKind("X_Weights", 15, "x_weights", "variable", (VARIABLE, Values("w", "column"))),
    SheetKind(
        "Y_Loadings", 16, "y_weights loadings", "response", (Values("response", "text"), Values("q c", "column"))
    ),
    SheetKind(
        "Y_Scores", 17, "y_scores", "sample", (SAMPLE, Values("u", "column")), per_sample=True, is_summarised=True
    ),
    # How NIPALS stopped depends on rounding, and is no part of the result.
    SheetKind(
        "Convergence",
        18,
        "convergence",
        "component",
        (Values("component", "count"), Values("iterations last_change", "unchecked")),
    ),
)
FIGURES = (
    FigureKind("01_score_plot", "X_Scores", 1),
    FigureKind("02_loading_plot", "X_Loadings", 2),
    FigureKind("03_biplot", "X_Loadings", 31),
)


def model_sheets(fitted: Fitted) -> Frames:
    model, parts = fitted.model, fitted.model.components
    train, kept = fitted.design.train, fitted.kept
    numbers = np.arange(1, fitted.count + 1)
    y_scores = model.y_scores(fitted.y[train], fitted.scores[train])
    return {
        "X_Scores": pd.DataFrame(
            {"sample": fitted.samples[kept], "set": fitted.sets[kept], **by_component("t", fitted.scores[kept])}
        ),
        "Y_Scores": pd.DataFrame({"sample": fitted.samples[train], "set": "train", **by_component("u", y_scores)}),
        "X_Weights": pd.DataFrame({"variable": fitted.variables, **by_component("w", parts.weights)}),
        "X_Loadings": pd.DataFrame({"variable": fitted.variables, **by_component("p", parts.x_loadings)}),
        "Y_Loadings": pd.DataFrame(
            {"response": fitted.responses, **by_component("q", parts.y_loadings), **by_component("c", model.y_weights)}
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
        "Scaling": scaling_sheet(fitted),
    }


def scaling_sheet(fitted: Fitted) -> pd.DataFrame:
    model, prepared, train = fitted.model, fitted.prepared, fitted.prepared.for_final_model
    # With pretreatment, the fill values are not in the units of this sheet. They stand in Spectral_Axis.
    filled_with = prepared.fill[prepared.varying] if len(prepared.transforms.each) == 1 else np.nan
    blocks = [
        ("x", fitted.variables, model.x_scaling, filled_with, train.x),
        ("y", fitted.responses, model.y_scaling, np.nan, train.y),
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


TOPIC: Topic[Fitted] = Topic(lambda study: (model_sheets(study), {}), FORMULAS, SHEETS, FIGURES)
