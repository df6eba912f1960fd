"""The sheets that show the data, and all that was done to it before the fit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.study import Study
from plsreport.intake.dataset import Dataset

PREVIEW_ROWS, PREVIEW_COLUMNS = 20, 50
INFO_COLUMNS = ["stage", "step", "column", "sample", "count", "value", "setting"]


def data_sheets(dataset: Dataset, study: Study, scale: str, fill: np.ndarray) -> dict[str, pd.DataFrame]:
    reading = [{"stage": "reading", **vars(note)} for note in dataset.notes]
    cleaning = [{"stage": "cleaning", **row} for row in _cleaning_steps(dataset, study, scale, fill)]
    info = pd.DataFrame(reading + cleaning, columns=INFO_COLUMNS, dtype=object)
    return _category_sheets(dataset, study) | {
        "Raw_Preview": pd.DataFrame(
            {name: values[:PREVIEW_ROWS] for name, values in list(dataset.columns().items())[:PREVIEW_COLUMNS]}
        ),
        "Processed_Preview": _processed_preview(dataset, study),
        "Preprocess_Info": info.astype({"count": float, "value": float}),
    }


def _category_sheets(dataset: Dataset, study: Study) -> dict[str, pd.DataFrame]:
    position = {variable: j for j, variable in enumerate(dataset.variables)}
    rows = [
        (name, category, variable, int(np.nansum(dataset.x[study.design.train, position[variable]])))
        for name, variables in dataset.categories.items()
        for category, variable in variables.items()
    ]
    return {"Categories": pd.DataFrame(rows, columns=["column", "category", "variable", "n"])} if rows else {}


def _processed_preview(dataset: Dataset, study: Study) -> pd.DataFrame:
    rows = study.design.train[:PREVIEW_ROWS]
    scaled = np.hstack([study.model.y_scaling.apply(study.y[rows]), study.model.scaled(study.x[rows])])
    names = [*study.responses, *study.variables][: PREVIEW_COLUMNS - 1]
    preview = pd.DataFrame(scaled[:, : len(names)], columns=names)
    preview.insert(0, dataset.roles.id or dataset.unused_name("sample"), study.samples[rows])
    return preview


def _cleaning_steps(dataset: Dataset, study: Study, scale: str, fill: np.ndarray) -> Iterator[dict[str, Any]]:
    yield {"step": "predictors_taken", "count": len(dataset.roles.predictors)}
    for name, variables in dataset.categories.items():
        yield {"step": "column_coded", "column": name, "count": len(variables)}
    gaps = np.isnan(dataset.x)
    for row in np.flatnonzero(study.sets == ""):
        lacking = np.flatnonzero(gaps[row])
        first = dataset.variables[lacking[0]]
        yield {"step": "row_dropped", "column": first, "sample": study.samples[row], "count": len(lacking)}
    for row in study.design.new:
        lacking = np.flatnonzero(np.isnan(study.y[row]))
        first = study.responses[lacking[0]]
        yield {"step": "row_without_response", "column": first, "sample": study.samples[row], "count": len(lacking)}
    modelled = set(study.variables)
    for name, count, value in zip(dataset.variables, gaps[study.kept].sum(axis=0), fill, strict=True):
        if name not in modelled:
            yield {"step": "column_constant", "column": name}
        elif count:
            yield {"step": "column_imputed", "column": name, "count": count, "value": value}
    yield {"step": f"scaled_{scale}", "count": len(study.design.train)}
