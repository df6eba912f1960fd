"""The inputs that a bundle archives. We wrote them, so they are read in one way only, today and in later releases."""

import csv
import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from plsreport.intake.table import Column, Origin, Table

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def archived_table(open_file: Opener, name: str, text_columns: list[str]) -> Table:
    with open_file() as file, io.TextIOWrapper(file, encoding="utf-8-sig", newline="") as text:
        names = next(csv.reader(text), [])
    types = dict.fromkeys(names, pa.float64()) | dict.fromkeys(text_columns, pa.string())
    with open_file() as file:
        cells = pyarrow.csv.read_csv(
            file,
            # A block must hold a whole row, and wide tables are read fastest in few blocks.
            pyarrow.csv.ReadOptions(block_size=min(max(1 << 22, 2000 * len(names)), 1 << 30)),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=[""]),
        )
    return Table(Origin(name), names, [Column(column) for column in cells.columns], np.arange(cells.num_rows) + 2)
