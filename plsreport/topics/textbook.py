"""The sheets that textbooks add about the components: Q²_h, the inner relation, and explanatory power."""

from itertools import islice, takewhile
from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Rows
from plsreport.calc.fast.engine import Engine
from plsreport.calc.learning.splitting import rows_by_label
from plsreport.calc.learning.textbook import Q2_LIMIT, explanatory_power, inner_relation, is_kept, textbook_steps
from plsreport.calc.study import Study
from plsreport.sheets.collection import Frames
from plsreport.topics.model import by_component
from plsreport.wording.progress import stage

# Q²_h leaves out every row in turn. Unless it chose the count, it is skipped above this many products a component.
MOST_WORK = 300_000_000
MOST_EXPLAINED = 2000  # predictors with a row of their own in Explanatory_Power


def component_q2_sheets(study: Study, engine: Engine, groups: Rows | None) -> tuple[Frames, dict[str, Any]]:
    """The sheet, and its rows for Parameters. It runs to the first failure, and one past the model's own count."""
    n, p = engine.x.shape
    work = n * p * (min(n, p) if engine.forms else 10 * n)
    if study.cv is None:
        return {}, {}
    if work > MOST_WORK and study.rule != "q2":
        return {}, {"q2_h_limit": Q2_LIMIT}
    steps: list[tuple[float, float]] = []
    for step in islice(textbook_steps(engine.textbook_x, engine.y, engine.recipe.scale, groups), study.cv.most):
        steps.append(step)
        if len(steps) > study.count and not all(map(is_kept, steps)):
            break
    press, before = np.transpose(steps)
    singly = rows_by_label(np.arange(n) if groups is None else groups)
    refit_press = np.full(len(steps), np.nan)
    if work <= MOST_WORK:
        errors = engine.cross_validate(singly, len(steps), stage("cross_validating")).curve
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


def explanatory_sheets(study: Study) -> Frames:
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
