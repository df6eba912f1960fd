"""What textbooks add about the components: Q²_h, the inner relation, and explanatory power."""

from itertools import islice, takewhile

import numpy as np
import pandas as pd

from plsreport.calc.component_search import component_counts
from plsreport.calc.learning.pls import PLS
from plsreport.calc.learning.splitting import rows_by_label
from plsreport.calc.statistics.textbook import (
    Q2_LIMIT,
    TextbookRule,
    explanatory_power,
    inner_relation,
    is_kept,
    textbook_steps,
)
from plsreport.calc.study import Study
from plsreport.sheets.declarations import FigureKind, Frames, Parameters, SheetKind, Topic, Values
from plsreport.topics.frames import by_component
from plsreport.wording.progress import stage

# Q²_h leaves out every row in turn. Unless it chose the count, it is skipped above this many products a component.
MOST_WORK = 300_000_000
MOST_EXPLAINED = 2000  # predictors with a row of their own in Explanatory_Power

FORMULAS = {
    (45, "q2_h"): r"Q_h^2 = 1 - \frac{\mathrm{PRESS}_h}{\mathrm{SS}_{h-1}}, \qquad "
    r"Q^2_{\mathrm{cum}} = 1 - \prod_{l=1}^{h} \frac{\mathrm{PRESS}_l}{\mathrm{SS}_{l-1}}",
    (46, "redundancy"): r"\mathrm{Rd}(x_j; t_h) = r^2(x_j, t_h), \qquad "
    r"\mathrm{Rd}(X; t_h) = \frac{1}{p} \sum_{j=1}^{p} \mathrm{Rd}(x_j; t_h)",
    (47, "inner_relation"): r"\hat{u}_h = \frac{t_h^{\top} u_h}{t_h^{\top} t_h} \, t_h",
}
_COMPONENT = Values("component", "count")
_Q2 = _COMPONENT, Values("press ss_before", "column", "q2_h"), Values("q2_h q2_cum refit_q2_h", "ratio", "q2_h")
_INNER = _COMPONENT, Values("slope", "ratio"), Values("r", "column", "correlation")
_POWER = Values("variable role", "text"), Values("rd rd_total", "column", "redundancy")
SHEETS = (
    SheetKind("Component_Q2", 30, "q2_h", "component", _Q2),
    SheetKind("Inner_Relation", 31, "x_scores y_scores correlation inner_relation", "component", _INNER),
    SheetKind("Explanatory_Power", 32, "redundancy", "role variable", _POWER),
)
# With one component, the score plot is t1 against u1 already.
FIGURES = (FigureKind("11_t1_u1", "Inner_Relation", 21, lambda parameters: parameters["n_components"] > 1),)


def fill(study: Study) -> tuple[Frames, Parameters]:
    sheets, parameters = _component_q2(study, study.most_components) if study.most_components else ({}, {})
    return sheets | _explanatory_sheets(study), parameters


def _component_q2(study: Study, most: int) -> tuple[Frames, Parameters]:
    """It runs to the first failure, and one past the model's own count."""
    data, refit_steps, scale = study.resampler.data, study.prepared.refit_steps, study.spec.scale
    n, p = data.x.shape
    work = n * p * (10 * n if refit_steps else min(n, p))
    if work > MOST_WORK and study.rule != "q2":
        return {}, {"q2_h_limit": Q2_LIMIT}
    x = TextbookRule((), scale, most).scaled_x(study.prepared.for_final_model)
    steps: list[tuple[float, float]] = []
    for step in islice(textbook_steps(x, data.y, scale, data.groups), most):
        steps.append(step)
        if len(steps) > study.count and not all(map(is_kept, steps)):
            break
    press, before = np.transpose(steps)
    refit_press = np.full(len(steps), np.nan)
    if work <= MOST_WORK:
        singly = rows_by_label(data.rows if data.groups is None else data.groups)
        counts = component_counts(refit_steps, PLS(len(steps), scale))
        errors = study.resampler.cross_validate(counts, singly, stage("cross_validating")).curve
        refit_press = n * (errors.mean_square[1:] / errors.variance).sum(axis=1)
    sheet = {
        "component": np.arange(1, len(steps) + 1),
        "press": press,
        "ss_before": before,
        "q2_h": 1 - press / before,  # (45)
        "q2_cum": 1 - np.cumprod(press / before),
        "refit_q2_h": 1 - refit_press / before,
    }
    facts = {"q2_h_limit": Q2_LIMIT, "q2_h_components": len(list(takewhile(is_kept, steps)))}
    return {"Component_Q2": pd.DataFrame(sheet)}, facts


def _explanatory_sheets(study: Study) -> Frames:
    model, train = study.model, study.design.train
    slope, r = inner_relation(model, study.scores[train], study.y[train])
    inner = {"component": np.arange(1, study.count + 1), "slope": slope, "r": r}
    x, y = explanatory_power(model)
    listed = study.variables if len(x) <= MOST_EXPLAINED else []
    table = np.vstack([x[: len(listed)], x.mean(axis=0), y, y.mean(axis=0)])
    names = {
        "variable": [*listed, "(X)", *study.responses, "(Y)"],
        "role": ["x"] * len(listed) + ["x_mean"] + ["y"] * len(y) + ["y_mean"],
    }
    return {
        "Inner_Relation": pd.DataFrame(inner),
        "Explanatory_Power": pd.DataFrame({**names, **by_component("rd", table), "rd_total": table.sum(axis=1)}),
    }


TOPIC = Topic(fill, FORMULAS, SHEETS, FIGURES)
