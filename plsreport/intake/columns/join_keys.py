"""Which column of the predictors' table and which of the responses' hold the same sample ids."""

import re
from collections.abc import Iterable
from itertools import product

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.tables.ids import counts_rows, is_headed_as_ids, may_be_key, starts_with_ids
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Table

Keys = tuple[int, int]


def find_keys(x: Table, y: Table, responses: list[int], told: str | None) -> Keys | None:
    """The id column of each table. If none match in value, two that look like ids, so an error can compare them."""
    in_x, in_y = ColumnFinder(x), ColumnFinder(y)
    left, right = (finder.one(told, "id") if told and finder.has(told) else None for finder in (in_x, in_y))
    if left is not None and right is not None:
        return None if right in responses else (left, right)

    def allowed(pairs: Iterable[Keys]) -> list[Keys]:
        pairs = ((i, j) for i, j in pairs if j not in responses and left in (None, i) and right in (None, j))
        return [(i, j) for i, j in pairs if not (counts_rows(x, i) and counts_rows(y, j))]

    shared = sorted(allowed(_shared_columns(x, y)), key=lambda pair: not is_headed_as_ids(y, pair[1]))
    named = [(i, j) for i, j in shared if may_be_key(y, j)]
    texts = allowed(product(_text_columns(x), _text_columns(y)))
    pairs = named + texts
    ours, theirs = (_first_key(table) if at is None else at for table, at in ((x, left), (y, right)))
    firsts = None if ours is None or theirs is None or theirs in responses else (ours, theirs)
    if firsts is None:
        # Any two lists of small numbers overlap, so these serve only where nothing else is an id in both tables.
        pairs += shared + allowed(_numbered_alike(x, y, ours, theirs))
    if found := next((pair for pair in dict.fromkeys(pairs) if _hold_same_ids(x, y, *pair)), None):
        return found
    return next((pair for pair in shared if pair in named or pair == (0, 0)), firsts)


def refuse_other_order(x: Table, y: Table, responses: list[int]) -> None:
    """Rows are about to be paired as they stand. A column of labels that both tables have must then agree."""
    for i, j in _shared_columns(x, y):
        if j not in responses and (is_headed_as_ids(y, j) or y.kinds[j] == "text"):
            ours, theirs = (np.array(list(map(loosely, table.texts(at)))) for table, at in ((x, i), (y, j)))
            if (ours != theirs).any() and np.array_equal(np.sort(ours), np.sort(theirs)):
                raise InputError("join_order", other=x.origin, **y.spots(j, np.flatnonzero(ours != theirs)))


def loosely(label: str) -> str:
    """A label despite letter case, spaces and leading zeros."""
    return re.sub(r"(?<![\d.])0+(?=\d)", "", fold(label)).replace(" ", "")


def _shared_columns(x: Table, y: Table) -> list[Keys]:
    in_x = ColumnFinder(x)
    return [(in_x.one(name, None), j) for j, name in enumerate(y.names) if name and in_x.has(name)]


def _first_key(table: Table) -> int | None:
    return 0 if may_be_key(table, 0) or starts_with_ids(table) else None


def _text_columns(table: Table) -> list[int]:
    return [j for j, kind in enumerate(table.kinds) if kind == "text"]


def _numbered_alike(x: Table, y: Table, ours: int | None, theirs: int | None) -> list[Keys]:
    """Numbers under different names: both named like ids, or both first and too particular to be ranks or counts."""
    left, right = (
        [j for j, name in enumerate(table.names) if j == at or (name and is_headed_as_ids(table, j))]
        for table, at in ((x, ours), (y, theirs))
    )
    a, b = (np.unique(table.cells.numbers[:, 0]) for table in (x, y))
    are_particular = len(a) == len(x) and min(a[0], b[0]) > 1
    return [*product(left, right), *[(0, 0)] * bool(are_particular)]


def _hold_same_ids(x: Table, y: Table, i: int, j: int) -> bool:
    """Each label of `y` stands once, and most of those in the shorter list are in the other."""
    if (np.nan_to_num(y.cells.numbers[:, j], posinf=0, neginf=0) % 1).any() and not is_headed_as_ids(y, j):
        return False  # a measurement
    labels = [label for label in y.texts(j) if label]
    ours, theirs = set(x.texts(i)) - {""}, set(labels)
    is_category = 4 * len(ours) < len(theirs) and not is_headed_as_ids(x, i)
    if is_category or len(theirs) < max(len(labels), len(y) / 2):
        return False
    return _overlap(ours, theirs) or _overlap(*(set(map(loosely, each)) for each in (ours, theirs)))


def _overlap(ours: set[str], theirs: set[str]) -> bool:
    return 5 * len(ours & theirs) > 4 * min(len(ours), len(theirs))
