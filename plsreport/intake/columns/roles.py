"""Decide which column is what: the responses, the id, the predictors, and those left out."""

import re

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.columns.spectrum import numbered_runs, spectral_runs
from plsreport.intake.dataset import RoleColumns
from plsreport.intake.tables.ids import holds_id_numbers, holds_identity_numbers, starts_with_ids
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Note, Table
from plsreport.spec import Spec

FIRST_DATE_SERIAL = 10_000  # 1927, as spreadsheets count days
_DATE_HEADER = re.compile(r"(.*[ _.-])?(date|datum|timestamp)|.*日期")


def assign_roles(table: Table, spec: Spec, guesses_id: bool = True) -> tuple[RoleColumns, list[Note]]:
    finder = ColumnFinder(table)
    responses = finder.many(spec.y, "y")
    if not responses:
        raise InputError("no_response", option="y", names=table.names)
    test = finder.one(split_test_rows(spec.test_rows, finder)[0], "test_rows") if spec.test_rows else None
    named_x = finder.many(spec.x, "x")
    excluded = set(finder.many(spec.exclude, "exclude"))
    group = None if spec.group is None else finder.one(spec.group, "group")
    for option, index in (("group", group), ("test_rows", test)):
        if index in responses:
            raise InputError("two_roles", option=option, name=table.names[index])
    taken = {*responses, test, group}
    if spec.id is not None:
        id_column: int | None = finder.one(spec.id, "id")
        if id_column in responses:
            raise InputError("two_roles", option="id", name=spec.id)
    else:
        singled_out = finder.many(set(spec.x) - {"*"}, "x") if "*" in spec.x else named_x
        is_free = 0 not in {*responses, test, *excluded, *singled_out}
        id_column = 0 if guesses_id and is_free and starts_with_ids(table) else None
    taken.add(id_column)

    left_out = dict.fromkeys(excluded - taken, "excluded")
    free = [index for index in range(len(table.names)) if index not in taken and index not in excluded]
    if spec.x:
        left_out |= dict.fromkeys(set(free) - set(named_x), "not_named")
        if ids := {index for index in set(free) & set(named_x) if holds_id_numbers(table, index)}:
            left_out |= dict.fromkeys(ids - finder.named_outright(spec.x), "id_number")
        free = named_x
        left_out |= {index: "unnamed" for index in free if index not in taken and not table.names[index]}
    else:
        left_out |= _left_out_by_default(table, free, excluded - taken)
    predictors = [index for index in free if index not in left_out and index not in taken]
    if not predictors:
        raise InputError("no_predictors", option="x", origin=table.origin)
    for index in (*responses, *predictors):
        finder.one(table.names[index], None)  # refuses a header that stands twice
    notes = [Note(f"left_out_{left_out[index]}", table.label(index)) for index in sorted(left_out)]
    if id_column is not None:
        notes.append(Note("id_column", table.names[id_column]) if table.names[id_column] else Note("id_unnamed"))
    return RoleColumns(responses, predictors, id_column, test, group), notes


def split_test_rows(option: str, finder: ColumnFinder) -> tuple[str, str]:
    """COLUMN=VALUE, where either may itself hold an equals sign."""
    splits = [(option[: sign.start()], option[sign.end() :]) for sign in re.finditer("=", option)]
    return next((split for split in splits if split[0] and finder.has(split[0])), splits[0])


def _left_out_by_default(table: Table, free: list[int], excluded: set[int]) -> dict[int, str]:
    left_out = {index: reason for index in free if (reason := not_a_measurement(table, index))}
    numeric = [index for index in free if index not in left_out]
    spectra = spectral_runs(table.names, numeric)
    if excluded:  # a spectrum stays one when some of its points are left out
        spectra += spectral_runs(table.names, sorted({*numeric, *excluded}))
    if spectral := {index for block in spectra for index in block} & set(numeric):
        return left_out | {index: "beside_spectrum" for index in numeric if index not in spectral}
    for block in numbered_runs(table.names, numeric):
        if others := [table.names[index] for index in sorted(set(numeric) - set(block))]:
            ends = f"{table.names[block[0]]}:{table.names[block[-1]]}"
            raise InputError("block_or_survey", option="x", block=ends, count=len(block), others=others)
    return left_out


def not_a_measurement(table: Table, column: int) -> str | None:
    """Why a column is no predictor unless `x` names it, or None if it is one."""
    if table.kinds[column] != "number":
        is_mixed = table.kinds[column] == "text" and np.isfinite(table.cells.numbers[:, column]).mean() > 0.1
        return "mixed" if is_mixed else table.kinds[column]
    if not table.names[column] or table.names[column].startswith("Unnamed: "):  # as pandas names an old index
        return "unnamed"
    numbers = table.cells.numbers[:, column]
    if not numbers[0] < FIRST_DATE_SERIAL:  # spares a wide table these tests
        if _DATE_HEADER.fullmatch(fold(table.names[column])) and np.fmin.reduce(numbers) >= FIRST_DATE_SERIAL:
            return "date"
        if holds_identity_numbers(table, column):
            return "identity_number"
    return "id_number" if holds_id_numbers(table, column) else None
