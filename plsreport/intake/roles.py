"""Decide which column is what: the responses, the id, the predictors, and those left out."""

import re
from collections.abc import Callable
from itertools import groupby

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.dataset import Note, RoleColumns
from plsreport.intake.names import ColumnFinder, fold
from plsreport.intake.table import Column, Table
from plsreport.spec import Spec

BLOCK_AT_LEAST = 50
_ID_HEADER = re.compile(
    r"|#|unnamed: 0|(sample|specimen|obs|observation|case|row|record)s?([ _.-]?(id|no|nr|num|number|name|code|#))?\.?"
    r"|id|no\.?|nr\.?|index|.*[ _.-]id|.*(编号|序号)|(样本|样品|试样)(号|名|名称|id)?"
)
_AXIS_HEADER = re.compile(r"(\d+(?:\.\d+)?)[ _]?(nm|µm|μm|um|ppm|cm-1|cm\^-1|cm⁻¹|1/cm)?")
_SERIAL_HEADER = re.compile(r"(\D+)\d+")


def assign_roles(table: Table, spec: Spec) -> tuple[RoleColumns, list[Note]]:
    finder = ColumnFinder(table)
    responses = finder.many(spec.y, "y")
    if not responses:
        raise InputError("no_response", option="y", names=table.names)
    test = finder.one(split_test_rows(spec.test_rows, finder)[0], "test_rows") if spec.test_rows else None
    named_x, excluded = finder.many(spec.x, "x"), set(finder.many(spec.exclude, "exclude"))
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
        id_column = 0 if 0 not in {*responses, test, *named_x, *excluded} and looks_like_id(table) else None
    taken.add(id_column)

    left_out = dict.fromkeys(excluded - taken, "excluded")
    free = [index for index in range(len(table.names)) if index not in taken and index not in excluded]
    if spec.x:
        left_out |= dict.fromkeys(set(free) - set(named_x), "not_named")
        free = named_x
    else:
        left_out |= _left_out_by_default(table, free)
    predictors = [index for index in free if index not in left_out and index not in taken]
    if not predictors:
        raise InputError("no_predictors", option="x", origin=table.origin)
    for index in predictors:
        finder.one(table.names[index], "x")  # refuses a header that stands twice
    notes = [Note(f"left_out_{left_out[index]}", table.names[index]) for index in sorted(left_out)]
    return RoleColumns(responses, predictors, id_column, test, group), notes


def split_test_rows(option: str, finder: ColumnFinder) -> tuple[str, str]:
    """COLUMN=VALUE, where either may itself hold an equals sign."""
    splits = [(option[: sign.start()], option[sign.end() :]) for sign in re.finditer("=", option)]
    return next((split for split in splits if split[0] and finder.has(split[0])), splits[0])


def looks_like_id(table: Table) -> bool:
    numbers = table.columns[0].numbers
    counts_rows = numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())
    return counts_rows or bool(_ID_HEADER.fullmatch(fold(table.names[0])))


def _left_out_by_default(table: Table, free: list[int]) -> dict[int, str]:
    left_out = {index: reason for index in free if (reason := _not_a_measurement(table.columns[index]))}
    numeric = [index for index in free if index not in left_out]
    spectral = {index for block in _blocks(table, numeric, _axis_unit) if _is_axis(table, block) for index in block}
    if spectral:
        return left_out | {index: "beside_spectrum" for index in numeric if index not in spectral}
    for block in _blocks(table, numeric, _serial_prefix):
        if others := [table.names[index] for index in sorted(set(numeric) - set(block))]:
            ends = f"{table.names[block[0]]}:{table.names[block[-1]]}"
            raise InputError("block_or_survey", option="x", block=ends, count=len(block), others=others)
    return left_out


def _not_a_measurement(column: Column) -> str | None:
    if column.kind != "number":
        return column.kind
    if not np.nanmin(column.numbers) >= 1e10:
        return None
    values = column.numbers[np.isfinite(column.numbers)]
    same_length = len(np.unique(np.floor(np.log10(values)))) == 1
    return "identity_number" if same_length and (values % 1 == 0).all() and len(set(values)) == len(values) else None


def _blocks(table: Table, columns: list[int], family: Callable[[str], str | None]) -> list[list[int]]:
    runs = [(key, list(run)) for key, run in groupby(columns, lambda index: family(table.names[index]))]
    return [run for key, run in runs if key is not None and len(run) >= BLOCK_AT_LEAST]


def _axis_unit(name: str) -> str | None:
    found = _AXIS_HEADER.fullmatch(fold(name))
    return None if found is None else found[2] or ""


def _is_axis(table: Table, block: list[int]) -> bool:
    """Headers that count 1, 2, 3 number the variables; they are not wavelengths."""
    return [fold(table.names[index]) for index in block[:2]] not in (["0", "1"], ["1", "2"])


def _serial_prefix(name: str) -> str | None:
    found = _SERIAL_HEADER.fullmatch(fold(name))
    return found[1] if found else "" if name.isdigit() else None
