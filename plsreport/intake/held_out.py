"""A test set that comes in a file of its own. It joins the training rows, marked in a column, as `test_rows` does."""

from dataclasses import replace

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.blocks import numeric_block
from plsreport.intake.dataset import Dataset
from plsreport.intake.extract import extract_new_rows
from plsreport.intake.names import ColumnFinder
from plsreport.intake.table import Table
from plsreport.labels import sample_labels


def with_test_rows(dataset: Dataset, table: Table) -> Dataset:
    finder, roles = ColumnFinder(table), dataset.roles
    if absent := [name for name in roles.responses if not finder.has(name)]:
        raise InputError("absent_predictors", "test_file", origin=table.origin, names=absent)
    y = numeric_block(table, [finder.one(name, "test_file") for name in roles.responses], "y")
    samples, x = extract_new_rows(table, roles.id, dataset.variables)
    texts = {}
    for name, cells in dataset.texts.items():
        stand_in = [f"test {sample}" if name == roles.id else "" for sample in samples]
        added = table.columns[finder.one(name, "test_file")].texts if finder.has(name) else np.array(stand_in, object)
        texts[name] = np.concatenate([cells, added])
    is_test = np.arange(len(dataset.x) + len(x)) >= len(dataset.x)
    marker = dataset.unused_name("set")
    texts[marker] = np.where(is_test, "test", "train").astype(object)
    return replace(
        dataset,
        roles=replace(roles, test=marker, test_value="test"),
        samples=sample_labels(texts[roles.id] if roles.id else None, len(is_test)),
        x=np.vstack([dataset.x, x]),
        y=np.vstack([dataset.y, y]),
        texts=texts,
        is_test=is_test,
    )
