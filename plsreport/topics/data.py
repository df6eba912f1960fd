"""The data, and all that was done to it before the fit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.study import Study
from plsreport.sheets.declarations import Frames, Parameters, SheetKind, Topic, Values, when
from plsreport.topics.spectra import TREATED

PREVIEW_ROWS, PREVIEW_COLUMNS = 20, 50
INFO_COLUMNS = ["stage", "step", "column", "sample", "count", "value", "setting"]

FORMULAS = {
    (3, "standardize"): r"\tilde{x}_{ij} = \frac{x_{ij} - \mu_{x_j}}{\sigma_{x_j}}, \qquad "
    r"\tilde{y}_{ik} = \frac{y_{ik} - \mu_{y_k}}{\sigma_{y_k}}",
    (29, "centering"): r"\tilde{x}_{ij} = x_{ij} - \mu_{x_j}, \qquad \tilde{y}_{ik} = y_{ik} - \mu_{y_k}",
    (30, "pareto"): r"\tilde{x}_{ij} = \frac{x_{ij} - \mu_{x_j}}{\sqrt{\sigma_{x_j}}}, \qquad "
    r"\tilde{y}_{ik} = \frac{y_{ik} - \mu_{y_k}}{\sqrt{\sigma_{y_k}}}",
    (41, "indicator"): r"x_{ic} = I (z_i = c)",
}
SCALED = {"centering": when("scale", "center"), "pareto": when("scale", "pareto")}
SHEETS = (
    SheetKind("Raw_Preview", 2, "dimensions", "", (), per_sample=True, is_unrounded=True),
    SheetKind("Processed_Preview", 3, "standardize", "", (), SCALED | TREATED, per_sample=True),
    SheetKind(
        "Preprocess_Info",
        4,
        "standardize",
        "step column sample",
        (
            Values("stage step detail column sample setting", "text"),
            Values("count", "column"),
            Values("value", "variable"),
        ),
        SCALED,
        not_recomputed=("stage", "reading"),
        per_sample=True,
        is_summarised=True,
        is_unrounded=True,
        worded=("step", "read step", "detail"),
    ),
    SheetKind(
        "Categories", 26, "indicator", "variable", (Values("column category variable", "text"), Values("n", "count"))
    ),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    reading = [{"stage": "reading", **vars(note)} for note in study.dataset.notes]
    cleaning = [{"stage": "cleaning", **row} for row in _cleaning_steps(study)]
    info = pd.DataFrame(reading + cleaning, columns=INFO_COLUMNS, dtype=object)
    first_columns = list(study.dataset.columns().items())[:PREVIEW_COLUMNS]
    sheets = {
        "Raw_Preview": pd.DataFrame({name: values[:PREVIEW_ROWS] for name, values in first_columns}),
        "Processed_Preview": _processed_preview(study),
        "Preprocess_Info": info.astype({"count": float, "value": float}),
    }
    return sheets | _category_sheets(study), {}


def _category_sheets(study: Study) -> Frames:
    dataset = study.dataset
    position = {variable: j for j, variable in enumerate(dataset.variables)}
    rows = [
        (name, category, variable, int(np.nansum(dataset.x[study.design.train, position[variable]])))
        for name, variables in dataset.categories.items()
        for category, variable in variables.items()
    ]
    return {"Categories": pd.DataFrame(rows, columns=["column", "category", "variable", "n"])} if rows else {}


def _processed_preview(study: Study) -> pd.DataFrame:
    dataset = study.dataset
    rows = study.design.train[:PREVIEW_ROWS]
    scaled = np.hstack(
        [study.model.y_scaling.apply(study.y[rows]), study.model.x_scaling.apply(study.prepared.x[rows])]
    )
    names = [*study.responses, *study.variables][: PREVIEW_COLUMNS - 1]
    preview = pd.DataFrame(scaled[:, : len(names)], columns=names)
    preview.insert(0, dataset.roles.id or dataset.unused_name("sample"), study.samples[rows])
    return preview


def _cleaning_steps(study: Study) -> Iterator[dict[str, Any]]:
    dataset = study.dataset
    yield {"step": "predictors_taken", "count": len(dataset.roles.predictors)}
    for name, variables in dataset.categories.items():
        yield {"step": "column_coded", "column": name, "count": len(variables)}
    for row in np.flatnonzero(study.sets == ""):
        lacking = np.flatnonzero(np.isnan(dataset.x[row]))
        first = dataset.variables[lacking[0]]
        yield {"step": "row_dropped", "column": first, "sample": study.samples[row], "count": len(lacking)}
    for row in study.design.new:
        lacking = np.flatnonzero(np.isnan(study.y[row]))
        first = study.responses[lacking[0]]
        yield {"step": "row_without_response", "column": first, "sample": study.samples[row], "count": len(lacking)}
    columns = zip(dataset.variables, study.prepared.varying, study.gap_counts, study.prepared.fill, strict=True)
    for name, varies, count, value in columns:
        if not varies:
            yield {"step": "column_constant", "column": name}
        elif count:
            yield {"step": "column_imputed", "column": name, "count": count, "value": value}
    yield {"step": f"scaled_{study.spec.scale}", "count": len(study.design.train)}


TOPIC = Topic(fill, FORMULAS, SHEETS)
