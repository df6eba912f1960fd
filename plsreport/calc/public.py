"""The engine as four functions on arrays. They check what they are given; the engine does not."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.fast.engine import Engine
from plsreport.calc.fast.subsets import passes_of
from plsreport.calc.learning.model import Model, Recipe
from plsreport.calc.learning.results import Bootstrap, PermutationTest
from plsreport.calc.learning.scaling import SCALE_POWER
from plsreport.calc.learning.splitting import number_units
from plsreport.calc.learning.validation import CrossValidation
from plsreport.errors import InputError


def fit(
    X: ArrayLike,
    Y: ArrayLike,
    components: int,
    scale: str = "autoscale",
    *,
    missing: str | None = None,
    algorithm: str = "kernel",
) -> Model:
    """Fit one model: `.coef` (p, q), `.intercept` (q,), `.vip` (p,) and `.predict(X)` (n, q)."""
    _check_choice("algorithm", algorithm, ("kernel", "nipals"))
    engine = _engine(X, Y, scale, missing, check_values=False)
    _check_count("components", components, engine)
    with np.errstate(invalid="ignore"):
        try:
            model = engine.fit(components, algorithm)
        except np.linalg.LinAlgError:
            _check_values(engine)
            raise
    # A value that is no number spoils its column's mean, so the data need no pass of their own to find it.
    if not np.isfinite(model.x_scaling.mean.sum() + model.y_scaling.mean.sum()):
        _check_values(engine)
    if model.components.count < components:
        raise InputError("calc_count", name="components", asked=components, bound=model.components.count)
    return model


def cross_validate(
    X: ArrayLike,
    Y: ArrayLike,
    max_components: int,
    folds: Sequence[ArrayLike],
    scale: str = "autoscale",
    *,
    missing: str | None = None,
) -> CrossValidation:
    """Refit without each fold: `.predicted` (A, n, q), and `.rmsecv` and `.q2` (A + 1, q), from 0 components."""
    engine = _engine(X, Y, scale, missing)
    rows = _folds(folds, len(engine.y))
    _check_count("max_components", max_components, engine, rows)
    return engine.cross_validate(rows, max_components)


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
) -> PermutationTest:
    """Test Q²: `.q2`, `.null_q2` and `.p_value`. With `select`, each permutation chooses up to `components`."""
    _check_choice("select", select, (None, "onesigma", "min", "q2"))
    _check_whole("permutations", permutations)
    engine = _engine(X, Y, scale, missing)
    rows = _folds(folds, len(engine.y))
    _check_count("components", components, engine, rows)
    if not np.ptp(engine.y, axis=0).all():
        raise InputError("calc_constant")
    return engine.permutation_test(rows, components, select, permutations, seed, _groups(groups, len(engine.y)))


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
    engine = _engine(X, Y, scale, missing)
    _check_count("components", components, engine)
    return engine.bootstrap(components, resamples, seed, _groups(groups, len(engine.y)))


def _engine(X: ArrayLike, Y: ArrayLike, scale: str, missing: str | None, check_values: bool = True) -> Engine:
    _check_choice("scale", scale, tuple(SCALE_POWER))
    _check_choice("missing", missing, (None, "mean", "median"))
    x, y = _matrix(X), _matrix(Y)
    if x.ndim != 2 or y.ndim != 2 or len(x) != len(y) or not x.size or not y.size:
        raise InputError("calc_shapes", x=str(np.shape(X)), y=str(np.shape(Y)))
    engine = Engine(x, y, Recipe(scale, missing or "drop"))
    if check_values:
        _check_values(engine)
    return engine


def _matrix(values: ArrayLike) -> Array:
    array = np.asarray(values, dtype=float)
    return array[:, None] if array.ndim == 1 else array


@np.errstate(all="ignore")
def _check_values(engine: Engine) -> None:
    for name, values in (("X", engine.x), ("Y", engine.y)):
        if np.isfinite(np.vdot(values, values)):
            continue
        is_bad = np.isinf(values) if name == "X" and engine.recipe.missing != "drop" else ~np.isfinite(values)
        if is_bad.any():
            row, column = np.unravel_index(is_bad.argmax(), is_bad.shape)
            raise InputError("calc_not_finite", name=name, row=int(row), column=int(column))


def _folds(folds: Sequence[ArrayLike], n: int) -> list[Rows]:
    rows = [np.asarray(fold) for fold in folds]
    if not rows or not all(fold.ndim == 1 and fold.dtype.kind in "iu" and 0 < len(fold) < n for fold in rows):
        raise InputError("calc_folds", n=n)
    passes = passes_of(rows, n)
    if sum(map(len, passes)) < len(rows) or not all(
        np.array_equal(np.sort(each.rows), np.arange(n)) for each in passes
    ):
        raise InputError("calc_folds", n=n)
    return rows


def _groups(groups: ArrayLike | None, n: int) -> Rows | None:
    if groups is None:
        return None
    if np.shape(groups) != (n,):
        raise InputError("calc_groups", n=n)
    return number_units(np.asarray(groups))


def _check_count(name: str, count: int, engine: Engine, folds: Sequence[Rows] = ()) -> None:
    _check_whole(name, count)
    bound = min(engine.x.shape[1], len(engine.x) - max(map(len, folds), default=0) - 1)
    if count > bound:
        raise InputError("calc_count", name=name, asked=count, bound=bound)


def _check_whole(name: str, value: int) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise InputError("calc_whole", name=name, value=repr(value))


def _check_choice(name: str, value: str | None, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        raise InputError("calc_choice", name=name, value=repr(value), choices=list(map(repr, choices)))
