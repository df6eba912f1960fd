"""What each predictor contributes: the coefficients and VIP, with their intervals."""

import numpy as np
import pandas as pd

from plsreport.calc.fitted import Fitted
from plsreport.calc.statistics.intervals import CONFIDENCE
from plsreport.calc.statistics.spectroscopy import selectivity_ratios
from plsreport.calc.study import Study
from plsreport.sheets.declarations import FigureKind, Frames, Parameters, SheetKind, Topic, Values, when
from plsreport.topics.frames import by_response, terms_sheet

FORMULAS = {
    (11, "matrices"): r"W = [w_1, \ldots, w_a], \quad P = [p_1, \ldots, p_a], \quad Q = [q_1, \ldots, q_a]",
    (12, "rotation"): r"R = W (P^{\top} W)^{-1}",
    (13, "coefficients"): r"B = R Q^{\top}",
    (14, "prediction"): r"\hat{Y} = X B + b",
    (15, "vip"): r"\mathrm{VIP}_j = "
    r"\sqrt{\frac{p \sum_{h=1}^{a} \mathrm{SSY}_h \, w_{jh}^2}{\sum_{h=1}^{a} \mathrm{SSY}_h}}",
    (23, "original_scale"): r"B_{\mathrm{raw}} = D_x^{-1} B D_y, \qquad b = \mu_y - \mu_x B_{\mathrm{raw}}",
    (31, "standardized_coefficients"): r"\beta_{jk} = (B_{\mathrm{raw}})_{jk} \, \frac{\sigma_{x_j}}{\sigma_{y_k}}",
    (34, "jackknife"): r"\mathrm{SE}(\hat{\theta}) = \sqrt{\frac{K - 1}{K} \sum_{f=1}^{K} "
    r"\left( \hat{\theta}_{(f)} - \bar{\theta} \right)^2}, \qquad "
    r"\hat{\theta} \pm t_{0.975, K - 1} \, \mathrm{SE}(\hat{\theta})",
    (35, "bootstrap"): r"\left[ \hat{\theta}^{*}_{0.025}, \; \hat{\theta}^{*}_{0.975} \right]",
}
TERMS = (
    Values("response variable", "text"),
    Values("coefficient", "coefficient", "coefficients original_scale"),
    Values("standardized", "column", "coefficients"),
)
_RATIO = Values("selectivity_ratio", "ratio", "selectivity_ratio")
_BOOTSTRAPPED = {"bootstrap": when("interval", "bootstrap")}
SHEETS = (
    SheetKind(
        "Coefficients",
        7,
        "matrices rotation coefficients prediction original_scale",
        "response variable",
        (
            *TERMS,
            Values("direction", "text"),
            Values("scaled", "column"),
            Values("se lower upper", "coefficient", "jackknife bootstrap"),
            _RATIO,
        ),
        {
            "standardized_coefficients": when("scale", "center", "pareto"),
            "jackknife": when("interval", "jackknife"),
            "selectivity_ratio": lambda parameters: "spectrum" in parameters and parameters["n_responses"] > 1,
            **_BOOTSTRAPPED,
        },
    ),
    SheetKind(
        "VIP",
        8,
        "vip",
        "variable",
        (
            Values("rank", "count"),
            Values("variable", "text"),
            Values("vip", "ratio", "vip"),
            Values("lower upper", "column", "jackknife bootstrap"),
            _RATIO,
        ),
        _BOOTSTRAPPED | {"selectivity_ratio": when("spectrum")},
    ),
)
FIGURES = (
    FigureKind("05_variable_importance", "VIP", 30, position_for_spectra=6),
    FigureKind("12_coefficients", "Coefficients", 22),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    terms = coefficient_sheet(study)
    vip = vip_sheet(study)
    n_clear = None
    ranked = pd.Index(study.variables).get_indexer(vip["variable"])
    if interval := study.coefficient_interval:
        terms = terms.assign(**{name: by_response(values) for name, values in vars(interval).items()})
        signs = np.select([terms["lower"] > 0, terms["upper"] < 0], ["positive", "negative"], "unclear")
        terms["direction"] = pd.Series(signs).where(terms["se"].notna())
        n_clear = int(terms["direction"].isin(["positive", "negative"]).sum())
    if interval := study.vip_interval:
        vip = vip.assign(lower=interval.lower[ranked], upper=interval.upper[ranked])
    if study.axis:
        ratios = selectivity_ratios(study.model)
        vip["selectivity_ratio"] = ratios.max(axis=1)[ranked]
        if len(study.responses) > 1:
            terms["selectivity_ratio"] = by_response(ratios)
    return {"Coefficients": terms, "VIP": vip}, {
        "interval": "bootstrap" if study.spec.bootstrap else "jackknife" if study.cv else "none",
        "bootstrap": study.spec.bootstrap,
        "confidence": CONFIDENCE,
        "n_clear": n_clear,
    }


def coefficient_sheet(fitted: Fitted) -> pd.DataFrame:
    model = fitted.model
    sheet = terms_sheet(fitted.responses, fitted.variables, model.coef, model.intercept, model.standardized_coef)
    # Under autoscaling, B of (13) is the standardised coefficient itself.
    if not np.array_equal(model.x_scaling.divisor, model.x_scaling.deviation):
        sheet["scaled"] = by_response(model.scaled_coef)
    return sheet


def vip_sheet(fitted: Fitted) -> pd.DataFrame:
    vip = fitted.model.vip
    order = np.argsort(-vip.round(10), kind="stable")  # rounded, so that equal columns keep their order
    variables = np.array(fitted.variables, dtype=object)
    return pd.DataFrame({"rank": np.arange(1, len(vip) + 1), "variable": variables[order], "vip": vip[order]})


TOPIC = Topic(fill, FORMULAS, SHEETS, FIGURES)
