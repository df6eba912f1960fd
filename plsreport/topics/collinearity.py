"""Why PLS was needed: correlations, variance inflation, and how least squares fares."""

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.learning.learners import Chain, KeepColumns
from plsreport.calc.learning.least_squares import LeastSquares, NoUniqueSolution, variance_inflation
from plsreport.calc.statistics.correlation import correlations
from plsreport.calc.study import Study
from plsreport.intake.columns.categories import Categories, source_columns
from plsreport.sheets.declarations import Frames, Parameters, SheetKind, Topic, Values
from plsreport.topics.coefficients import TERMS
from plsreport.topics.frames import by_component, rows_by_response, terms_sheet

MOST_CORRELATED = 50  # predictors; nobody reads a larger matrix
MOST_COMPARED = 500  # predictors; beyond this the comparison would take longer than the analysis
HIGH_VIF = 10

FORMULAS = {
    (42, "correlation"): r"r = \frac{\sum_{i=1}^{n} (x_i - \bar{x}) (y_i - \bar{y})}"
    r"{\sqrt{\sum_{i=1}^{n} (x_i - \bar{x})^2 \sum_{i=1}^{n} (y_i - \bar{y})^2}}",
    (44, "vif"): r"\mathrm{VIF}_j = \frac{1}{1 - R_j^2}",
    (48, "ols"): r"B_{\mathrm{OLS}} = (X_1^{\top} X_1)^{-1} X_1^{\top} Y_1",
}
_CORRELATED = Values("number", "count"), Values("variable role", "text"), Values("r", "ratio", "correlation")
_INFLATED = Values("variable", "text"), Values("tolerance", "column", "vif"), Values("vif", "ratio", "vif")
_COMPARED = (
    Values("response set", "text"),
    Values("r2_pls", "ratio", "r2"),
    Values("rmse_pls", "response", "rmse"),
    Values("r2_ols", "ratio", "ols"),
    Values("rmse_ols", "response", "ols"),
)
SHEETS = (
    SheetKind("Correlations", 28, "correlation", "variable", _CORRELATED),
    SheetKind("VIF", 29, "vif", "variable", _INFLATED),
    SheetKind("OLS_Comparison", 33, "r2 rmse ols", "response set", _COMPARED),
    SheetKind("OLS_Coefficients", 34, "original_scale ols", "response variable", TERMS),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    """Its parameters say why any sheet is left out."""
    x, y = study.prepared.for_final_model.x, study.prepared.for_final_model.y
    n, p = x.shape
    categories = study.dataset.categories
    columns = _without_base_categories(study.variables, categories)
    sheets: Frames = {}
    facts: Parameters = {"most_correlated": MOST_CORRELATED, "most_compared": MOST_COMPARED}
    if 1 < p <= MOST_CORRELATED:
        sheets["Correlations"] = _correlation_sheet(study, x, y)
        facts |= _strongest_pair(source_columns(study.variables, categories), sheets["Correlations"])
        if 1 < len(columns) < n - 1:
            vif = variance_inflation(x[:, columns])
            names = [study.variables[j] for j in columns]
            sheets["VIF"] = pd.DataFrame({"variable": names, "tolerance": np.nan_to_num(1 / vif), "vif": vif})
            facts |= {"high_vif": HIGH_VIF, "n_high_vif": int((~(vif <= HIGH_VIF)).sum())}
    if len(columns) >= n - max(map(len, study.design.folds), default=0):
        return sheets, facts | {"ols": "too_few_rows"}
    if len(columns) > MOST_COMPARED:
        return sheets, facts | {"ols": "too_many"}
    compared = {"ols": "compared", "n_ols_predictors": len(columns)}
    try:
        return sheets | _least_squares_sheets(study, columns), facts | compared
    except NoUniqueSolution:
        return sheets, facts | {"ols": "dependent"}


def _without_base_categories(variables: list[str], categories: Categories) -> Rows:
    """A text predictor's 0/1 columns add up to one, so least squares must do without the first."""
    known = set(variables)
    bases = {next((name for name in coded.values() if name in known), None) for coded in categories.values()}
    return np.flatnonzero([name not in bases for name in variables])


def _correlation_sheet(study: Study, x: Array, y: Array) -> pd.DataFrame:
    both = np.hstack([x, y[:, :MOST_CORRELATED]])
    names = [*study.variables, *study.responses[:MOST_CORRELATED]]
    roles = ["x" if j < x.shape[1] else "y" for j in range(len(names))]
    matrix = by_component("r", correlations(both, both))  # (42)
    return pd.DataFrame({"number": np.arange(1, len(names) + 1), "variable": names, "role": roles, **matrix})


def _strongest_pair(sources: list[str], sheet: pd.DataFrame) -> dict[str, int]:
    """The categories of one text predictor are correlated by construction, and make no pair."""
    p = len(sources)
    sizes = np.abs(sheet.iloc[:p, 3 : 3 + p].to_numpy(float)).round(10)  # rounded, so that ties keep their order
    first, second = np.nonzero(np.triu(np.array(sources)[:, None] != sources))
    if not len(first):
        return {}
    pair = sizes[first, second].argmax()
    return {"closest_first": int(first[pair]) + 1, "closest_second": int(second[pair]) + 1}


def _least_squares_sheets(study: Study, columns: Rows) -> Frames:
    design, train = study.design, study.prepared.for_final_model
    without_bases = [KeepColumns(columns)] if len(columns) < len(study.variables) else []
    learner = Chain((*study.prepared.refit_steps, *without_bases), LeastSquares())
    fitted = study.resampler.fit(learner)
    fit = fitted.predictor
    predicted = {"train": train.y - fit.residuals}
    if design.folds:
        predicted["cv"] = study.resampler.cross_validate(learner, design.folds).held_out
    if len(design.test):
        predicted["test"] = fit.predict(study.prepared.x[design.test][:, columns])
    sets = {}
    for name, values in predicted.items():
        both = {"pls": study.performance[name], "ols": study.task.score(study.outcomes[name][0], values)}
        sets[name] = {f"{key}_{model}": scores[key] for model, scores in both.items() for key in ("r2", "rmse")}
    sheets = {"OLS_Comparison": rows_by_response(study.responses, sets)}
    if len(columns) <= MOST_CORRELATED:
        variables = [study.variables[j] for j in columns]
        intercept = fit.mean - fit.scaling.mean @ fit.coef
        standardized = fit.slopes / study.model.y_scaling.deviation
        sheets["OLS_Coefficients"] = terms_sheet(study.responses, variables, fit.coef, intercept, standardized)
    return sheets


TOPIC = Topic(fill, FORMULAS, SHEETS)
