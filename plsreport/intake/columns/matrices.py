"""Columns of a Table as a matrix. A cell that cannot be read rightly stops the run."""

from collections.abc import Iterator

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.tables.cells import Cells
from plsreport.intake.tables.numerals import Kind
from plsreport.intake.tables.table import Table
from plsreport.limits import LARGEST_VALUE


def numeric_block(table: Table, indices: list[int], option: str) -> np.ndarray:
    cells = table.cells.take(columns=np.array(indices, dtype=np.intp))
    for fault in faults(table, indices, option, cells):
        raise fault
    numbers = cells.numbers
    # Most of a file's own table serves as it lies. A DataFrame is copied, since its owner may change it.
    if table.origin.path and numbers.strides[1] == numbers.itemsize and numbers.size > 0.9 * table.cells.numbers.size:
        return numbers
    return np.array(numbers, order="C")


def faults(table: Table, indices: list[int], option: str, taken: Cells | None = None) -> Iterator[InputError]:
    """For each of these columns that cannot be taken as numbers, why not. `taken` is their cells, if at hand."""
    cells = taken or table.cells.take(columns=np.array(indices, dtype=np.intp))
    is_vast = (np.fmax.reduce(cells.numbers) > LARGEST_VALUE) | (np.fmin.reduce(cells.numbers) < -LARGEST_VALUE)
    is_faulty = (cells.kinds.max(axis=0) >= Kind.AMBIGUOUS) | is_vast
    for position in np.flatnonzero(is_faulty):
        index, kinds = indices[position], cells.kinds[:, position]
        text = "text_response" if option == "y" else "date_predictor" if table.kinds[index] == "date" else "not_numbers"
        causes = {
            "typo" if table.kinds[index] == "number" else text: kinds >= Kind.FAULT,
            "other_mark": kinds == Kind.OTHER_MARK,
            "other_scale": kinds == Kind.OTHER_SCALE,
            "ambiguous_number": kinds == Kind.AMBIGUOUS,
            "infinite": np.abs(cells.numbers[:, position]) > LARGEST_VALUE,
        }
        key = next(key for key, rows in causes.items() if rows.any())
        yield InputError(key, option, **table.spots(index, np.flatnonzero(causes[key])))
