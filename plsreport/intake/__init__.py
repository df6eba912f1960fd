"""A file, DataFrame or arrays in, a Dataset out."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from plsreport.errors import InputError
from plsreport.intake.columns.categories import Categories, source_columns, with_indicators
from plsreport.intake.columns.extract import extract_dataset, extract_new_rows, refuse_case_that_matters
from plsreport.intake.columns.joining import joined
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.columns.roles import assign_roles
from plsreport.intake.columns.test_file import with_test_rows
from plsreport.intake.dataset import Dataset
from plsreport.intake.files.archived import Opener, archived_table
from plsreport.intake.files.frames import named_rows
from plsreport.intake.files.reader import read_companion, read_table
from plsreport.intake.files.workbooks import Workbook
from plsreport.intake.tables.summary_rows import refuse_summary_rows
from plsreport.intake.tables.table import Table
from plsreport.spec import Spec


def read_dataset(data: Any, spec: Spec) -> Dataset:
    table, spec = read_data(data, spec)
    refuse_summary_rows(table)
    dataset = dataset_of(table, spec)
    del table
    pa.default_memory_pool().release_unused()  # Arrow would keep its parsing buffers through the whole fit
    files = (file for file in (spec.y_file, spec.test_file) if isinstance(file, Path) and file != dataset.path)
    return replace(dataset, companions=tuple(files))


def read_data(data: Any, spec: Spec) -> tuple[Table, Spec]:
    """The table that an analysis starts from, joined to its responses where they come apart."""
    if spec.y_file is None and spec.y_sheet is None:
        return read_table(data, spec, spec.y, partial(_sheet_with_responses, spec)), spec
    y = read_companion(data if spec.y_file is None else spec.y_file, spec, spec.y, spec.y_sheet, "y_sheet")
    if spec.y_sheet is not None and y.origin.sheet is None:
        raise InputError("no_sheets", "y_sheet", origin=y.origin)
    refuse_summary_rows(y)
    x = read_table(data, spec, spec.x, lambda book: book.holding(spec.x, "sheet", y.origin))
    return joined(x, y, spec)


def dataset_of(table: Table, spec: Spec) -> Dataset:
    roles, notes = assign_roles(table, spec)
    refuse_case_that_matters(table, roles)
    dataset = extract_dataset(table, roles, [*table.notes, *notes], spec)
    if spec.test_file is None:
        return dataset
    held_out = read_companion(spec.test_file, spec, dataset.roles.responses, None, "test_file")
    refuse_summary_rows(held_out)
    return with_test_rows(dataset, held_out)


def read_archived(open_file: Opener, name: str, text_columns: list[str], spec: Spec) -> Dataset:
    """A bundle's own inputs. Its `spec` names every column's role."""
    table = archived_table(open_file, name, text_columns)
    return extract_dataset(table, *assign_roles(table, spec, guesses_id=False), spec)


def read_new_rows(
    data: Any, spec: Spec, variables: list[str], categories: Categories
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """The labels of rows to predict, their values of the model's variables, and their text predictors.

    `spec` is that of the fitted model, with the options for reading this file.
    """
    if not isinstance(data, str | os.PathLike | pd.DataFrame):
        data = named_rows(data, list(spec.x))
        spec = replace(spec, transpose=False)
    predictors = list(dict.fromkeys(source_columns(variables, categories)))
    samples, numeric, texts = extract_new_rows(read_table(data, spec, predictors), spec.id, predictors, categories)
    return samples, with_indicators(predictors, numeric, texts, categories)[1], texts


def _sheet_with_responses(spec: Spec, book: Workbook) -> Table:
    """The sheet that has the responses. It is refused if a wider one of like length may hold their predictors."""
    table = book.holding(spec.y, "sheet") if spec.y else book.tables()[0]
    if spec.y and not spec.x and all(map(ColumnFinder(table).finds, spec.y)):
        for other in table.other_sheets():
            is_wider = other.kinds.count("number") > table.kinds.count("number")
            if is_wider and abs(len(other) - len(table)) <= len(table) / 10:
                raise InputError("responses_apart", origin=table.origin, other=other.origin.sheet)
    return table
