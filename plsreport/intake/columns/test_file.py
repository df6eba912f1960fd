"""A test set that comes in a file of its own. It joins the training rows, marked in a column, as `test_rows` does."""

from dataclasses import replace

import numpy as np

from plsreport.intake.columns.extract import extract_new_rows
from plsreport.intake.columns.matrices import numeric_block
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.columns.sample_labels import sample_labels
from plsreport.intake.dataset import Dataset
from plsreport.intake.tables.table import Note, Table


def with_test_rows(dataset: Dataset, table: Table) -> Dataset:
    finder, roles = ColumnFinder(table), dataset.roles
    y = numeric_block(table, finder.required(roles.responses, "test_file"), "y")
    samples, numeric, _ = extract_new_rows(table, roles.id, roles.predictors, dataset.categories)
    texts = {}
    for name, cells in dataset.texts.items():
        stand_in = [f"test {sample}" if name == roles.id else "" for sample in samples]
        added = table.texts(finder.one(name, "test_file")) if finder.has(name) else np.array(stand_in, object)
        texts[name] = np.concatenate([cells, added])
    is_test = np.arange(len(dataset.y) + len(y)) >= len(dataset.y)
    marker = dataset.unused_name("set")
    texts[marker] = np.where(is_test, "test", "train").astype(object)
    return replace(
        dataset,
        roles=replace(roles, test=marker, test_value="test"),
        samples=sample_labels(texts[roles.id] if roles.id else None, len(is_test)),
        numeric=np.vstack([dataset.numeric, numeric]),
        y=np.vstack([dataset.y, y]),
        texts=texts,
        is_test=is_test,
        notes=[*dataset.notes, Note("test_file", count=len(y), setting=table.origin.name)],
    )
