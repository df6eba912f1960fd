"""From a Dataset and a Design to a Study. A new analysis and `verify` both come through here."""

import numpy as np

from plsreport.calc.component_search import component_counts, component_search
from plsreport.calc.fast.engine import Engine
from plsreport.calc.fast.kernel_pls import KernelPLS
from plsreport.calc.fitted import Design
from plsreport.calc.learning.learners import Chain, Learner, Step
from plsreport.calc.learning.permutation import permutation_test
from plsreport.calc.learning.pls import PLS, Model
from plsreport.calc.learning.preparation import prepare
from plsreport.calc.learning.pretreatment import steps_named
from plsreport.calc.learning.resampling import Resampler
from plsreport.calc.learning.search import Trial
from plsreport.calc.statistics.intervals import Interval, jackknife_interval, percentile_interval
from plsreport.calc.statistics.tasks import Regression
from plsreport.calc.study import Study
from plsreport.errors import InputError
from plsreport.intake.columns.axis import Axis, find_axis
from plsreport.intake.dataset import Dataset
from plsreport.intake.rows import groups_of
from plsreport.spec import Spec
from plsreport.wording.progress import stage

NIPALS_UP_TO = 5_000_000  # cells


def conduct(dataset: Dataset, design: Design, spec: Spec) -> Study:
    stage("fitting")
    task = Regression()
    y = task.encode(dataset.y)
    axis = find_axis(dataset, spec)
    prepared = prepare(dataset.x, y, design.train, groups_of(dataset, design.train), steps_of(spec, axis))
    if not prepared.varying.any():
        raise InputError("all_constant", option="x")
    engine, steps = Engine(prepared.for_refits), prepared.refit_steps

    given = spec.components if isinstance(spec.components, int) else 0
    model = KernelPLS(max(given, spec.max_components) if design.folds else given, spec.scale).learn(
        prepared.for_final_model
    )
    largest = PLS(_most_components(model.components.count, given, design, prepared.x.shape[1]), spec.scale)

    count, cv, nested, preferred = given, None, None, None
    learner: Learner = Chain(steps, PLS(given, spec.scale))
    if design.folds and given:
        cv = engine.cross_validate(component_counts(steps, largest), design.folds, stage("cross_validating"))
    elif design.folds:
        learner = search = component_search(steps, largest, design.folds, spec.select)
        trial = Trial(search, engine, stage("cross_validating"))
        cv, preferred, count = trial.validation, trial.preferred, trial.choice
        if design.outer:
            inner_search = component_search(steps, largest, design.outer, spec.select)
            nested = engine.cross_validate(inner_search, design.outer, stage("nesting"))

    permutation = None
    if design.folds and spec.permutations:
        permutation = permutation_test(engine, learner, design.folds, spec.permutations, spec.seed, stage("permuting"))

    final = PLS(count, spec.scale)
    is_small = prepared.for_final_model.x.size <= NIPALS_UP_TO
    by_nipals = spec.algorithm == "nipals" or (spec.algorithm == "auto" and is_small)
    model = final.learn(prepared.for_final_model) if by_nipals else model.first(count)
    coefficient_interval, vip_interval = _intervals(engine, Chain(steps, final), model, design, spec)
    return Study(
        task=task,
        samples=dataset.samples,
        variables=np.array(dataset.variables, dtype=object)[prepared.varying].tolist(),
        responses=dataset.roles.responses,
        prepared=prepared,
        y=y,
        design=design,
        model=model,
        cv=cv,
        nested=nested,
        dataset=dataset,
        spec=spec,
        axis=axis,
        resampler=engine,
        preferred_count=preferred,
        permutation=permutation,
        coefficient_interval=coefficient_interval,
        vip_interval=vip_interval,
    )


def steps_of(spec: Spec, axis: Axis | None) -> tuple[Step, ...]:
    return steps_named(spec.missing, spec.preprocess, *((axis.positions, axis.segments) if axis else ()))


def _intervals(
    resampler: Resampler, learner: Learner, model: Model, design: Design, spec: Spec
) -> tuple[Interval | None, Interval | None]:
    """Of the coefficients, and of VIP."""
    if spec.bootstrap:
        resampled = resampler.bootstrap(learner, spec.bootstrap, spec.seed, stage("bootstrapping"))
        return percentile_interval(resampled.coef), percentile_interval(resampled.vip)
    if not design.folds:
        return None, None
    errors = resampler.jackknife(learner, design.folds)
    return jackknife_interval(model.coef, errors, len(design.folds) // spec.repeats), None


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
