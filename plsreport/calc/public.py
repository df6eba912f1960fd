"""The engine as four functions on arrays. They check what they are given; the engine does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.component_search import component_counts, component_search
from plsreport.calc.fast.engine import Engine
from plsreport.calc.fast.kernel_pls import KernelPLS
from plsreport.calc.learning import permutation
from plsreport.calc.learning.filling import FillGaps
from plsreport.calc.learning.learners import Chain, Chained, Data, Learner, Step
from plsreport.calc.learning.pls import PLS, Model
from plsreport.calc.learning.resampling import Bootstrap, passes_of
from plsreport.calc.learning.scaling import SCALE_POWER
from plsreport.calc.learning.splitting import number_units
from plsreport.calc.learning.validation import CrossValidation
from plsreport.errors import InputError


@dataclass(frozen=True)
class Fit:
    _fitted: Chained[Model]

    @property
    def coef(self) -> Array:
        return self._fitted.predictor.coef

    @property
    def intercept(self) -> Array:
        return self._fitted.predictor.intercept

    @property
    def vip(self) -> Array:
        return self._fitted.predictor.vip

    def predict(self, X: ArrayLike) -> Array:
        """The responses predicted for each row, (n, q). A vector is one row, or the one predictor's column."""
        x = np.asarray(X, dtype=float)
        p = len(self._fitted.predictor.x_scaling.mean)
        if x.ndim < 2:
            x = x.reshape((-1, 1) if p == 1 else (1, -1))
        if x.shape[1:] != (p,):
            raise InputError("calc_width", shape=str(np.shape(X)), count=p)
        return self._fitted.predict(x)


class CountValidation(CrossValidation):
    @property
    def predicted(self) -> Array:
        """Held-out predictions with 1 to A components, (A, n, q), averaged over any repeats."""
        return self.held_out[:, 1:].mean(axis=0)

    @property
    def rmsecv(self) -> Array:
        """With 0 to A components, (A + 1, q), as is `q2`."""
        return self.curve.rmsecv

    @property
    def q2(self) -> Array:
        return self.curve.q2


def fit(
    X: ArrayLike,
    Y: ArrayLike,
    components: int,
    scale: str = "autoscale",
    *,
    missing: str | None = None,
    algorithm: str = "kernel",
) -> Fit:
    """Fit one model: `.coef` (p, q), `.intercept` (q,), `.vip` (p,) and `.predict(X)` (n, q)."""
    _check_choice("algorithm", algorithm, ("kernel", "nipals"))
    data, steps = _data_and_steps(X, Y, scale, missing, check_values=False)
    _check_count("components", components, data)
    with np.errstate(invalid="ignore"):
        try:
            fitted = Chain(steps, (PLS if algorithm == "nipals" else KernelPLS)(components, scale)).learn(data)
        except np.linalg.LinAlgError:
            _check_values(data, missing)
            raise
    model = fitted.predictor
    # A value that is no number spoils its column's mean, so the data need no pass of their own to find it.
    if not np.isfinite(model.x_scaling.mean.sum() + model.y_scaling.mean.sum()):
        _check_values(data, missing)
    if model.components.count < components:
        raise InputError("calc_count", name="components", asked=components, bound=model.components.count)
    return Fit(fitted)


def cross_validate(
    X: ArrayLike,
    Y: ArrayLike,
    max_components: int,
    folds: Sequence[ArrayLike],
    scale: str = "autoscale",
    *,
    missing: str | None = None,
) -> CountValidation:
    """Refit without each fold: `.predicted` (A, n, q), and `.rmsecv` and `.q2` (A + 1, q), from 0 components."""
    data, steps = _data_and_steps(X, Y, scale, missing)
    rows = _folds(folds, len(data.y))
    _check_count("max_components", max_components, data, rows)
    validation = Engine(data).cross_validate(component_counts(steps, PLS(max_components, scale)), rows)
    return CountValidation(data.y, validation.held_out)


def permutation_test(
    X: ArrayLike,
    Y: ArrayLike,
    components: int,
    folds: Sequence[ArrayLike],
    permutations: int = 999,
    seed: int = 0,
    scale: str = "autoscale",
    *,
    missing: str | None = None,
    select: str | None = None,
    groups: ArrayLike | None = None,
) -> permutation.PermutationTest:
    """Test Q²: `.q2`, `.null_q2` and `.p_value`. With `select`, each permutation chooses up to `components`."""
    _check_choice("select", select, (None, "onesigma", "min", "q2"))
    _check_whole("permutations", permutations)
    data, steps = _data_and_steps(X, Y, scale, missing, groups)
    rows = _folds(folds, len(data.y))
    _check_count("components", components, data, rows)
    if not np.ptp(data.y, axis=0).all():
        raise InputError("calc_constant")
    pls = PLS(components, scale)
    learner: Learner = component_search(steps, pls, rows, select) if select else Chain(steps, pls)
    return permutation.permutation_test(Engine(data), learner, rows, permutations, seed)


def bootstrap(
    X: ArrayLike,
    Y: ArrayLike,
    components: int,
    resamples: int = 1000,
    seed: int = 0,
    scale: str = "autoscale",
    *,
    missing: str | None = None,
    groups: ArrayLike | None = None,
) -> Bootstrap:
    """Refit on rows, or whole groups, drawn with replacement: `.coef` (resamples, p, q) and `.vip` (resamples, p)."""
    _check_whole("resamples", resamples)
    data, steps = _data_and_steps(X, Y, scale, missing, groups)
    _check_count("components", components, data)
    return Engine(data).bootstrap(Chain(steps, PLS(components, scale)), resamples, seed)


def _data_and_steps(
    X: ArrayLike,
    Y: ArrayLike,
    scale: str,
    missing: str | None,
    groups: ArrayLike | None = None,
    check_values: bool = True,
) -> tuple[Data, tuple[Step, ...]]:
    _check_choice("scale", scale, tuple(SCALE_POWER))
    _check_choice("missing", missing, (None, "mean", "median"))
    x, y = _matrix(X), _matrix(Y)
    if x.ndim != 2 or y.ndim != 2 or len(x) != len(y) or not x.size or not y.size:
        raise InputError("calc_shapes", x=str(np.shape(X)), y=str(np.shape(Y)))
    data = Data.of(x, y, _groups(groups, len(y)))
    if check_values:
        _check_values(data, missing)
    return data, (FillGaps(missing),) if missing else ()


def _matrix(values: ArrayLike) -> Array:
    array = np.asarray(values, dtype=float)
    return array[:, None] if array.ndim == 1 else array


@np.errstate(all="ignore")
def _check_values(data: Data, missing: str | None) -> None:
    for name, values in (("X", data.x), ("Y", data.y)):
        if np.isfinite(np.vdot(values, values)):
            continue
        is_bad = np.isinf(values) if name == "X" and missing else ~np.isfinite(values)
        if is_bad.any():
            row, column = np.unravel_index(is_bad.argmax(), is_bad.shape)
            raise InputError("calc_not_finite", name=name, row=int(row), column=int(column))


def _folds(folds: Sequence[ArrayLike], n: int) -> list[Rows]:
    rows = [np.asarray(fold) for fold in folds]
    if not rows or not all(fold.ndim == 1 and fold.dtype.kind in "iu" and 0 < len(fold) < n for fold in rows):
        raise InputError("calc_folds", n=n)
    passes = passes_of(rows, n)
    if sum(map(len, passes)) < len(rows) or not all(
        np.array_equal(np.sort(np.concatenate(each)), np.arange(n)) for each in passes
    ):
        raise InputError("calc_folds", n=n)
    return rows


def _groups(groups: ArrayLike | None, n: int) -> Rows | None:
    if groups is None:
        return None
    if np.shape(groups) != (n,):
        raise InputError("calc_groups", n=n)
    return number_units(np.asarray(groups))


def _check_count(name: str, count: int, data: Data, folds: Sequence[Rows] = ()) -> None:
    _check_whole(name, count)
    bound = min(data.x.shape[1], len(data.x) - max(map(len, folds), default=0) - 1)
    if count > bound:
        raise InputError("calc_count", name=name, asked=count, bound=bound)


def _check_whole(name: str, value: int) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise InputError("calc_whole", name=name, value=repr(value))


def _check_choice(name: str, value: str | None, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        raise InputError("calc_choice", name=name, value=repr(value), choices=list(map(repr, choices)))
