"""From a Dataset and a Design to Sheets. A new analysis and `verify` both come through here."""

import numpy as np

from plsreport.calc.model import Recipe, refit
from plsreport.calc.study import Design, Study, take_rows, varying_columns
from plsreport.calc.validation import gather, refit_each_fold
from plsreport.errors import InputError
from plsreport.intake.dataset import Dataset
from plsreport.planning import cv_design
from plsreport.progress import stage
from plsreport.sheets import Sheets
from plsreport.spec import Spec
from plsreport.topics.data import data_sheets
from plsreport.topics.model import model_sheets
from plsreport.topics.overview import overview_sheets
from plsreport.topics.performance import performance_sheets


def compute(dataset: Dataset, design: Design, spec: Spec) -> Sheets:
    study = _conduct(dataset, design, spec)
    sheets = data_sheets(dataset, study, spec.scale) | model_sheets(study) | performance_sheets(study)
    sheets |= overview_sheets(dataset, study, spec, cv_design(spec, len(design.train)), sheets)
    return Sheets(sheets)


def _conduct(dataset: Dataset, design: Design, spec: Spec) -> Study:
    stage("fitting")
    recipe = Recipe(spec.scale, spec.missing or "drop")
    varying = varying_columns(take_rows(dataset.x, design.train), recipe)
    if not varying.any():
        raise InputError("all_constant", option="x")
    x = dataset.x if varying.all() else dataset.x[:, varying]
    x_train, y_train = take_rows(x, design.train), dataset.y[design.train]

    fixed = spec.components if isinstance(spec.components, int) else 0
    model = refit(x_train, y_train, recipe, max(fixed, spec.max_components) if design.folds else fixed)
    count = _most_components(model.components.count, fixed, design, x.shape[1])
    cv, rule = None, None
    if design.folds:
        stage("cross_validating")
        cv = gather(y_train, design.folds, refit_each_fold(x_train, y_train, recipe, design.folds, count), count)
        rule = None if fixed else spec.select
        count = fixed or max(1, int(cv.curve.choose(spec.select)))
    variables = np.array(dataset.variables, dtype=object)[varying].tolist()
    responses = dataset.roles.responses
    return Study(dataset.samples, variables, responses, x, dataset.y, design, model.first(count), cv, rule)


def _most_components(extracted: int, asked: int, design: Design, predictors: int) -> int:
    """How many components the data and the folds allow. Asking for more is an error that gives the bound."""
    n = len(design.train)
    smallest_fold = n - max(map(len, design.folds), default=0)
    bound = min(extracted, smallest_fold - 1)
    if bound == 0:
        raise InputError("no_covariance")
    if asked > bound:
        causes = {smallest_fold - 1: "folds", n - 1: "rows", predictors: "predictors"}
        raise InputError("too_many_components", "components", asked=asked, bound=bound, cause=causes.get(bound, "rank"))
    return bound
