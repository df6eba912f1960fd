"""The inputs that a bundle archives. We wrote them, so they are read in one way only, today and in later releases."""

import csv
import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from plsreport.intake.files.tidy_text import block_size, matrix_of
from plsreport.intake.tables.cells import cells_of_columns
from plsreport.intake.tables.numerals import Kind
from plsreport.intake.tables.table import Origin, Table

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def archived_table(open_file: Opener, name: str, text_columns: list[str]) -> Table:
    with open_file() as file, io.TextIOWrapper(file, encoding="utf-8-sig", newline="") as text:
        names = next(csv.reader(text), [])
    types = dict.fromkeys(names, pa.float64()) | dict.fromkeys(text_columns, pa.string())
    with open_file() as file:
        columns = pyarrow.csv.read_csv(
            file,
            pyarrow.csv.ReadOptions(block_size=block_size(len(names))),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], true_values=[], false_values=[]),
        )
    n = len(columns)
    texts = {j: (np.full(n, np.nan), np.full(n, Kind.TEXT)) for j, each in enumerate(names) if each in text_columns}
    numbers = matrix_of(columns)
    cells = cells_of_columns(numbers, texts, lambda j: columns[int(j)].cast(pa.string()).fill_null("").to_pylist())
    return Table(Origin(name), names, cells, np.arange(n) + 2, np.arange(len(names)) + 1)
