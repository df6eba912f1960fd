"""What Tenenhaus (1998) and Wang (1999) compute for each component: formulas (45) to (47)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from plsreport.calc.arrays import Array, Rows, column_squares, leading_direction
from plsreport.calc.blocks import BLOCK_CELLS, slices
from plsreport.calc.learning.learners import Data, Step, learn_steps
from plsreport.calc.learning.nipals import EXHAUSTED_BELOW, nipals
from plsreport.calc.learning.pls import Model
from plsreport.calc.learning.scaling import learn_scaling
from plsreport.calc.learning.validation import ErrorCurve

Q2_LIMIT = 0.0975  # 1 - 0.95²
_NOTHING_LEFT = 1e-12  # of Y's sum of squares; a ratio to less would be rounding error


@dataclass(frozen=True)
class TextbookRule:
    """Chooses among component counts by Q²_h, which sees X prepared and scaled once, with all the rows."""

    steps: tuple[Step, ...]
    scale: str
    most: int

    def scaled_x(self, data: Data) -> Array:
        x = learn_steps(self.steps, data)[1].x
        return compact(learn_scaling(x, self.scale).apply(x))

    def choose(self, data: Data, errors: Callable[[], ErrorCurve]) -> int:
        return textbook_count(self.scaled_x(data), data.y, self.scale, data.groups, self.most)

    def choose_each(self, data: Data, ys: Iterable[Array], errors: ErrorCurve) -> Rows:
        return np.fromiter(textbook_counts(self.scaled_x(data), ys, self.scale, data.groups, self.most), np.intp)


def compact(x: Array) -> Array:
    """Wide rows on no more axes than there are rows. Their lengths and angles, and so every score, stay the same."""
    return np.asarray(np.linalg.qr(x.T, mode="r")).T if x.shape[1] > len(x) else x


def textbook_steps(x: Array, y: Array, scale: str, groups: Rows | None) -> Iterator[tuple[float, float]]:
    """PRESS_h and SS_(h-1) for h = 1, 2, ..., until X or Y is used up. `x` is scaled already."""
    y, in_deviations = _scaled(y, scale)
    units = np.arange(len(x)) if groups is None else np.unique(groups, return_inverse=True)[1]
    x_floor, y_floor = EXHAUSTED_BELOW**2 * np.vdot(x, x), _NOTHING_LEFT * y.size
    while (left := np.sum((y * in_deviations) ** 2)) > y_floor and np.vdot(x, x) > x_floor:
        yield float(np.sum(((y - _predicted_without_own_unit(x, y, units)) * in_deviations) ** 2)), float(left)
        found = nipals(x, y, 1, np.zeros(x.shape[1]))
        if not found.count:
            return
        scores = x @ found.weights
        x, y = x - scores @ found.x_loadings.T, y - scores @ found.y_loadings.T  # (10)


def is_kept(step: tuple[float, float]) -> bool:
    return 1 - step[0] / step[1] >= Q2_LIMIT  # (45)


def textbook_count(x: Array, y: Array, scale: str, groups: Rows | None, most: int) -> int:
    """The components before the first that fails. It may be 0."""
    return len(list(takewhile(is_kept, islice(textbook_steps(x, y, scale, groups), most))))


def textbook_counts(x: Array, ys: Iterable[Array], scale: str, groups: Rows | None, most: int) -> Iterator[int]:
    """`textbook_count` for each of many permutations. Nearly all of them fail at the first component."""
    lengths, stretches = np.vecdot(x, x), np.vecdot(x @ (x.T @ x), x)
    for y in ys:
        is_screened = groups is None and y.size * y.shape[1] <= BLOCK_CELLS
        fails = is_screened and _first_surely_fails(x, *_scaled(y, scale), lengths, stretches)
        yield 0 if fails else textbook_count(x, y, scale, groups, most)


def explanatory_power(model: Model) -> tuple[Array, Array]:
    """The share of each predictor's variance, (p, a), and of each response's, that each component explains."""
    parts = model.components
    x, y = (
        loadings**2 * parts.score_squares / scaling.column_totals(model.n)[:, None]  # (46)
        for loadings, scaling in ((parts.x_loadings, model.x_scaling), (parts.y_loadings, model.y_scaling))
    )
    return x, y


def inner_relation(model: Model, scores: Array, y: Array) -> tuple[Array, Array]:
    """The slope of u on t for each component, (47), and their correlation, (42)."""
    u, squares = model.y_scores(y, scores), model.components.score_squares
    products = np.einsum("ih,ih->h", scores, u)
    return products / squares, products / np.sqrt(squares * column_squares(u))


def _scaled(y: Array, scale: str) -> tuple[Array, Array]:
    """Scaled Y, and what turns its columns into standard deviations."""
    scaling = learn_scaling(y, scale)
    in_deviations = np.divide(scaling.divisor, scaling.deviation, out=np.zeros(y.shape[1]), where=scaling.deviation > 0)
    return scaling.apply(y), in_deviations


@np.errstate(all="ignore")
def _first_surely_fails(x: Array, y: Array, in_deviations: Array, lengths: Array, stretches: Array) -> bool:
    """Leaving out single rows, with the products of `_predicted_without_own_unit` multiplied out to save a factor p.

    That loses digits, so it only rules out a clear failure. For each row, `lengths` is x'x and `stretches` is x'X'Xx.
    """
    covariance = x.T @ y
    along = x @ covariance
    rest = along - lengths[:, None] * y
    products = covariance.T @ covariance - along[:, :, None] * y[:, None] - y[:, :, None] * rest[:, None]
    mix = leading_direction(products)[:, 0]
    own, scores, whole = np.vecdot(y, mix), np.vecdot(rest, mix), np.vecdot(mix @ (along.T @ along), mix)
    squares = whole - 2 * own * np.vecdot(x @ (x.T @ along), mix) + own**2 * stretches - scores**2
    predicted = np.vecdot(products, mix[:, None]) * (scores / squares)[:, None]
    press, before = (np.sum((each * in_deviations) ** 2) for each in (y - predicted, y))
    return bool((squares > 1e-6 * (whole + own**2 * stretches)).all() and 1 - press / before < Q2_LIMIT - 0.01)


def _predicted_without_own_unit(x: Array, y: Array, units: Rows) -> Array:
    """One component fitted to the other units' rows, which are not centred again."""
    covariance = x.T @ y
    scatter = x.T @ x
    predicted = np.empty_like(y)
    order = np.argsort(units, kind="stable")
    starts = np.r_[0, np.bincount(units).cumsum()]
    for some in slices(len(starts) - 1, BLOCK_CELLS // (covariance.size * np.diff(starts).max())):
        rows, firsts = order[starts[some.start] : starts[some.stop]], starts[some] - starts[some.start]
        own = units[rows] - some.start
        without = covariance.T - np.add.reduceat(y[rows, :, None] * x[rows, None], firsts)
        weights = (leading_direction(without @ without.mT) @ without)[:, 0]
        scores = np.vecdot(x[rows], weights[own])
        all_squares = np.vecdot(weights @ scatter, weights)
        squares = all_squares - np.bincount(own, scores**2)
        squares[squares <= _NOTHING_LEFT * all_squares] = np.inf  # the other rows have no spread along the weights
        predicted[rows] = scores[:, None] * (np.vecdot(without, weights[:, None]) / squares[:, None])[own]
    return predicted
