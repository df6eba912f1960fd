"""PLS by NIPALS, formulas (4) to (12) line by line (Wold, Sjöström and Eriksson, 2001)."""

from dataclasses import dataclass

import numpy as np

from plsreport.calc.arrays import Array, column_squares

TOLERANCE = 1e-10  # epsilon in (8), relative to the length of u
MAX_ITERATIONS = 500
# What is left after deflation is rounding error once it falls below this share of the original.
EXHAUSTED_BELOW = 1e-10


@dataclass(frozen=True)
class Components:
    """The matrices of (11) and (12), with one column for each component, on the scaled data."""

    weights: Array  # W (p, a)
    x_loadings: Array  # P (p, a)
    y_loadings: Array  # Q (q, a)
    score_squares: Array  # t't (a,)
    iterations: Array  # (a,)
    last_change: Array  # the left side of (8) over the length of u, when the iteration stopped (a,)

    @property
    def count(self) -> int:
        return len(self.score_squares)

    @property
    def rotation(self) -> Array:
        # P'W is upper triangular, so the first h columns of R are the rotation of the h-component model.
        return self.weights @ np.linalg.inv(np.triu(self.x_loadings.T @ self.weights))  # (12)

    def first(self, count: int) -> Components:
        return Components(*(part[..., :count] for part in vars(self).values()))


def sign_of(weights: Array) -> Array:
    """The sign that makes the weight of largest magnitude in a row positive. Of tied weights, the first decides."""
    sizes = np.abs(weights)
    largest = np.argmax(sizes >= sizes.max(axis=-1, keepdims=True) * (1 - 1e-9), axis=-1)
    return np.sign(weights[largest] if weights.ndim == 1 else weights[np.arange(len(weights)), largest])


def nipals(x: Array, y: Array, count: int, rounding: Array) -> Components:
    """Extract up to `count` components from scaled X and Y, stopping early when X or Y is exhausted.

    `rounding` is, for each column of X, the sum of squares that rounding of the raw values could account for.
    """
    x, y = x.copy(), y.copy()
    x_floor = np.maximum(rounding, EXHAUSTED_BELOW**2 * column_squares(x))
    y_size = np.linalg.norm(y)
    count = min(count, len(x) - 1, x.shape[1])
    W, P = np.empty((2, x.shape[1], count))
    Q = np.empty((y.shape[1], count))
    squares, iterations, changes = np.empty((3, count))

    h = 0
    while h < count:
        left = column_squares(x)
        covariance = x.T @ y
        if (left <= x_floor).all() or np.linalg.norm(covariance) <= EXHAUSTED_BELOW * np.sqrt(left.sum()) * y_size:
            break
        # Started from a column of Y, the iteration stalls or ends in the wrong direction when two
        # singular values are close. So it starts from the leading singular vector of X'Y.
        u = y @ np.linalg.svd(covariance, full_matrices=False)[2][0]
        iteration, change = 0, np.inf
        while change >= TOLERANCE and iteration < MAX_ITERATIONS:
            w = x.T @ u / (u @ u)  # (4)
            w /= np.linalg.norm(w)
            t = x @ w  # (5)
            c = y.T @ t / (t @ t)  # (6)
            c /= np.linalg.norm(c)
            previous, u = u, y @ c / (c @ c)  # (7)
            change = float(np.linalg.norm(u - previous) / np.linalg.norm(u))  # (8)
            iteration += 1
        sign = sign_of(w)
        w, t = sign * w, sign * t
        p = x.T @ t / (t @ t)  # (9)
        q = y.T @ t / (t @ t)
        x -= np.outer(t, p)  # (10)
        y -= np.outer(t, q)
        W[:, h], P[:, h], Q[:, h] = w, p, q  # (11)
        squares[h], iterations[h], changes[h] = t @ t, iteration, change
        h += 1
    return Components(W, P, Q, squares, iterations, changes).first(h)
