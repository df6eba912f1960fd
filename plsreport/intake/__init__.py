"""A file, DataFrame or arrays in, a Dataset out."""

from typing import Any

from plsreport.intake.dataset import Dataset
from plsreport.intake.extract import extract_dataset
from plsreport.intake.reader import read_table
from plsreport.intake.roles import assign_roles
from plsreport.spec import Spec


def read_dataset(data: Any, spec: Spec) -> Dataset:
    table = read_table(data)
    roles, notes = assign_roles(table, spec)
    return extract_dataset(table, roles, notes, spec)
