"""`inspect`: how a file is read, what its columns are, what would stop a run, and a command to start from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from plsreport.analysis.inspection_text import advice_lines, table_lines
from plsreport.analysis.leaks import refuse_copies
from plsreport.analysis.planning import plan
from plsreport.analysis.summary import how_read, lonely_rows
from plsreport.errors import InputError, errors_in
from plsreport.intake import dataset_of, read_data
from plsreport.intake.columns.matrices import faults
from plsreport.intake.columns.proposal import Proposal, propose
from plsreport.intake.columns.spectrum import looks_transposed
from plsreport.intake.tables.ids import holds_id_numbers
from plsreport.intake.tables.numerals import Kind
from plsreport.intake.tables.summary_rows import refuse_summary_rows
from plsreport.intake.tables.table import Table
from plsreport.spec import Spec
from plsreport.topics.checks import data_checks
from plsreport.wording.commands import as_command
from plsreport.wording.words import Words

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 12


@dataclass(frozen=True, repr=False)
class Inspection:
    """What `inspect` found. It prints as `text`."""

    columns: pd.DataFrame  # column, type, missing, min, max, role
    problems: list[str]
    options: dict[str, Any]  # for `analyze`
    command: str
    text: str
    cell_problems: list[str]  # those that hold whatever the response is
    unnamed: set[str]  # the labels of the columns that have no header
    id_numbers: set[str]  # the columns that `x` takes only by their own names
    rows: int
    preview: pd.DataFrame  # the first cells, as text
    how_read: str
    sheets: list[str]  # the tables of a workbook that has several
    has_spectrum: bool  # or another long series, beside which no column is a predictor unasked

    def __repr__(self) -> str:
        return self.text


def inspect(data: Any, **options: Any) -> Inspection:
    """Read a file as `analyze` would, and fit nothing. The keywords are those of `analyze`; none is required."""
    with errors_in(str(options.get("lang", "en"))):
        given = Spec().with_options(options)
        words = Words(given.lang, given.templates)
        is_joined = given.y_file is not None or given.y_sheet is not None
        table, spec = read_data(data, replace(given, y=("*",)) if is_joined and not given.y else given)
        if options.get("transpose") is None and not spec.y and looks_transposed(table):
            with suppress(InputError):
                return inspect(data, **options | {"transpose": True})
        proposal = propose(table, spec)
    spec = proposal.spec
    others = table.other_sheets()
    given = replace(given, sheet=given.sheet or table.origin.sheet) if others else given
    suggested = replace(given, y=given.y or (("*",) if is_joined else spec.y), x=spec.x)
    chosen = suggested.changed()
    lonely = lonely_rows(map(vars, table.notes), words)
    faulty = list(_faulty_cells(table, proposal))
    errors = [*proposal.errors, *faulty]
    found = _worded(errors, words) if errors else _doubts(table, proposal.spec, words)
    problems = list(dict.fromkeys([*lonely, *found]))
    columns = _columns(table, proposal)
    to_fill_in = {} if "y" in chosen else {"y_file": words("inspect.y_file"), "y": words("inspect.response")}
    command = as_command(str(table.origin.path or "DATA"), chosen | to_fill_in)
    read = how_read(map(vars, table.notes), words) or words("inspect.as_is")
    lines = table_lines(table, read, columns, proposal, words)
    lines += advice_lines(problems, command, words, is_guess=not given.y, has_response=bool(spec.y))
    return Inspection(
        columns=columns,
        problems=problems,
        options=chosen,
        command=command,
        text="\n".join(lines),
        cell_problems=[*lonely, *_worded(faulty, words)],
        unnamed={table.label(j) for j, name in enumerate(table.names) if not name},
        id_numbers={name for j, name in enumerate(table.names) if holds_id_numbers(table, j)},
        rows=len(table),
        preview=_preview(table),
        how_read=read,
        sheets=[str(each.origin.sheet) for each in [table, *others]] if others else [],
        has_spectrum=proposal.has_spectrum,
    )


def _preview(table: Table) -> pd.DataFrame:
    rows = np.arange(min(len(table), PREVIEW_ROWS))
    shown = range(min(len(table.names), PREVIEW_COLUMNS))
    return pd.DataFrame([table.cells.texts(rows, j) for j in shown], index=list(map(table.label, shown))).T


def _columns(table: Table, proposal: Proposal) -> pd.DataFrame:
    last_gap = np.where(np.array(table.kinds) == "text", Kind.BLANK, Kind.MISSING)  # in text, NA is a label
    missing = np.count_nonzero(table.cells.kinds <= last_gap.astype(np.uint8), axis=0)
    shown = (np.array(table.kinds) == "number") & (np.array(proposal.roles) != "identity_number")
    low, high = (np.where(shown, end.reduce(table.cells.numbers), np.nan) for end in (np.fmin, np.fmax))
    names = [table.label(j) for j in range(len(table.names))]
    facts = {"type": table.kinds, "missing": missing, "min": low, "max": high, "role": proposal.roles}
    return pd.DataFrame({"column": names, **facts})


def _faulty_cells(table: Table, proposal: Proposal) -> Iterator[InputError]:
    """Every summary row and faulty column at which a run would stop."""
    try:
        refuse_summary_rows(table)
    except InputError as error:
        yield error
    for role, option in (("response", "y"), ("predictor", "x")):
        used = [j for j, each in enumerate(proposal.roles) if each == role]
        yield from faults(table, [j for j in used if option == "y" or table.kinds[j] != "text"], option)


def _doubts(table: Table, spec: Spec, words: Words) -> list[str]:
    """The warnings and notes of the checks that need no fit, or the error that would stop the run."""
    if not spec.y:
        return []
    try:
        dataset = dataset_of(table, spec)
        refuse_copies(dataset, spec)
        findings = data_checks(dataset, plan(dataset, spec))
        return [words(f"check.{each.check}", **vars(each)) for each in findings if each.status != "ok"]
    except InputError as error:
        return _worded([error], words)


def _worded(errors: list[InputError], words: Words) -> list[str]:
    for error in errors:
        error.lang = words.lang
    more = [words("inspect.more_problems", count=len(errors) - 20)] if len(errors) > 20 else []
    return [*map(str, errors[:20]), *more]
