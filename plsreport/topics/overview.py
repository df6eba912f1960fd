"""The Parameters sheet, with the headline figure and the verdict that the report is worded by."""

from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Rows
from plsreport.calc.learning.nipals import MAX_ITERATIONS, TOLERANCE
from plsreport.calc.statistics.intervals import CONFIDENCE
from plsreport.calc.statistics.outliers import training_t2_limit
from plsreport.calc.study import Study
from plsreport.intake.dataset import Dataset
from plsreport.sheets.importance import is_important
from plsreport.spec import Spec

# The headline is the first of these that the run has.
HEADLINE_ORDER = ("test", "nested_cv", "cv", "train")
WEAK_BELOW = 0.5
SIGNIFICANT_BELOW = 0.05


def overview_sheets(
    dataset: Dataset,
    study: Study,
    spec: Spec,
    cv_design: str,
    groups: Rows | None,
    sheets: dict[str, pd.DataFrame],
    facts: dict[str, Any],
) -> dict[str, pd.DataFrame]:
    """`facts` are the rows that other topics add."""
    evaluation = sheets["Evaluation"]
    # Test rows that all have one value give no R², and so cannot lead.
    usable = set(evaluation["set"]) - set(evaluation["set"][evaluation["r2"].isna()])
    headline_set = next(name for name in HEADLINE_ORDER if name in usable)
    is_headline = evaluation["set"] == headline_set
    headline_r2 = float(evaluation["r2"][is_headline].mean())
    p_value = sheets["Permutation_Test"]["p_value"].item() if "Permutation_Test" in sheets else None
    verdicts = [verdict(headline_set, r2, p_value) for r2 in evaluation["r2"]]
    values = {
        **_sizes(dataset, study, sheets),
        **_settings(study, spec, cv_design),
        "group": dataset.roles.group,
        "n_groups": None if groups is None else int(groups.max()) + 1,
        **_intervals_and_limits(study, spec, sheets),
        "headline_set": headline_set,
        "headline_r2": headline_r2,
        "verdict": verdict(headline_set, headline_r2, p_value),
        "weak_below": WEAK_BELOW,
        "significant_below": SIGNIFICANT_BELOW,
        **facts,
    }
    stated = {name: value for name, value in values.items() if value is not None}
    return {
        "Parameters": pd.DataFrame({"parameter": list(stated), "value": np.array(list(stated.values()), dtype=object)}),
        "Evaluation": evaluation.assign(verdict=pd.Series(verdicts).where(is_headline)),
    }


def verdict(headline_set: str, r2: float, p_value: float | None) -> str:
    if headline_set == "train":
        return "not_validated"
    if r2 <= 0:
        return "no_better_than_mean"
    if p_value is not None and p_value >= SIGNIFICANT_BELOW:
        return "not_shown"
    return "weak" if r2 < WEAK_BELOW else "predictive"


def _sizes(dataset: Dataset, study: Study, sheets: dict[str, pd.DataFrame]) -> dict[str, Any]:
    design = study.design
    return {
        "data": dataset.name,
        "n_rows": len(study.x),
        "n_samples": len(design.train) + len(design.test),
        "n_train": len(design.train),
        "n_test": len(design.test),
        "n_new": len(design.new),
        "n_dropped": len(study.x) - len(study.kept),
        "n_imputed": int(sheets["Preprocess_Info"].query("step == 'column_imputed'")["count"].sum()),
        "n_predictors": len(study.variables),
        "n_constant": len(dataset.variables) - len(study.variables),
        "n_responses": len(study.responses),
        "n_components": study.count,
        "n_important": int(is_important(sheets["VIP"]["vip"].to_numpy()).sum()),
    }


def _settings(study: Study, spec: Spec, cv_design: str) -> dict[str, Any]:
    cv, has_test = study.cv, len(study.design.test) > 0
    return {
        "missing": spec.missing or "drop",
        "scale": spec.scale,
        "algorithm": "nipals" if study.model.components.iterations.all() else "kernel",
        "tolerance": TOLERANCE,
        "max_iterations": MAX_ITERATIONS,
        "select": study.rule or "fixed",
        "rule_components": study.chosen,
        "min_components": int(cv.curve.choose("min")) if cv else None,
        "max_components": cv.most if cv else None,
        "cv": cv_design,
        "folds": len(study.design.folds) // len(cv.held_out) if cv else None,
        "repeats": spec.repeats if cv else None,
        "outer_folds": len(study.design.outer) or None,
        "permutations": spec.permutations if cv else 0,
        "split": (spec.split if spec.test_size else "given") if has_test else "none",
        "seed": spec.seed,
    }


def _intervals_and_limits(study: Study, spec: Spec, sheets: dict[str, pd.DataFrame]) -> dict[str, Any]:
    terms, outliers, n = sheets["Coefficients"], sheets["Outliers"], len(study.design.train)
    is_training, is_flagged = outliers["set"] == "train", outliers["flag"].notna()
    return {
        "interval": "bootstrap" if spec.bootstrap else "jackknife" if study.cv else "none",
        "bootstrap": spec.bootstrap,
        "confidence": CONFIDENCE,
        "n_clear": int(terms["direction"].isin(["positive", "negative"]).sum()) if "direction" in terms else None,
        "t2_ellipse": float(training_t2_limit(n, 2)) if study.count > 1 and n > 3 else None,
        "n_over_t2": int((is_training & (outliers["t2"] > outliers["t2_limit"])).sum()),
        "n_over_q": int((is_training & (outliers["q"] > outliers["q_limit"])).sum()),
        "n_flagged_others": int((~is_training & is_flagged).sum()),
    }
