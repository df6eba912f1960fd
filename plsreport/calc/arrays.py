"""Names for the arrays that the calculations pass around."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]  # row numbers, counted from 0
Mask = NDArray[np.bool_]


def column_squares(matrix: Array) -> Array:
    """The sum of squares of each column."""
    return np.einsum("i...,i...->...", matrix, matrix)
