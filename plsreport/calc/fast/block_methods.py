"""The ways to fit a block of subsets of one data set, and the cost model that chooses among them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from plsreport.calc.arrays import Array, Mask
from plsreport.calc.blocks import BLOCK_CELLS, CACHED_CELLS, slices
from plsreport.calc.fast.centred import Centred
from plsreport.calc.fast.fits import ColumnFits, Fits, RowFits
from plsreport.calc.fast.kernel_pls import from_moments, safe_floor
from plsreport.calc.fast.kernels import SAFE_BY_ROWS, by_columns, by_rows
from plsreport.calc.fast.moments import Moments
from plsreport.calc.fast.subsets import LeftOut, Parts, Subsets
from plsreport.calc.learning.scaling import Scaling

# Costs are counted in the operations of a large matrix product. Touching one number in any other way costs about:
STREAMING = 20
# A product with a matrix nears the full speed of BLAS with this many subsets at once. More would leave the cache.
FULL_BLOCK = 128


@dataclass(frozen=True)
class Form:
    fit: Callable[..., Fits]  # (subsets, count)
    block: int  # how many subsets to give it at once
    cost: float  # of them all


class Forms:
    def __init__(self, x: Array, y: Array, scale: str) -> None:
        self.x, self.y, self.scale = x, y, scale
        self._moments: tuple[Parts, Moments] | None = None

    def choose(
        self, total: int, count: int, with_coef: bool, parts: Parts | None = None, left_out: int = 0
    ) -> list[Form]:
        """The cheapest form for `total` subsets, and then the more careful one for those that it cannot vouch for."""
        (n, p), q = self.x.shape, self.y.shape[1]
        held_out = left_out * int(parts.sizes.max()) if parts else 0
        answer, room = held_out * (count + 1) * q + 1, max(n * p, BLOCK_CELLS)
        most = min(total, 16 * CACHED_CELLS // answer + 1)
        passes = STREAMING * (count + 8 + 3 * q)  # over a vector, for each component

        def form(fit: Callable[..., Fits], cells: int, shared: int, own: int, set_up: int = 0) -> Form:
            """`shared` cells enter one product for the whole block, and each subset has work of its `own`."""
            block = min(max(16 * CACHED_CELLS // cells, FULL_BLOCK), room // cells + 1, most)
            return Form(fit, block, set_up + total * count * (shared * (2 + STREAMING / block) + own))

        state = (3 * count + 2 * q + 8) * p
        by_row = (count * with_coef + 2 * q + 5) * p + (2 * count + 3 * q) * n
        by_rows = partial(self.by_rows, with_coef=with_coef)
        # Only by_rows has the scores of the held-out rows without further work.
        predicting = 0 if with_coef else total * held_out * p * (3 * count + 5 * STREAMING)
        careful = form(by_rows, by_row, (q + 1) * n * p, STREAMING * (2 * q - 1) * p + 3 * passes * n)
        forms = [careful, form(self.by_weights, state + n, 2 * n * p, STREAMING * n + passes * p, predicting)]
        if parts and p * p <= room:
            own = (passes + 2 * STREAMING * held_out) * p
            forms.append(form(self.by_downdating, state + held_out * p, p * p, own, n * p * p + predicting))
        if parts and len(parts) * (cells := (p + q) ** 2) <= room:
            set_up = (n + len(parts) * (4 * total + 5 * STREAMING)) * cells + len(parts) * 4_000_000
            cells = state + 3 * cells + 2 * len(parts) * (p + q)
            forms.append(form(self.by_moments, cells, 0, (STREAMING // 2 * p + passes) * p, set_up + predicting))
        cheapest = min(forms, key=lambda each: each.cost)
        # What the blocks share is computed now, before threads race to do so.
        if parts and cheapest.fit == self.by_moments:
            self.moments(parts)
        else:
            _ = self._xx_and_yx if cheapest.fit == self.by_downdating else self._centred
        return [careful] if cheapest is careful else [cheapest, careful]

    def moments(self, parts: Parts) -> Moments:
        """Kept, because cross-validation, nesting, the jackknife and the permutations all ask for the same."""
        known = self._moments[0] if self._moments else None
        if not (known and np.array_equal(known.sizes, parts.sizes) and np.array_equal(known.rows, parts.rows)):
            self._moments = parts, Moments.of_parts(self.x, self.y, parts.folds)
        assert self._moments
        return self._moments[1]

    def by_moments(self, subsets: LeftOut, count: int) -> ColumnFits:
        """A few large folds: each subset adds up its own X'X from those of the folds."""
        moments = self.moments(subsets.parts).unions(subsets.included)
        x_scaling, y_scaling, found = from_moments(moments, self.x.shape[1], self.scale, count)
        return ColumnFits(x_scaling, y_scaling, found, found.is_safe(safe_floor(x_scaling, moments.n)))

    def by_downdating(self, subsets: LeftOut, count: int) -> ColumnFits:
        """Many small folds: one product with the X'X of all rows, less the share of the rows left out."""
        (x, y), (xx, yx) = self._centred, self._xx_and_yx
        x_out = x.held_out(subsets)
        y_out = y.held_out(subsets)
        n = subsets.sizes
        x_scaling, x_shift, y_scaling, y_shift, is_safe = self._scalings(subsets)
        # Moving to the subset's own mean takes off one more row.
        x_out = np.concatenate([x_out, (x_shift * np.sqrt(n)[:, None])[:, None]], axis=1)
        y_out = np.concatenate([y_out, (y_shift * np.sqrt(n)[:, None])[:, None]], axis=1)

        def times_xx(r: Array) -> Array:
            product = (r[:, 0] @ xx)[:, None]
            product -= (r @ x_out.mT) @ x_out
            return product

        return _fit_columns(times_xx, yx - y_out.mT @ x_out, n, x_scaling, y_scaling, is_safe, count)

    def by_weights(self, subsets: Subsets, count: int) -> ColumnFits:
        """Tall data, where X'X would be formed too often: two products with X for each component."""
        x, times, n = self._centred[0].values, subsets.times, subsets.sizes
        x_scaling, x_shift, y_scaling, y_shift, is_safe = self._scalings(subsets)
        runs = slices(len(x), max(CACHED_CELLS // max(x.shape[1], len(times)), 256))
        y = self._centred[1].values
        yx = np.zeros((len(times), y.shape[1], x.shape[1]))
        for some in runs:
            weighted = (y[some].T - y_shift[..., None]) * times[:, None, some]
            yx += (weighted.reshape(-1, weighted.shape[-1]) @ x[some]).reshape(yx.shape)

        def times_xx(r: Array) -> Array:
            product = x_shift * -(n * np.vecdot(x_shift, r[:, 0]))[:, None]
            for some in runs:
                scores = r[:, 0] @ x[some].T
                scores *= times[:, some]
                product += scores @ x[some]
            return product[:, None]

        return _fit_columns(times_xx, yx, n, x_scaling, y_scaling, is_safe, count)

    def by_rows(self, subsets: Subsets, count: int, with_coef: bool) -> RowFits:
        """Wide data, and any that are too ill-conditioned for X'X."""
        (x, y), n = self._centred, subsets.sizes
        x_scaling, _, y_scaling, y_shift, is_safe = self._scalings(subsets)
        scaled_y = (y.values.T - y_shift[..., None]) * y_scaling.factor[..., None]
        found = by_rows(x.values, x_scaling.factor, subsets.times, scaled_y, count, with_coef)
        is_safe &= (found.score_squares > safe_floor(x_scaling, n, SAFE_BY_ROWS)[:, None]).all(axis=1)
        return RowFits(x_scaling, y_scaling, found, is_safe & np.isfinite(found.score_squares).all(axis=1))

    def _scalings(self, subsets: Subsets) -> tuple[Scaling, Array, Scaling, Array, Mask]:
        x_scaling, x_shift, x_is_safe = self._centred[0].scaling(subsets)
        y_scaling, y_shift, y_is_safe = self._centred[1].scaling(subsets)
        return x_scaling, x_shift, y_scaling, y_shift, x_is_safe & y_is_safe

    @cached_property
    def _centred(self) -> tuple[Centred, Centred]:
        return Centred(self.x, self.scale), Centred(self.y, self.scale)

    @cached_property
    def _xx_and_yx(self) -> tuple[Array, Array]:
        x, y = (each.values for each in self._centred)
        return x.T @ x, y.T @ x


def _fit_columns(
    times_xx: Callable[[Array], Array],
    yx: Array,
    n: Array,
    x_scaling: Scaling,
    y_scaling: Scaling,
    is_safe: Mask,
    count: int,
) -> ColumnFits:
    """`times_xx` and `yx` are of the centred data, which this scales."""
    factor = x_scaling.factor[:, None]
    yx *= factor
    yx *= y_scaling.factor[..., None]
    found = by_columns(lambda r: times_xx(r * factor) * factor, yx, count, x_scaling.total(n), y_scaling.total(n))
    return ColumnFits(x_scaling, y_scaling, found, is_safe & found.is_safe(safe_floor(x_scaling, n)))
