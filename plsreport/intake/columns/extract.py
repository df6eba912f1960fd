"""Take the chosen columns out of a Table, and refuse any that cannot be read rightly."""

import re
from collections.abc import Container

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.columns.categories import category_key
from plsreport.intake.columns.matrices import numeric_block
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.columns.roles import split_test_rows
from plsreport.intake.columns.sample_labels import sample_labels
from plsreport.intake.dataset import Dataset, RoleColumns, Roles, safe_name, unused_name
from plsreport.intake.tables.ids import starts_with_ids
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Note, Table
from plsreport.spec import Spec

MOST_CATEGORIES = 200
_GENOTYPE = re.compile(r"(([a-z]\d?)/?\2)+")


def extract_dataset(table: Table, columns: RoleColumns, notes: list[Note], spec: Spec) -> Dataset:
    names = table.names
    responses, predictors = [names[i] for i in columns.responses], [names[i] for i in columns.predictors]
    y = numeric_block(table, columns.responses, "y")
    numeric = numeric_block(table, [i for i in columns.predictors if table.kinds[i] != "text"], "x")
    texts = {}
    id_name = test_name = test_value = None
    is_test = np.zeros(len(table), dtype=bool)
    if columns.id is not None:
        id_name = names[columns.id] or unused_name("sample", set(names))
        texts[id_name] = table.texts(columns.id)
    if columns.test is not None and spec.test_rows:
        test_name, test_value = names[columns.test], split_test_rows(spec.test_rows, ColumnFinder(table))[1]
        texts[test_name] = table.texts(columns.test)
        is_test = np.array([fold(text) == fold(test_value) for text in texts[test_name]])
        if not is_test.any():
            values = list(dict.fromkeys(texts[test_name]))
            raise InputError("no_test_rows", option="test_rows", column=test_name, value=test_value, values=values)
    group_name = None if columns.group is None else names[columns.group]
    if columns.group is not None:
        groups = texts[names[columns.group]] = table.texts(columns.group)
        if len(rows := np.flatnonzero((groups == "") & ~is_test & ~np.isnan(y).any(axis=1))):
            raise InputError("no_group", option="group", **table.spots(columns.group, rows))
    texts |= {names[i]: _category_texts(table, i) for i in columns.predictors if table.kinds[i] == "text"}
    roles = Roles(responses, predictors, id_name, test_name, test_value, group_name)
    samples = sample_labels(texts[id_name] if id_name else None, len(table))
    name = safe_name(table.origin.path.stem if table.origin.path else table.origin.name)
    return Dataset(name, table.origin.path, roles, samples, numeric, y, texts, is_test, notes)


def extract_new_rows(
    table: Table, id_name: str | None, predictors: list[str], as_text: Container[str]
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """The sample labels, the numeric predictors and the text predictors of rows that a model will meet."""
    finder = ColumnFinder(table)
    found = dict(zip(predictors, finder.required(predictors, None), strict=True))
    id_column = 0 if 0 not in found.values() and starts_with_ids(table) else None
    if id_name and finder.has(id_name):
        id_column = finder.one(id_name, None)
    samples = sample_labels(None if id_column is None else table.texts(id_column), len(table))
    numeric = numeric_block(table, [index for name, index in found.items() if name not in as_text], "x")
    return samples, numeric, {name: table.texts(index) for name, index in found.items() if name in as_text}


def refuse_case_that_matters(table: Table, columns: RoleColumns) -> None:
    """Categories and groups match despite letter case, which would make one of the genotypes AA, Aa and aa."""
    for column in (j for j in (*columns.predictors, columns.group) if j is not None and table.kinds[j] == "text"):
        texts = table.texts(column)
        first: dict[str, int] = {}
        for row in np.unique(texts, return_index=True)[1].tolist():
            key = category_key(texts[row])
            is_numeral = key == "ii" and "Ii" not in texts
            if _GENOTYPE.fullmatch(key) and not is_numeral and first.setdefault(key, row) != row:
                raise InputError("case_matters", **table.spots(column, np.sort([first[key], row])))


def _category_texts(table: Table, column: int) -> np.ndarray:
    texts = table.texts(column)
    count = len(set(map(category_key, set(texts))) - {""})
    if count > MOST_CATEGORIES or (count > 10 and 2 * count > len(texts)):
        examples = table.spots(column, np.flatnonzero(texts != "")[:2])
        raise InputError("many_categories", "x", **examples, distinct=count, rows=len(texts))
    return texts
