"""Take the chosen columns out of a Table, and refuse any that cannot be read rightly."""

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.blocks import numeric_block
from plsreport.intake.dataset import Dataset, Note, RoleColumns, Roles, unused_name
from plsreport.intake.names import ColumnFinder, fold
from plsreport.intake.roles import looks_like_id, split_test_rows
from plsreport.intake.table import Table
from plsreport.labels import sample_labels
from plsreport.spec import Spec


def extract_dataset(table: Table, columns: RoleColumns, notes: list[Note], spec: Spec) -> Dataset:
    names = table.names
    responses, predictors = [names[i] for i in columns.responses], [names[i] for i in columns.predictors]
    y, x = numeric_block(table, columns.responses, "y"), numeric_block(table, columns.predictors, "x")
    texts, id_name, test_name, test_value = {}, None, None, None
    is_test = np.zeros(len(x), dtype=bool)
    if columns.id is not None:
        id_name = names[columns.id] or unused_name("sample", set(names))
        texts[id_name] = table.columns[columns.id].texts
    if columns.test is not None and spec.test_rows:
        test_name, test_value = names[columns.test], split_test_rows(spec.test_rows, ColumnFinder(table))[1]
        texts[test_name] = table.columns[columns.test].texts
        is_test = np.array([fold(text) == fold(test_value) for text in texts[test_name]])
        if not is_test.any():
            values = list(dict.fromkeys(texts[test_name]))
            raise InputError("no_test_rows", option="test_rows", column=test_name, value=test_value, values=values)
    group_name = None if columns.group is None else names[columns.group]
    if columns.group is not None:
        texts[names[columns.group]] = table.columns[columns.group].texts
        unlabelled = np.array([not text.strip() for text in table.columns[columns.group].texts])
        if len(rows := np.flatnonzero(unlabelled & ~is_test & ~np.isnan(y).any(axis=1))):
            raise InputError("no_group", option="group", **table.cells(columns.group, rows))
    roles = Roles(responses, predictors, id_name, test_name, test_value, group_name)
    samples = sample_labels(texts[id_name] if id_name else None, len(x))
    name = Dataset.safe_name(table.origin.path.stem if table.origin.path else table.origin.name)
    return Dataset(name, table.origin.path, roles, samples, predictors, x, y, texts, is_test, notes)


def extract_new_rows(table: Table, id_name: str | None, variables: list[str]) -> tuple[np.ndarray, np.ndarray]:
    finder = ColumnFinder(table)
    if absent := [name for name in variables if not finder.has(name)]:
        raise InputError("absent_predictors", origin=table.origin, names=absent)
    predictors = [finder.one(name, None) for name in variables]
    id_column = 0 if 0 not in predictors and looks_like_id(table) else None
    if id_name and finder.has(id_name):
        id_column = finder.one(id_name, None)
    texts = None if id_column is None else table.columns[id_column].texts
    return sample_labels(texts, len(table.row_numbers)), numeric_block(table, predictors, "x")
