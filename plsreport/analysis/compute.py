"""From a Dataset and a Design to Sheets. A new analysis and `verify` both come through here."""

import numpy as np

from plsreport.analysis.planning import cv_design, groups_of, recipe_of
from plsreport.calc.arrays import Rows
from plsreport.calc.fast.engine import Engine
from plsreport.calc.statistics.intervals import jackknife_interval, percentile_interval
from plsreport.calc.study import Design, Predictors, Study
from plsreport.errors import InputError
from plsreport.intake.columns.axis import find_axis
from plsreport.intake.dataset import Dataset
from plsreport.sheets.collection import Frames, Sheets
from plsreport.spec import Spec
from plsreport.topics.calibration import calibration_sheets
from plsreport.topics.checks import check_sheets
from plsreport.topics.collinearity import collinearity_sheets
from plsreport.topics.data import data_sheets
from plsreport.topics.model import model_sheets
from plsreport.topics.outliers import outlier_sheets
from plsreport.topics.overview import overview_sheets
from plsreport.topics.performance import performance_sheets
from plsreport.topics.spectra import spectrum_sheets
from plsreport.topics.textbook import component_q2_sheets, explanatory_sheets
from plsreport.topics.uncertainty import prediction_interval_sheets, with_coefficient_intervals, with_vip_intervals
from plsreport.topics.validation import nested_sheets, permutation_sheets
from plsreport.wording.progress import stage

NIPALS_UP_TO = 5_000_000  # cells


def compute(dataset: Dataset, design: Design, spec: Spec) -> Sheets:
    stage("fitting")
    groups, axis = groups_of(dataset, design.train), find_axis(dataset, spec)
    predictors = Predictors.of(dataset.x, design.train, recipe_of(spec, axis))
    study, engine = _conduct(dataset, predictors, design, spec, groups)
    sheets = data_sheets(dataset, study, spec.scale, predictors.fill) | model_sheets(study) | performance_sheets(study)
    sheets |= _validate(engine, study, spec, groups, sheets)
    sheets |= _add_intervals(engine, study, spec, groups, sheets)
    sheets |= prediction_interval_sheets(study, sheets["Evaluation"]) | outlier_sheets(study)
    collinearity, about_x = collinearity_sheets(study, engine, dataset.categories, sheets["Evaluation"])
    component_q2, about_q2 = component_q2_sheets(study, engine, groups)
    sheets |= collinearity | component_q2 | explanatory_sheets(study)
    facts = about_x | about_q2
    if axis:
        spectral, about_axis = spectrum_sheets(dataset, study, predictors, axis, sheets)
        sheets, facts = sheets | spectral | calibration_sheets(study, sheets), facts | about_axis
    sheets |= overview_sheets(dataset, study, spec, cv_design(spec, len(design.train)), groups, sheets, facts)
    return Sheets(sheets | check_sheets(dataset, study, groups, spec.max_components, sheets))


def _conduct(
    dataset: Dataset, predictors: Predictors, design: Design, spec: Spec, groups: Rows | None
) -> tuple[Study, Engine]:
    x, varying = predictors.x, predictors.varying
    if not varying.any():
        raise InputError("all_constant", option="x")
    engine = Engine(predictors.for_refits, dataset.y[design.train], predictors.recipe)

    fixed = spec.components if isinstance(spec.components, int) else 0
    model = engine.fit(max(fixed, spec.max_components) if design.folds else fixed)
    count = _most_components(model.components.count, fixed, design, x.shape[1])
    cv, rule, chosen = None, None, None
    if design.folds:
        cv = engine.cross_validate(design.folds, count, stage("cross_validating"))
        if not fixed:
            rule = spec.select
            chosen = engine.textbook_count(count, groups) if rule == "q2" else int(cv.curve.choose(rule))
        count = fixed or chosen or 1
    is_small = len(design.train) * x.shape[1] <= NIPALS_UP_TO
    if spec.algorithm == "nipals" or (spec.algorithm == "auto" and is_small):
        model = engine.fit(count, "nipals")
    variables = np.array(dataset.variables, dtype=object)[varying].tolist()
    responses, model = dataset.roles.responses, predictors.adopt(model.first(count))
    return Study(dataset.samples, variables, responses, x, dataset.y, design, model, cv, rule, chosen), engine


def _validate(engine: Engine, study: Study, spec: Spec, groups: Rows | None, sheets: Frames) -> Frames:
    """Where the count was chosen from the data, each outer fold and each permutation chooses again."""
    if study.cv is None:
        return {}
    added: Frames = {}
    design, count = study.design, study.cv.most if study.rule else study.count
    if design.outer and study.rule:
        nested = engine.nested(design.outer, count, study.rule, stage("nesting"), groups)
        added |= nested_sheets(study, nested, sheets)
    if spec.permutations:
        progress = stage("permuting")
        test = engine.permutation_test(design.folds, count, study.rule, spec.permutations, spec.seed, groups, progress)
        added |= permutation_sheets(test)
    return added


def _add_intervals(engine: Engine, study: Study, spec: Spec, groups: Rows | None, sheets: Frames) -> Frames:
    if spec.bootstrap:
        resampled = engine.bootstrap(study.count, spec.bootstrap, spec.seed, groups, stage("bootstrapping"))
        return {
            "Coefficients": with_coefficient_intervals(sheets["Coefficients"], percentile_interval(resampled.coef)),
            "VIP": with_vip_intervals(sheets["VIP"], study, percentile_interval(resampled.vip)),
        }
    if not (folds := study.design.folds):
        return {}
    interval = jackknife_interval(study.model.coef, engine.jackknife(folds, study.count), len(folds) // spec.repeats)
    return {"Coefficients": with_coefficient_intervals(sheets["Coefficients"], interval)}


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
