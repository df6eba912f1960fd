"""The components of NIPALS without deflating X, for many problems at once. Leading axes count the problems.

Both kernels keep the scores fully orthogonal, which the short recurrences of conjugate gradients do not.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, Mask, leading_direction
from plsreport.calc.learning.nipals import EXHAUSTED_BELOW

# The smallest share of X's sum of squares that a component may have and still be right to about 1e-9.
# Working on X'X squares the condition number, so the kernel by columns needs the larger share.
SAFE_BY_COLUMNS = 1e-8
SAFE_BY_ROWS = 1e-14


@dataclass(frozen=True)
class ByColumns:
    """Components on the scaled data, one to a row. Weights are not of unit length, and the rest follows their scale."""

    weights: Array  # (..., a, p)
    rotation: Array  # (..., a, p)
    x_loadings: Array  # (..., a, p)
    y_loadings: Array  # (..., a, q)
    score_squares: Array  # (..., a)
    weight_squares: Array  # (..., a)
    is_live: Mask  # (..., a): false from where NIPALS would stop because Y is exhausted

    def is_safe(self, floor: Array) -> Mask:
        """Whether X has a sum of squares above `floor` along every component."""
        # A rotation is never shorter than its weights, except where both are rounding error.
        lengths = np.maximum(np.vecdot(self.rotation, self.rotation), self.weight_squares)
        is_large = self.score_squares > floor[..., None] * lengths
        return np.asarray((is_large | ~self.is_live).all(axis=-1))


@np.errstate(all="ignore")  # an exhausted problem runs on with meaningless numbers, which are cleared at the end
def by_columns(times_xx: Callable[[Array], Array], yx: Array, count: int, x_total: Array, y_total: Array) -> ByColumns:
    """The improved kernel algorithm (Dayal and MacGregor, 1997). It uses up `yx`, which is Y'X, (..., q, p).

    `times_xx` multiplies row vectors (..., 1, p) by X'X. The totals are the sums of squares of X and of Y.
    """
    *batch, q, p = yx.shape
    W, R, P = np.empty((3, *batch, count, p))
    C = np.empty((*batch, count, q))
    squares, covariances = np.empty((2, *batch, count))
    for h in range(count):
        this = (..., slice(h, h + 1), slice(None))
        if q == 1:
            W[this] = yx
        else:
            products = _row_products(yx, yx)
            covariances[..., h] = np.einsum("...kk->...", products)
            np.matmul(leading_direction(products), yx, out=W[this])
        w = W[this]
        r = np.subtract(w, (w @ P[..., :h, :].mT) @ R[..., :h, :], out=R[this])
        xt = times_xx(r)
        tt = np.vecdot(r, xt)
        loading = np.multiply(xt, 1 / tt[..., None], out=P[this])
        yt = np.vecdot(yx, r)
        yx -= yt[..., None] * loading
        C[..., h, :], squares[..., h : h + 1] = yt, tt
    explained = squares * np.vecdot(P, P)
    x_left = x_total[..., None] - explained.cumsum(axis=-1) + explained
    lengths = np.vecdot(W, W)
    is_spent = (lengths if q == 1 else covariances) <= EXHAUSTED_BELOW**2 * y_total[..., None] * x_left
    is_spent = np.logical_or.accumulate(is_spent | (squares == 0) & ~C.any(axis=-1), axis=-1)
    Q = C / squares[..., None]
    if is_spent.any():
        W[is_spent], R[is_spent], Q[is_spent], squares[is_spent], lengths[is_spent] = 0, 0, 0, 0, 1
    return ByColumns(W, R, P, Q, squares, lengths, ~is_spent)


@dataclass(frozen=True)
class ByRows:
    """Components whose scores have unit length over the training rows."""

    directions: Array  # (B, a, p): the weights, of any length, times the scaling factors. Empty unless they were kept
    scores: Array  # (B, a, n): of held-out rows too
    overlaps: Array  # (B, a, a), lower triangular: X times the directions is this times the scores
    y_loadings: Array  # (B, a, q)
    weight_squares: Array  # (B, a)

    @property
    def score_squares(self) -> Array:
        """As they would be with weights of unit length."""
        return np.einsum("bhh->bh", self.overlaps) ** 2 / np.abs(self.weight_squares)

    @property
    def scaled_coef(self) -> Array:
        """(B, q, p), from X in its own units to scaled Y."""
        shares = self.y_loadings.copy()  # of each direction, by back substitution
        for h in reversed(range(shares.shape[1])):
            shares[:, h] /= self.overlaps[:, h, h, None]
            shares[:, :h] -= self.overlaps[:, h, :h, None] * shares[:, h, None]
        return shares.mT @ self.directions


@np.errstate(all="ignore")
def by_rows(x: Array, factors: Array, times: Array, y: Array, count: int, keep_directions: bool) -> ByRows:
    """For wide data: deflate Y, and orthogonalise each score against those before it.

    Every problem shares `x` (n, p), scales it by its `factors` (B, p) and counts each row `times` (B, n) over.
    `y` (B, q, n) is scaled already. Predictions need no directions, which take most of the memory.
    """
    batch, q, n = y.shape
    directions = np.empty((count if keep_directions else 1, batch, x.shape[1]))
    scores, weighted = np.empty((2, batch, count + 1, n))
    overlaps = np.zeros((batch, count, count + 1))
    y_loadings = np.empty((batch, count, q))
    weight_squares = np.empty((batch, count))
    squared_factors, times = factors**2, times[:, None]
    left = np.multiply(y, times, order="C")
    # A constant first score centres all the others.
    scores[:, :1] = times.sum(axis=-1, keepdims=True) ** -0.5
    weighted[:, :1] = scores[:, :1] * times
    for h in range(count):
        direction = directions[h % len(directions)]
        new = (slice(None), slice(h + 1, h + 2))
        if q == 1:
            u = left
            np.matmul(u[:, 0], x, out=direction)
        else:
            yx = (left.reshape(-1, n) @ x).reshape(batch, q, -1)
            leading = leading_direction(_row_products(yx * squared_factors[:, None], yx))
            u = leading @ left
            np.matmul(leading, yx, out=direction[:, None])
        direction *= squared_factors
        t = np.ascontiguousarray((x @ direction.T).T)[:, None]  # BLAS is faster this way round for a small batch
        np.vecdot(u, t, out=weight_squares[:, h : h + 1])
        earlier, weighted_earlier = scores[:, : h + 1], weighted[:, : h + 1].mT
        overlap = t @ weighted_earlier
        t -= overlap @ earlier
        rest = t @ weighted_earlier  # once leaves too much of the earlier scores where they made up nearly all of t
        t -= rest @ earlier
        np.add(overlap, rest, out=overlaps[:, h : h + 1, : h + 1])
        length = np.sqrt(np.vecdot(t, t * times), out=overlaps[:, h : h + 1, h + 1])
        score = np.divide(t, length[..., None], out=scores[new])
        loading = np.vecdot(left, score, out=y_loadings[:, h])
        left -= loading[..., None] * np.multiply(score, times, out=weighted[new])
    kept = directions.swapaxes(0, 1)[:, : count * keep_directions]
    return ByRows(kept, scores[:, 1:], overlaps[..., 1:], y_loadings, weight_squares)


def _row_products(first: Array, second: Array) -> Array:
    """(..., q, q). With a few rows, BLAS spends more on setting up a product than on doing it."""
    return np.vecdot(first[..., None, :], second[..., None, :, :]) if first.shape[-2] < 6 else first @ second.mT
