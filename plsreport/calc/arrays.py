"""Names for the arrays that the calculations pass around, and small operations on them."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]  # row numbers, counted from 0
Mask = NDArray[np.bool_]


def column_squares(matrix: Array) -> Array:
    """The sum of squares of each column."""
    return np.einsum("i...,i...->...", matrix, matrix)


def take_rows(values: Array, rows: Rows) -> Array:
    """The rows, in rising order, without a copy when they are all of them."""
    return values if len(rows) == len(values) else values[rows]


def leading_direction(products: Array) -> Array:
    """The leading eigenvector (..., 1, q) of each positive semi-definite matrix (..., q, q), of unit length."""
    q = products.shape[-1]
    if products.size < 64 * q * q or q > 8:
        return np.linalg.eigh(np.where(np.isfinite(products), products, 0))[1][..., None, :, -1]
    # LAPACK is slow to call for each of many tiny matrices. Squared often enough, a matrix is left with rank one.
    power = np.ascontiguousarray(products.transpose(1, 2, 0))
    power /= np.einsum("kkb->b", power) + 1e-300
    for _ in range(60):
        power = np.einsum("ijb,jkb->ikb", power, power)
        purity = np.einsum("kkb->b", power)
        power /= purity
        if not (purity < 1 - 1e-8).any():
            break
    fullest = np.einsum("kkb->kb", power).argmax(axis=0)
    vectors = power[fullest, :, np.arange(len(fullest))]
    return np.nan_to_num(vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None])[:, None]
