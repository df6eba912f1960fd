"""Responses that stand in another file or sheet, joined to the predictors' rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.columns.join_keys import Keys, find_keys, loosely, refuse_other_order
from plsreport.intake.columns.matrices import numeric_block
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.columns.roles import not_a_measurement, split_test_rows
from plsreport.intake.tables.cells import Cells
from plsreport.intake.tables.ids import starts_with_ids
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Note, Table
from plsreport.spec import Spec


def joined(x: Table, y: Table, spec: Spec) -> tuple[Table, Spec]:
    """The predictors' table, with those columns of `y` that the options name. The new Spec spells out the responses."""
    in_x, in_y = ColumnFinder(x), ColumnFinder(y)
    responses = in_y.many(spec.y, "y")
    if spec.y == ("*",):  # every measurement in it
        responses = [j for j in responses[starts_with_ids(y) :] if not not_a_measurement(y, j)]
    if not responses:
        raise InputError("no_response", option="y", names=y.names)
    numeric_block(y, responses, "y")  # now, while a message can still point into its file
    for j in in_y.known(*(entry for entry in spec.x if not in_x.finds(entry))):
        if j not in responses and not in_x.has(y.names[j]):
            raise InputError("predictor_in_y_file", "x", origin=y.origin, name=y.names[j])
    keys = find_keys(x, y, responses, spec.id)
    partners, notes = _partners(x, y, keys, spec)
    if np.array_equal(partners, np.arange(len(y))) and (keys is None or len(set(y.texts(keys[1]))) < len(y)):
        refuse_other_order(x, y, responses)

    others = [spec.id, spec.group, spec.test_rows and split_test_rows(spec.test_rows, in_y)[0]]
    taken = responses + [in_y.one(name, None) for name in others if name and in_y.has(name) and not in_x.has(name)]
    names = [y.names[j] for j in taken]
    folded = set(map(fold, names))
    shadowed = [j for j, name in enumerate(x.names) if fold(name) in folded]
    kept = np.setdiff1d(np.arange(len(x.names)), shadowed)
    notes += [Note("left_out_in_y_file", x.names[j]) for j in shadowed]
    table = replace(
        x,
        names=[*(x.names[j] for j in kept), *names],
        cells=_beside(x.cells.take(columns=kept), y.cells.take(columns=np.array(taken)), partners),
        column_numbers=np.concatenate([x.column_numbers[kept], y.column_numbers[taken]]),
        notes=(*x.notes, *notes),
    )
    return table, replace(spec, y=tuple(names[: len(responses)]))


def _partners(x: Table, y: Table, keys: Keys | None, spec: Spec) -> tuple[np.ndarray, list[Note]]:
    """For each row of `x` its row in `y`, or -1."""
    source = y.origin.name if spec.y_sheet is None else f"{y.origin.name} [{y.origin.sheet}]"
    if keys is None:
        if len(x) != len(y):
            sizes = {"x_rows": len(x), "y_rows": len(y), "fits_turned": len(x.names) - len(y) in (0, 1)}
            raise InputError("join_lengths", None, origin=x.origin, other=y.origin, **sizes)
        return np.arange(len(x)), [Note("joined_by_position", setting=source)]
    ours, theirs = x.texts(keys[0]).tolist(), y.texts(keys[1]).tolist()
    step = "joined_by_id"
    spelled = ours, theirs
    if not set(ours) <= set(theirs):
        loose = [list(map(loosely, labels)) for labels in spelled]
        found_loosely, found = (sum(map(set(right).__contains__, left)) for left, right in (loose, spelled))
        if found_loosely > found:
            _refuse_collisions(x, keys[0], ours, loose[0])
            _refuse_collisions(y, keys[1], theirs, loose[1])
            step = "joined_loosely"
            ours, theirs = loose
    if ours == theirs:
        return np.arange(len(x)), [Note(step, setting=source, count=len(x))]
    if twice := [label for label, count in Counter(theirs).items() if count > 1 and label]:
        raise InputError("join_repeats", **y.spots(keys[1], np.flatnonzero(np.array(theirs, object) == twice[0])))
    row_of = {label: row for row, label in enumerate(theirs) if label}
    partners = np.array([row_of.get(label, -1) for label in ours])
    if (partners < 0).all():
        raise InputError("join_none", origin=x.origin, other=y.origin, ours=spelled[0][:3], theirs=spelled[1][:3])
    # Labels that are not the analysis's id may be people's names, and stay out of the bundle.
    is_excluded = bool(spec.exclude) and 0 in ColumnFinder(x).known(*spec.exclude)
    is_id = spec.id is not None or (keys[0] == 0 and starts_with_ids(x) and not is_excluded)
    lonely = [
        *_lonely("no_response_row", x, np.flatnonzero(partners < 0), spelled[0] if is_id else None),
        *_lonely("no_predictor_row", y, np.setdiff1d(np.arange(len(y)), partners), spelled[1] if is_id else None),
    ]
    return partners, [Note(step, setting=source, count=int((partners >= 0).sum())), *lonely]


def _refuse_collisions(table: Table, column: int, labels: list[str], loose: list[str]) -> None:
    first: dict[str, int] = {}
    for row, key in enumerate(loose):
        if labels[first.setdefault(key, row)] != labels[row]:
            raise InputError("join_collision", **table.spots(column, np.array([first[key], row])))


def _lonely(step: str, table: Table, rows: np.ndarray, labels: list[str] | None) -> Iterator[Note]:
    return (Note(step, sample=labels[row] if labels else None, setting=str(table.place(row))) for row in rows)


def _beside(left: Cells, right: Cells, partners: np.ndarray) -> Cells:
    is_lonely, width = (partners < 0)[:, None], left.kinds.shape[1]
    right = right.take(np.maximum(partners, 0))

    def fetch(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        texts = np.full(len(rows), "", dtype=object)
        on_left, on_right = columns < width, (columns >= width) & ~is_lonely[rows, 0]
        texts[on_left] = left.texts(rows[on_left], columns[on_left])
        texts[on_right] = right.texts(rows[on_right], columns[on_right] - width)
        return texts

    numbers = np.hstack([left.numbers, np.where(is_lonely, np.nan, right.numbers)])
    return Cells(numbers, np.hstack([left.kinds, np.where(is_lonely, 0, right.kinds)]), fetch)
