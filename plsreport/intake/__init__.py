"""A file, DataFrame or arrays in, a Dataset out."""

import os
from typing import Any

import numpy as np
import pandas as pd

from plsreport.intake.archived import Opener, archived_table
from plsreport.intake.dataset import Dataset
from plsreport.intake.extract import extract_dataset, extract_new_rows
from plsreport.intake.held_out import with_test_rows
from plsreport.intake.reader import named_rows, read_table
from plsreport.intake.roles import assign_roles
from plsreport.intake.table import Table
from plsreport.spec import Spec


def read_data(data: Any, spec: Spec) -> Table:
    """The table that an analysis starts from, joined to its responses where they come apart."""
    return read_table(data)


def read_dataset(data: Any, spec: Spec) -> Dataset:
    table = read_data(data, spec)
    roles, notes = assign_roles(table, spec)
    dataset = extract_dataset(table, roles, [*table.notes, *notes], spec)
    return dataset if spec.test_file is None else with_test_rows(dataset, read_table(spec.test_file))


def read_archived(open_file: Opener, name: str, text_columns: list[str], spec: Spec) -> Dataset:
    """A bundle's own inputs. Its `spec` names every column's role."""
    table = archived_table(open_file, name, text_columns)
    return extract_dataset(table, *assign_roles(table, spec), spec)


def read_new_rows(data: Any, spec: Spec, variables: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The labels and the predictor values of rows to predict. `spec` is that of the fitted model."""
    if not isinstance(data, str | os.PathLike | pd.DataFrame):
        data = named_rows(data, list(spec.x))
    return extract_new_rows(read_table(data), spec.id, variables)
