"""Decide which column is what: the responses, the id, the predictors, and those left out."""

import re
from collections.abc import Callable
from itertools import groupby

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.columns.names import AXIS_HEADER, ColumnFinder, are_years, axis_place, fold, heads_ids, label_form
from plsreport.intake.dataset import Note, RoleColumns
from plsreport.intake.tables.table import Table
from plsreport.spec import Spec

BLOCK_AT_LEAST = 50
SHORT_BLOCK = 15  # too few wavelengths to be taken alone unasked, but enough to remark on
FIRST_DATE_SERIAL = 10_000  # 1927, as spreadsheets count days
_DATE_HEADER = re.compile(r"(.*[ _.-])?(date|datum|timestamp)|.*日期")
_CODE_HEADER = re.compile(r".*[ _.-](number|no\.?|nr\.?|code)")
_SAMPLE_HEADER = re.compile(r"(sample|specimen|样本|样品|试样).*")
_PERSONAL_HEADER = re.compile(r"national|citizen|passport|social|\btax ?id|phone|mobile|\btel\b|身份证|电话|手机")
_SERIAL_LABEL = re.compile(r"\D+\d{1,4}")
_SERIAL_HEADER = re.compile(r"(\D+)\d+")


def assign_roles(table: Table, spec: Spec, guesses_id: bool = True) -> tuple[RoleColumns, list[Note]]:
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
        singled_out = finder.many(set(spec.x) - {"*"}, "x") if "*" in spec.x else named_x
        is_free = 0 not in {*responses, test, *excluded, *singled_out}
        id_column = 0 if guesses_id and is_free and looks_like_id(table) else None
    taken.add(id_column)

    left_out = dict.fromkeys(excluded - taken, "excluded")
    free = [index for index in range(len(table.names)) if index not in taken and index not in excluded]
    if spec.x:
        left_out |= dict.fromkeys(set(free) - set(named_x), "not_named")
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


def looks_like_id(table: Table) -> bool:
    """Whether the first column labels the samples."""
    name, numbers = table.names[0], table.cells.numbers[:, 0]
    if counts_rows(table, 0) or _is_series(table):
        return True
    has_fractions = (numbers[np.isfinite(numbers)] % 1).any()
    is_measured = fold(name) in ("cases", "records") or (has_fractions and (name == "NO" or fold(name) == "index"))
    is_personal = _PERSONAL_HEADER.search(fold(name)) or (
        _holds_identity_numbers(table, 0) and not _SAMPLE_HEADER.fullmatch(fold(name))
    )
    return heads_ids(name) and not (is_measured or is_personal)


def _is_series(table: Table) -> bool:
    """Car1, Car2 under "Car number". The header alone would also take in people's insurance and licence numbers."""
    if table.kinds[0] != "text" or not _CODE_HEADER.fullmatch(fold(table.names[0])):
        return False
    labels = set(table.texts(0)) - {""}
    return all(map(_SERIAL_LABEL.fullmatch, labels)) and len(set(map(label_form, labels))) == 1


def counts_rows(table: Table, column: int) -> bool:
    numbers = table.cells.numbers[:, column]
    return numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))


def _left_out_by_default(table: Table, free: list[int], excluded: set[int]) -> dict[int, str]:
    left_out = {index: reason for index in free if (reason := not_a_measurement(table, index))}
    numeric = [index for index in free if index not in left_out]
    spectra = _spectra(table, numeric, BLOCK_AT_LEAST)
    if excluded:  # a spectrum stays one when some of its points are left out
        spectra += _spectra(table, sorted({*numeric, *excluded}), BLOCK_AT_LEAST)
    if spectral := {index for block in spectra for index in block} & set(numeric):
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
    if _DATE_HEADER.fullmatch(fold(table.names[column])) and np.fmin.reduce(numbers) >= FIRST_DATE_SERIAL:
        return "date"
    return "identity_number" if _holds_identity_numbers(table, column) else None


def _holds_identity_numbers(table: Table, column: int) -> bool:
    numbers = table.cells.numbers[:, column]
    values = numbers[np.isfinite(numbers)]
    if not len(values) or values.min() < 1e10 or (values % 1).any() or np.ptp(np.floor(np.log10(values))):
        return False
    # A person may stand in several rows, but so may a region's GDP.
    if (values.min() >= 1e14 and (values % 1e6).any()) or _PERSONAL_HEADER.search(fold(table.names[column])):
        return True
    # As texts, since a float holds only 16 of an identity card's 18 digits.
    return len(set(table.texts(column)[np.isfinite(numbers)])) == len(values)


def column_blocks(table: Table, columns: list[int]) -> list[list[int]]:
    """The long runs of wavelengths or of numbered names among these columns."""
    return _spectra(table, columns, SHORT_BLOCK) + _blocks(table, columns, _serial_prefix)


def _spectra(table: Table, columns: list[int], fewest: int) -> list[list[int]]:
    axes = ((block, [table.names[j] for j in block]) for block in _blocks(table, columns, unit_in_header, fewest))
    return [block for block, names in axes if is_spectrum(names) and not _are_years(names)]


def _are_years(names: list[str]) -> bool:
    places = [axis_place(name) for name in names[:100]]
    return are_years(np.array([place[1] if place and not place[0] else np.nan for place in places]))


def is_spectrum(names: list[str]) -> bool:
    """Whether these numbers are wavelengths or the like, and do not merely count the variables."""
    return len(names) >= SHORT_BLOCK and not {"1", "2"} <= set(map(fold, names[:3]))


def _blocks(
    table: Table, columns: list[int], family: Callable[[str], str | None], fewest: int = BLOCK_AT_LEAST
) -> list[list[int]]:
    runs = [(key, list(run)) for key, run in groupby(columns, lambda index: family(table.names[index]))]
    return [run for key, run in runs if key is not None and len(run) >= fewest]


def unit_in_header(name: str) -> str | None:
    found = AXIS_HEADER.fullmatch(fold(name))
    return None if found is None else found[2] or ""


def _serial_prefix(name: str) -> str | None:
    found = _SERIAL_HEADER.fullmatch(fold(name))
    return found[1] if found else "" if name.isdigit() else None
