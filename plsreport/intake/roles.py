"""Decide which column is what: the responses, the id, the predictors, and those left out."""

import re
from collections.abc import Callable
from itertools import groupby

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.dataset import Note, RoleColumns
from plsreport.intake.names import AXIS_HEADER, ColumnFinder, fold, is_id_name, label_form
from plsreport.intake.table import Table
from plsreport.spec import Spec

BLOCK_AT_LEAST = 50
SHORT_BLOCK = 15  # too few wavelengths to be taken alone unasked, but enough to remark on
FIRST_DATE_SERIAL = 10_000  # 1927, as spreadsheets count days
_DATE_HEADER = re.compile(r"(.*[ _.-])?(date|datum|timestamp)|.*日期")
_CODE_HEADER = re.compile(r".*[ _.-](number|no\.?|nr\.?|code)")
_SERIAL_LABEL = re.compile(r"\D+\d{1,4}")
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
        left_out |= {index: "unnamed" for index in free if index not in taken and not table.names[index]}
    else:
        left_out |= _left_out_by_default(table, free)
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


def looks_like_id(table: Table) -> bool:
    """Whether the first column labels the samples."""
    numbers = table.cells.numbers[:, 0]
    is_nitric_oxide = table.names[0] == "NO" and (numbers[np.isfinite(numbers)] % 1).any()
    return counts_rows(table, 0) or (is_id_name(table.names[0]) and not is_nitric_oxide) or _is_series(table)


def _is_series(table: Table) -> bool:
    """Car1, Car2 under "Car number". The header alone would also take in people's insurance and licence numbers."""
    if table.kinds[0] != "text" or not _CODE_HEADER.fullmatch(fold(table.names[0])):
        return False
    labels = set(table.texts(0)) - {""}
    return all(map(_SERIAL_LABEL.fullmatch, labels)) and len(set(map(label_form, labels))) == 1


def counts_rows(table: Table, column: int) -> bool:
    numbers = table.cells.numbers[:, column]
    return numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))


def _left_out_by_default(table: Table, free: list[int]) -> dict[int, str]:
    left_out = {index: reason for index in free if (reason := not_a_measurement(table, index))}
    numeric = [index for index in free if index not in left_out]
    spectral = {index for block in _spectra(table, numeric, BLOCK_AT_LEAST) for index in block}
    if spectral:
        return left_out | {index: "beside_spectrum" for index in numeric if index not in spectral}
    for block in _blocks(table, numeric, _serial_prefix):
        if others := [table.names[index] for index in sorted(set(numeric) - set(block))]:
            ends = f"{table.names[block[0]]}:{table.names[block[-1]]}"
            raise InputError("block_or_survey", option="x", block=ends, count=len(block), others=others)
    return left_out


def not_a_measurement(table: Table, column: int) -> str | None:
    if table.kinds[column] != "number":
        is_mixed = table.kinds[column] == "text" and np.isfinite(table.cells.numbers[:, column]).mean() > 0.1
        return "mixed" if is_mixed else table.kinds[column]
    if not table.names[column] or table.names[column].startswith("Unnamed: "):  # as pandas names an old index
        return "unnamed"
    numbers = table.cells.numbers[:, column]
    if numbers[0] < FIRST_DATE_SERIAL:  # spares a wide table the rest
        return None
    values = numbers[np.isfinite(numbers)]
    if not len(values) or values.min() < FIRST_DATE_SERIAL:
        return None
    if _DATE_HEADER.fullmatch(fold(table.names[column])):
        return "date"
    if values.min() < 1e10 or (values % 1).any() or len(np.unique(np.floor(np.log10(values)))) > 1:
        return None
    # As texts, since a float holds only 16 of an identity card's 18 digits.
    return "identity_number" if len(set(table.texts(column)[np.isfinite(numbers)])) == len(values) else None


def column_blocks(table: Table, columns: list[int]) -> list[list[int]]:
    """The long runs of wavelengths or of numbered names among these columns."""
    return _spectra(table, columns, SHORT_BLOCK) + _blocks(table, columns, _serial_prefix)


def _spectra(table: Table, columns: list[int], fewest: int) -> list[list[int]]:
    axes = _blocks(table, columns, axis_unit, fewest)
    return [block for block in axes if is_spectrum([table.names[j] for j in block])]


def is_spectrum(names: list[str]) -> bool:
    """Whether these numbers are wavelengths or the like, and do not merely count the variables."""
    return len(names) >= SHORT_BLOCK and not {"1", "2"} <= set(map(fold, names[:3]))


def _blocks(
    table: Table, columns: list[int], family: Callable[[str], str | None], fewest: int = BLOCK_AT_LEAST
) -> list[list[int]]:
    runs = [(key, list(run)) for key, run in groupby(columns, lambda index: family(table.names[index]))]
    return [run for key, run in runs if key is not None and len(run) >= fewest]


def axis_unit(name: str) -> str | None:
    found = AXIS_HEADER.fullmatch(fold(name))
    return None if found is None else found[2] or ""


def _serial_prefix(name: str) -> str | None:
    found = _SERIAL_HEADER.fullmatch(fold(name))
    return found[1] if found else "" if name.isdigit() else None
