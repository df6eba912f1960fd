"""Matrices as the columns of a sheet."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array

INTERCEPT = "(Intercept)"


def by_component(letter: str, matrix: Array) -> dict[str, Array]:
    return {f"{letter}{h + 1}": matrix[:, h] for h in range(matrix.shape[1])}


def by_response(slopes: Array, intercepts: Array | None = None) -> Array:
    """A (p, q) matrix as one column of the Coefficients sheet: for each response, the intercept and then the slopes."""
    first = np.full(slopes.shape[1], np.nan) if intercepts is None else intercepts
    return np.vstack([first, slopes]).T.ravel()


def terms_sheet(
    responses: list[str], variables: list[str], coef: Array, intercept: Array, standardized: Array
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "response": np.repeat(np.array(responses, dtype=object), len(variables) + 1),
            "variable": [INTERCEPT, *variables] * len(responses),
            "coefficient": by_response(coef, intercept),
            "standardized": by_response(standardized),
        }
    )


def rows_by_response(responses: list[str], sets: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each response and set, from each set's columns, which have a value for each response."""
    blocks = [pd.DataFrame({"response": responses, "set": name, **columns}) for name, columns in sets.items()]
    # Each block is indexed by response, so sorting on the index groups the rows by response.
    return pd.concat(blocks).sort_index(kind="stable").reset_index(drop=True)
