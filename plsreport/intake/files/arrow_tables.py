"""What both readers of CSV need of Arrow."""

import numpy as np
import pyarrow as pa


def matrix_of(table: pa.Table) -> np.ndarray:
    """The columns of floats, each in its place. The places of the others hold NaN."""
    gaps = pa.nulls(len(table), pa.float64())
    floats = [column if column.type == pa.float64() else gaps for column in table.columns]
    numbers, start = np.empty(table.shape), 0
    for batch in pa.table(floats, table.column_names).to_batches():
        if len(batch):
            numbers[start : start + len(batch)] = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
        start += len(batch)
    return numbers


def block_size(width: int) -> int:
    """A block must hold a whole row, and wide tables are read fastest in few blocks."""
    return min(max(1 << 22, 2000 * width), 1 << 30)
