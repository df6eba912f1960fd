"""Cross-validation of each component count, its nested estimate, and the permutation test."""

import numpy as np
import pandas as pd

from plsreport.calc.fitted import Fitted
from plsreport.calc.study import Study
from plsreport.sheets.declarations import FigureKind, Frames, Parameters, SheetKind, Topic, Values, when

FORMULAS = {
    (25, "rmsecv"): r"\mathrm{RMSECV} = \sqrt{\frac{\mathrm{PRESS}}{n}}, \qquad "
    r"\mathrm{PRESS} = \sum_{i=1}^{n} (y_i - \hat{y}_{(i)})^2",
    (26, "q2"): r"Q^2 = 1 - \frac{\mathrm{PRESS}}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    (27, "pooled_error"): r"C_h = \sqrt{\frac{1}{nq} \sum_{i=1}^{n} \sum_{k=1}^{q} e_{ikh}^2}, \qquad "
    r"\mathrm{SE}_h = \sqrt{\frac{1}{nq} \sum_{k=1}^{q} \operatorname{var}_i (e_{ikh})}",
    (28, "one_sigma"): r"a = \min \left\{ h : C_h - \mathrm{SE}_h < \min_{l} C_l \right\}",
    (32, "nested_cv"): r"Q^2_{\mathrm{nested}} = 1 - \frac{\sum_{f=1}^{K} \sum_{i \in F_f} "
    r"\left( y_i - \hat{y}_{(i)}(a_f) \right)^2}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    (33, "permutation"): r"p_{\mathrm{perm}} = \frac{1 + \sum_{m=1}^{M} \mathbf{1} (Q^2_m \geq Q^2)}{M + 1}",
}
_Q2 = Values("q2", "ratio", "q2")
_COUNT = Values("components", "count")
SHEETS = (
    SheetKind(
        "Cross_Validation",
        19,
        "rmsecv q2",
        "response components",
        (Values("response", "text"), _COUNT, Values("rmsecv", "response", "rmsecv"), _Q2),
    ),
    SheetKind(
        "Component_Selection",
        20,
        "q2 pooled_error",
        "components",
        (_COUNT, Values("pooled_error", "ratio", "pooled_error"), Values("se", "column", "pooled_error"), _Q2),
        {"one_sigma": when("select", "onesigma")},
    ),
    SheetKind("Nested_CV", 21, "nested_cv", "fold", (Values("fold n", "count"), _COUNT)),
    SheetKind(
        "Permutation_Test",
        22,
        "q2 permutation",
        "",
        (
            _Q2,
            Values("permutations", "count"),
            Values("p_value", "column", "permutation"),
            Values("highest_null_q2", "column"),
        ),
    ),
    SheetKind("Permutation_Null", 23, "q2 permutation", "permutation", (Values("permutation", "count"), _COUNT, _Q2)),
)
FIGURES = (
    FigureKind("08_cross_validation", "Cross_Validation", 10),
    FigureKind("09_permutation_test", "Permutation_Null", 11),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    sheets = validation_sheets(study)
    if test := study.permutation:
        total = len(test.null_q2)
        counts = study.count if test.null_choices is None else test.null_choices
        result = {"permutations": total, "p_value": test.p_value, "highest_null_q2": test.null_q2.max()}
        null = {"permutation": np.arange(1, total + 1), "components": counts, "q2": test.null_q2}
        sheets |= {
            "Permutation_Test": pd.DataFrame({"q2": [test.q2], **result}),
            "Permutation_Null": pd.DataFrame(null),
        }
    return sheets, {}


def validation_sheets(fitted: Fitted) -> Frames:
    if not fitted.cv:
        return {}
    curve = fitted.cv.curve
    counts = np.arange(len(curve.rmsecv))
    each_response = {
        "response": np.repeat(np.array(fitted.responses, dtype=object), len(counts)),
        "components": np.tile(counts, len(fitted.responses)),
        "rmsecv": curve.rmsecv.T.ravel(),
        "q2": curve.q2.T.ravel(),
    }
    pooled = {"components": counts, "pooled_error": curve.pooled, "se": curve.pooled_se, "q2": curve.q2.mean(axis=1)}
    sheets = {"Cross_Validation": pd.DataFrame(each_response), "Component_Selection": pd.DataFrame(pooled)}
    if fitted.nested:
        sizes = list(map(len, fitted.design.outer))
        chosen = {"fold": range(1, len(sizes) + 1), "n": sizes, "components": fitted.nested.choices}
        sheets["Nested_CV"] = pd.DataFrame(chosen)
    return sheets


TOPIC = Topic(fill, FORMULAS, SHEETS, FIGURES)
