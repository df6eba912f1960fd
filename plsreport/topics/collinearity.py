"""The sheets that say why PLS was needed: correlations, variance inflation, and how least squares fares."""

from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.fast.engine import Engine
from plsreport.calc.learning.least_squares import LeastSquares, NoUniqueSolution, cross_validated, variance_inflation
from plsreport.calc.learning.scaling import fill_gaps
from plsreport.calc.statistics.correlation import correlations
from plsreport.calc.study import Study
from plsreport.intake.columns.categories import Categories, source_columns
from plsreport.sheets.collection import Frames
from plsreport.topics.model import by_component, terms_sheet
from plsreport.topics.performance import evaluation_rows

MOST_CORRELATED = 50  # predictors; nobody reads a larger matrix
MOST_COMPARED = 500  # predictors; beyond this the comparison would take longer than the analysis
HIGH_VIF = 10


def collinearity_sheets(
    study: Study, engine: Engine, categories: Categories, evaluation: pd.DataFrame
) -> tuple[Frames, dict[str, Any]]:
    """The sheets, and the rows for Parameters that say why any is left out."""
    n, p, columns = len(engine.y), engine.width, _without_base_categories(study.variables, categories)
    sheets: Frames = {}
    facts: dict[str, Any] = {"most_correlated": MOST_CORRELATED, "most_compared": MOST_COMPARED}
    if 1 < p <= MOST_CORRELATED:
        x = engine.prepared_x
        sheets["Correlations"] = _correlation_sheet(study, x, engine.y)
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
        return sheets | _least_squares_sheets(study, engine, columns, evaluation), facts | compared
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


def _least_squares_sheets(study: Study, engine: Engine, columns: Rows, evaluation: pd.DataFrame) -> Frames:
    y, folds, test = engine.y, study.design.folds, study.design.test
    seen = slice(None) if len(columns) == engine.width else columns  # a slice makes no copy
    fit = LeastSquares.fit(engine.prepared_x[:, seen], y)
    blocks = [evaluation_rows(study, "train", y, y - fit.residuals)]
    if folds:
        blocks.append(evaluation_rows(study, "cv", y, cross_validated(fit, engine, seen, folds)))
    if len(test):
        predicted = fit.predict(fill_gaps(study.x[test], study.model.fill)[:, seen])
        blocks.append(evaluation_rows(study, "test", study.y[test], predicted))
    keys, figures = ["response", "set"], ["r2", "rmse"]
    ols = pd.concat(blocks)[keys + figures]
    sheets = {"OLS_Comparison": evaluation[keys + figures].merge(ols, on=keys, suffixes=("_pls", "_ols"))}
    if len(columns) <= MOST_CORRELATED:
        variables, intercept = [study.variables[j] for j in columns], fit.mean - fit.scaling.mean @ fit.coef
        standardized = fit.slopes / study.model.y_scaling.deviation
        sheets["OLS_Coefficients"] = terms_sheet(study.responses, variables, fit.coef, intercept, standardized)
    return sheets
