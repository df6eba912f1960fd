"""One model by the kernel algorithm."""

import numpy as np

from plsreport.calc.arrays import Array, column_squares
from plsreport.calc.fast.kernels import SAFE_BY_COLUMNS, ByColumns, by_columns
from plsreport.calc.fast.moments import Moments, rough_centre
from plsreport.calc.learning.learners import Data
from plsreport.calc.learning.nipals import Components, sign_of
from plsreport.calc.learning.pls import PLS, Model
from plsreport.calc.learning.scaling import Scaling, learn_scaling, scaling_from


class KernelPLS(PLS):
    """Learns the same model as NIPALS, to which it leaves data that are too ill-conditioned for it."""

    def learn(self, data: Data) -> Model:
        n, p = data.x.shape
        most = min(self.count, n - 1, p)
        # Forming X'X costs as much as one pass over X for every 25 columns or so.
        if p < n and p <= 50 * most:
            x_scaling, y_scaling, found = from_moments(Moments.of(data.x, data.y), p, self.scale, most)
        else:
            x_scaling, y_scaling, found = _from_rows(data.x, data.y, self.scale, most)
        if not found.is_safe(safe_floor(x_scaling, n)):
            return super().learn(data)
        return Model(n, x_scaling, y_scaling, _components(found))


def from_moments(moments: Moments, p: int, scale: str, count: int) -> tuple[Scaling, Scaling, ByColumns]:
    """The scaling of X and of Y, and the components, of one set of rows or of each of several."""
    both = moments.scaling(slice(None), scale)
    x_scaling, y_scaling = both.of_columns(slice(p)), both.of_columns(slice(p, None))
    scatter = moments.scatter * both.factor[..., None]
    scatter *= both.factor[..., None, :]
    xx, yx, n = scatter[..., :p, :p], scatter[..., p:, :p], moments.n
    return x_scaling, y_scaling, by_columns(lambda r: r @ xx, yx, count, x_scaling.total(n), y_scaling.total(n))


def safe_floor(scaling: Scaling, n: Array | int, share: float = SAFE_BY_COLUMNS) -> Array:
    """The sum of squares of X below which a kernel cannot vouch for a component."""
    return np.maximum(share * scaling.total(n), n * scaling.rounding.sum(axis=-1))


def _from_rows(x: Array, y: Array, scale: str, count: int) -> tuple[Scaling, Scaling, ByColumns]:
    n, origin = len(x), rough_centre(x)
    moved = x - origin
    shift = np.ones(n) @ moved / n
    squares = np.maximum(column_squares(moved) - n * shift**2, 0)
    x_scaling = scaling_from(origin + shift, np.sqrt(squares / (n - 1)), scale)
    y_scaling = learn_scaling(y, scale)
    factor, y = x_scaling.factor, y_scaling.apply(y)

    def times_xx(r: Array) -> Array:
        scores = moved @ (r[0] * factor)
        scores -= scores.sum() / n
        return (scores @ moved * factor)[None]

    found = by_columns(times_xx, y.T @ moved * factor, count, x_scaling.total(n), y_scaling.total(n))
    return x_scaling, y_scaling, found


def _components(found: ByColumns) -> Components:
    live = slice(np.count_nonzero(found.is_live))
    weights = found.weights[live]
    length = np.sqrt(found.weight_squares[live]) * sign_of(weights)
    return Components(
        weights.T / length,
        found.x_loadings[live].T * length,
        found.y_loadings[live].T * length,
        found.score_squares[live] / length**2,
        iterations=np.zeros(len(length)),
        last_change=np.full(len(length), np.nan),
    )
