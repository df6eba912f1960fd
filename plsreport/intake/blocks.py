"""Columns of a Table as a matrix. A cell that cannot be read rightly stops the run."""

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.table import Table


def numeric_block(table: Table, indices: list[int], option: str) -> np.ndarray:
    block = np.empty((len(table.row_numbers), len(indices)))
    for position, index in enumerate(indices):
        column = table.columns[index]
        if len(column.text_rows):
            key = "typo" if column.kind == "number" else "text_response" if option == "y" else "text_predictor"
            raise InputError(key, option, **table.cells(index, column.text_rows))
        if np.isinf(column.numbers).any():
            raise InputError("infinite", option, **table.cells(index, np.flatnonzero(np.isinf(column.numbers))))
        block[:, position] = column.numbers
    return block
