"""Every fast path equals the plain resampler's NIPALS refits."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import gap

from plsreport.calc import blocks
from plsreport.calc.arrays import leading_direction
from plsreport.calc.component_search import component_counts, component_search
from plsreport.calc.fast.block_methods import Form
from plsreport.calc.fast.engine import Engine
from plsreport.calc.fast.kernel_pls import KernelPLS
from plsreport.calc.fast.pls_refits import PLSRefits
from plsreport.calc.learning import draws
from plsreport.calc.learning.filling import FillGaps
from plsreport.calc.learning.learners import Chain, Data, KeepColumns
from plsreport.calc.learning.least_squares import LeastSquares
from plsreport.calc.learning.permutation import permutation_test
from plsreport.calc.learning.pls import PLS
from plsreport.calc.learning.pretreatment import steps_named
from plsreport.calc.learning.resampling import Resampler

SHAPES = {"wide": (24, 60), "square": (25, 22), "tall": (90, 7)}
TROUBLES = ["none", "deficient", "offset", "constant_in_a_fold", "outlier", "y_outlier", "duplicates", "smooth", "gaps"]
FORMS = ["by_rows", "by_weights", "by_downdating", "by_moments"]
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@dataclass
class Case:
    x: np.ndarray
    y: np.ndarray
    folds: list
    count: int
    tolerance: float = 1e-10
    scale: str = "autoscale"
    steps: tuple = ()
    groups: np.ndarray | None = None

    @property
    def data(self):
        return Data.of(self.x, self.y, self.groups)

    def learner(self, rule=None):
        pls = PLS(self.count, self.scale)
        return component_search(self.steps, pls, self.folds, rule) if rule else Chain(self.steps, pls)

    def gap(self, ask, engine=None):
        return gap(ask(engine or Engine(self.data)), ask(Resampler(self.data)))

    def held_out(self, resampler):
        return resampler.cross_validate(component_counts(self.steps, PLS(self.count, self.scale)), self.folds).held_out

    def jackknife(self, resampler):
        return resampler.jackknife(self.learner(), self.folds)

    def null_q2(self, rule, total, seed):
        return lambda resampler: permutation_test(resampler, self.learner(rule), self.folds, total, seed).null_q2


def make_case(shape, trouble, q, scale, folds, seed):
    random, (n, p) = np.random.default_rng(seed), SHAPES[shape]
    factors = random.normal(size=(n, 6)) * 0.7 ** np.arange(6)
    x = factors @ random.normal(size=(6, p)) + (0 if trouble == "deficient" else 0.1) * random.normal(size=(n, p))
    y = factors @ random.normal(size=(6, q)) + 0.3 * random.normal(size=(n, q))
    if trouble == "smooth":
        x = (random.normal(size=(n, 7)) * 0.1 ** np.arange(7)) @ random.normal(size=(7, p))
    x *= random.uniform(0.5, 5, p)
    if trouble == "offset":
        x, y = x + 1e5, y - 1e4
    if trouble == "constant_in_a_fold":
        x[:, 0], x[:, 1], x[:, 2] = 0.1, 0, 7.7
        x[3, 0], x[5, 1] = 2, 1
    if trouble == "outlier":
        x[random.integers(n), 2] = 1e6
    if trouble == "y_outlier":
        y[random.integers(n), 0] = 1e5
    if trouble == "duplicates":
        x[n // 2 :], y[-3:] = x[: n - n // 2], y[:3]
    if trouble == "gaps":
        x[random.random(x.shape) < 0.05] = np.nan
    steps = (FillGaps("median"),) if trouble == "gaps" else ()
    tolerance = 1e-8 if trouble in ("offset", "outlier", "y_outlier", "smooth") else 1e-10
    return Case(x, y, np.array_split(random.permutation(n), folds or n), 6, tolerance, scale, steps)


def cases(folds=(4, 7, None)):
    choices = (SHAPES, TROUBLES, (1, 3), ("autoscale", "center", "pareto"), folds)
    return st.builds(make_case, *(st.sampled_from(list(each)) for each in choices), st.integers(0, 999))


def engine_on(case, *names):
    """An engine that goes through these forms, whatever they cost."""
    engine = Engine(case.data)
    forms = engine._job(case.learner()).refits.forms

    def choose(total, count, with_coef, *_):
        fits = {"by_rows": partial(forms.by_rows, with_coef=with_coef)}
        return [Form(fits.get(name) or getattr(forms, name), 5, 0) for name in names]

    if forms:
        forms.choose = choose
    return engine


@seeded
@given(cases())
def test_one_fit(case):
    fast, truth = (Chain(case.steps, kind(case.count, case.scale)).learn(case.data) for kind in (KernelPLS, PLS))
    x, fast, truth = truth.transforms.apply(case.x), fast.predictor, truth.predictor
    assert fast.components.count == truth.components.count
    for name in ("coef", "vip", "x_variance", "y_variance"):
        assert gap(getattr(fast, name), getattr(truth, name)) < case.tolerance, name
    assert gap(fast.scores(x), truth.scores(x)) < case.tolerance


@pytest.mark.parametrize("form", FORMS)
@seeded
@given(case=cases())
def test_cross_validation_and_jackknife(form, case):
    engine = engine_on(case, form, "by_rows")
    assert case.gap(case.held_out, engine) < case.tolerance
    assert case.gap(case.jackknife, engine) < case.tolerance


@pytest.mark.parametrize("form", FORMS)
@settings(seeded, max_examples=20)
@given(case=cases(folds=(4, 7)), rule=st.sampled_from(["onesigma", "min", "q2"]))
def test_nested(form, case, rule):
    resamplers = engine_on(case, form, "by_rows"), Resampler(case.data)
    fast, truth = (each.cross_validate(case.learner(rule), case.folds) for each in resamplers)
    assert fast.choices == truth.choices
    assert gap(fast.held_out, truth.held_out) < case.tolerance


@settings(seeded, max_examples=100)
@given(cases(folds=(4, 7, 24)), st.sampled_from([None, "onesigma", "min"]), st.booleans())
def test_permutations(case, rule, is_grouped):
    case = replace(case, groups=np.arange(len(case.y)) % 11 if is_grouped else None)
    assert case.gap(case.null_q2(rule, 3, 1)) < case.tolerance


@pytest.mark.parametrize("form", FORMS[:2])
@seeded
@given(case=cases(), is_grouped=st.booleans())
def test_bootstrap(form, case, is_grouped):
    case = replace(case, count=4, groups=np.arange(len(case.y)) % 19 if is_grouped else None)
    resamplers = engine_on(case, form, "by_rows"), Resampler(case.data)
    fast, truth = (each.bootstrap(case.learner(), 7, 2) for each in resamplers)
    assert gap(fast.coef, truth.coef) < case.tolerance
    assert gap(fast.vip, truth.vip) < case.tolerance


@pytest.mark.parametrize("names", ["", "snv", "msc", "detrend savgol:5:2:1", "savgol:5:2:0 msc snv"])
@pytest.mark.parametrize("missing", [None, "mean"])
def test_every_known_step_and_a_choice_of_columns(names, missing):
    case = make_case("wide", "gaps" if missing else "none", 1, "autoscale", 4, 0)
    treated = steps_named(missing, names.split(), np.arange(60.0), np.ones(60, dtype=int))
    case = replace(case, steps=(*treated, KeepColumns(np.arange(60) % 3 == 0)))
    engine = Engine(case.data)
    assert engine._job(case.learner())
    assert case.gap(case.held_out, engine) < 1e-10
    assert case.gap(case.null_q2("min", 3, 0), engine) < 1e-10
    assert engine.jackknife(case.learner(), case.folds).shape == (20, 1)
    assert case.gap(lambda resampler: resampler.bootstrap(case.learner(), 3, 0).coef, engine) < 1e-10


def test_a_subclass_of_what_is_known_takes_the_plain_way():
    class Shrunken(PLS):
        def learn(self, data):
            return super().learn(replace(data, y=data.y / 2))

    class KeepBest(KeepColumns):
        def learn(self, data):
            return KeepColumns(np.argsort(-np.abs((data.y - data.y.mean()).T @ data.x))[0, :5])

    case = make_case("wide", "none", 1, "autoscale", 4, 0)
    for learner in (Shrunken(2), Chain((KeepBest(None),), PLS(2))):
        assert case.gap(lambda resampler, learner=learner: resampler.cross_validate(learner, case.folds).held_out) == 0


@pytest.mark.parametrize("steps", [(), (KeepColumns(np.arange(1, 7)),), (FillGaps("mean"),)])
def test_least_squares_from_one_fit(steps):
    case = make_case("tall", "none", 3, "autoscale", 7, 0)
    folds = case.folds + list(np.arange(90)[:, None])
    assert case.gap(lambda resampler: resampler.cross_validate(Chain(steps, LeastSquares()), folds).held_out) < 1e-10


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_data_need_no_refit(form, monkeypatch):
    case = make_case("square", "none", 3, "autoscale", 7, 0)
    monkeypatch.delattr(PLSRefits, "_refit")
    monkeypatch.delattr(PLS, "learn")
    assert engine_on(case, form).cross_validate(case.learner(), case.folds).curve.q2.min() > 0
    assert not KernelPLS(6).learn(case.data).components.iterations.any()


@pytest.mark.parametrize("q", [1, 2])
@pytest.mark.parametrize("shape", [(14, 40), (60, 5)])
def test_folds_that_run_out_of_rank(shape, q):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(shape[0], 3)) @ random.normal(size=(3, shape[1])), random.normal(size=(shape[0], q))
    x[0] += random.normal(size=shape[1])  # the fourth direction is in one fold only
    case = Case(x, y, np.array_split(np.arange(len(x)), 4), 4)
    assert case.gap(case.held_out) < 1e-9
    assert case.gap(case.null_q2(None, 5, 0)) < 1e-9


def test_a_designed_experiment_with_a_response_of_zeros_and_ones():
    x = np.array([[1 - 2 * (row >> bit & 1) for bit in range(4)] for row in range(16)], dtype=float)
    case = Case(x, (np.arange(16.0) < 3)[:, None] * 1.0, list(np.arange(16).reshape(4, 4).T), 2)
    assert case.gap(case.null_q2("min", 60, 0)) < 1e-10


@pytest.mark.parametrize(("shape", "q"), [("wide", 1), ("wide", 3), ("tall", 1), ("tall", 3)])
def test_repeats_threads_and_blocks_change_nothing(shape, q, monkeypatch):
    case = make_case(shape, "none", q, "autoscale", 4, 0)
    case = replace(case, count=5, folds=case.folds + np.array_split(np.arange(len(case.y)), 4))
    monkeypatch.setattr(blocks, "THREADS_FROM", 0)
    monkeypatch.setattr(draws, "SHUFFLE_UP_TO", 50)
    for module in ("block_methods", "permuting"):
        monkeypatch.setattr(f"plsreport.calc.fast.{module}.BLOCK_CELLS", 900)
    assert case.gap(case.null_q2("min", 20, 3)) < 1e-10
    assert case.gap(case.jackknife) < 1e-10
    assert case.gap(lambda resampler: resampler.bootstrap(case.learner(), 9, 0).coef) < 1e-10


def test_leading_directions_of_many_matrices():
    roots = np.random.default_rng(0).normal(size=(500, 3, 40))
    products = roots @ roots.mT
    found, expected = leading_direction(products)[:, 0], np.linalg.eigh(products)[1][..., -1]
    assert gap(found * np.sign(np.vecdot(found, expected))[:, None], expected) < 1e-12
