"""Repeat the analysis, step by step, and compare the result with the archived workbook."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from plsreport.bundle.files.tables import RUNS_AS_FORMULA, frame_from_rows, read_long_table
from plsreport.calc.learning.model import Recipe, refit
from plsreport.calc.learning.pretreatment import Treatment
from plsreport.calc.learning.validation import gather, refit_each_fold
from plsreport.calc.study import Design, Predictors, Study
from plsreport.figures.core_figures import save_seven
from plsreport.intake.columns.categories import Categories, with_indicators
from plsreport.intake.columns.sample_labels import sample_labels
from plsreport.sheets.comparison import ALLOWED_DIFFERENCE, largest_difference
from plsreport.topics.model import model_sheets
from plsreport.topics.performance import performance_sheets

EXCEL_CELLS_AT_MOST = 50_000  # a larger sheet is written as CSV, which is far faster


@dataclass(frozen=True)
class Settings:
    source: str
    rows: str
    workbook: str
    responses: list[str]
    id: str | None
    not_predictors: list[str]
    categories: Categories
    scale: str
    missing: str
    preprocess: list[str]
    components: int | None  # None: chosen from the cross-validated errors, by the rule in `select`
    max_components: int
    select: str
    dpi: int
    font: str | None
    labels: dict[str, str]


def repeat_study(folder: Path, settings: Settings, archived: dict[str, pd.DataFrame]) -> Study:
    # 1. Read the data, and which rows were for training, for testing and in each fold.
    table = pd.read_csv(
        folder / settings.source,
        dtype=dict.fromkeys([*settings.not_predictors, *settings.categories], object),
        keep_default_na=False,
        na_values=[""],
    )
    design = Design.from_row_lists(json.loads((folder / settings.rows).read_text(encoding="utf-8")))
    samples = sample_labels(table[settings.id].fillna("").to_numpy(object) if settings.id else None, len(table))
    predictors = table.drop(columns=settings.responses + settings.not_predictors)
    texts = {name: table[name].fillna("").to_numpy(object) for name in settings.categories}
    numbers = predictors.drop(columns=list(texts)).to_numpy(float)
    names, x = with_indicators(list(predictors), numbers, texts, settings.categories)  # (1)
    y = table[settings.responses].to_numpy(float)

    # 2. Pretreat any spectra, along the archived axis, and drop the predictors that are constant in training.
    treatment = Treatment()
    if settings.preprocess:
        axis = archived["Spectral_Axis"]
        treatment = Treatment(tuple(settings.preprocess), axis["position"].to_numpy(float), axis["segment"].to_numpy())
    ready = Predictors.of(x, design.train, Recipe(settings.scale, settings.missing, treatment))
    variables = np.array(names, dtype=object)[ready.varying].tolist()
    x_train, y_train, recipe = ready.for_refits, y[design.train], ready.recipe

    # 3. Cross-validate, and choose the number of components: formulas (25) to (28).
    cv, count = None, settings.components or 1
    if design.folds:
        predictions = refit_each_fold(x_train, y_train, recipe, design.folds, settings.max_components)
        cv = gather(y_train, design.folds, predictions, settings.max_components)
        count = settings.components or max(1, int(cv.curve.choose(settings.select)))

    # 4. Fit the final model to all the training rows: formulas (3) to (14).
    model = ready.adopt(refit(x_train, y_train, recipe, count))
    return Study(samples, variables, settings.responses, ready.x, y, design, model, cv, settings.select)


def read_archive(path: Path) -> dict[str, pd.DataFrame]:
    workbook = openpyxl.load_workbook(path, read_only=True)
    sheets = {sheet.title: frame_from_rows(sheet.values) for sheet in workbook}
    workbook.close()
    for long_table in path.parent.glob("tables/*.csv"):
        with long_table.open("rb") as file:
            sheets[long_table.stem] = read_long_table(file)
    return sheets


def write_sheets(sheets: dict[str, pd.DataFrame], folder: Path) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    for name, frame in sheets.items():
        if frame.size > EXCEL_CELLS_AT_MOST:
            # The apostrophe keeps a spreadsheet from running a label such as =1+1.
            frame.replace(f"^{RUNS_AS_FORMULA.pattern}", "'", regex=True).to_csv(folder / f"{name}.csv", index=False)
            continue
        sheet = workbook.create_sheet(name)
        for row in [frame.columns, *frame.itertuples(index=False)]:
            cells = [openpyxl.cell.WriteOnlyCell(sheet, None if pd.isna(value) else value) for value in row]
            for cell in cells:
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type  # text stays text
            sheet.append(cells)
    workbook.save(folder / "repro_results.xlsx")


def main(folder: Path, settings: Settings) -> int:
    parser = argparse.ArgumentParser(description="Refit the PLS model and compare it with the archived workbook.")
    parser.add_argument("--out", type=Path, default=folder / "repro_output", help="where to write the results")
    out = parser.parse_args().out

    archived = read_archive(folder / settings.workbook)
    study = repeat_study(folder, settings, archived)
    fresh = model_sheets(study) | performance_sheets(study)

    out.mkdir(parents=True, exist_ok=True)
    write_sheets(fresh, out)
    # Sheets that are not recomputed here only supply settings and limits to the figures.
    font = folder / settings.font if settings.font else None
    save_seven(archived | fresh, settings.labels, font, out, settings.dpi)

    print(f"{'Sheet':<22}Largest relative difference (allowed: {ALLOWED_DIFFERENCE:g})")
    worst = 0.0
    for name, sheet in fresh.items():
        stored = archived.get(name, pd.DataFrame())
        if name == "Evaluation" and "set" in stored:
            stored = stored[stored["set"] != "nested_cv"]
        difference = largest_difference(name, stored, sheet, fresh["Scaling"])
        agrees = difference.size <= ALLOWED_DIFFERENCE
        print(
            f"{name:<22}{difference.size:<10.1e}{'ok' if agrees else 'DIFFERS in ' + (difference.column or 'length')}"
        )
        worst = np.maximum(worst, difference.size)
    print("Left to `plsreport verify`:", ", ".join(name for name in archived if name not in fresh))
    print("Reproduced." if worst <= ALLOWED_DIFFERENCE else "NOT reproduced.")
    return 0 if worst <= ALLOWED_DIFFERENCE else 1
