"""`inspect`: how a file is read, what its columns are, what would stop a run, and a command to start from."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from plsreport.errors import InputError, errors_in, flag_of
from plsreport.intake import dataset_of, read_data
from plsreport.intake.blocks import faults
from plsreport.intake.numerals import Kind
from plsreport.intake.proposal import Proposal, looks_transposed, propose
from plsreport.intake.summary_rows import refuse_summary_rows
from plsreport.intake.table import Table
from plsreport.leaks import refuse_copies
from plsreport.number_formats import format_number
from plsreport.planning import plan
from plsreport.spec import OPTIONS, Spec
from plsreport.summary import how_read, lonely_rows, some
from plsreport.terminal import aligned, printable
from plsreport.topics.checks import data_checks
from plsreport.words import Words


@dataclass(frozen=True, repr=False)
class Inspection:
    """Print it, or use its parts."""

    columns: pd.DataFrame  # column, type, missing, min, max, role
    problems: list[str]
    options: dict[str, Any]  # for `analyze`
    command: str
    text: str

    def __repr__(self) -> str:
        return self.text


def inspect(data: Any, **options: Any) -> Inspection:
    """Read a file as `analyze` would, and fit nothing. The keywords are those of `analyze`; none is required."""
    with errors_in(str(options.get("lang", "en"))):
        given = Spec().with_options(options)
        words = Words(given.lang, given.templates)
        is_joined = given.y_file is not None or given.y_sheet is not None
        table, spec = read_data(data, replace(given, y=("*",)) if is_joined and not given.y else given)
        if not given.transpose and not spec.y and looks_transposed(table):
            with suppress(InputError):
                return inspect(data, **options | {"transpose": True})
        proposal = propose(table, spec)
    spec = proposal.spec
    if given.sheet is None and table.origin.sheet and (others := table.other_sheets()):
        given = replace(given, sheet=table.origin.sheet)
    else:
        others = []
    suggested = replace(given, y=given.y or (("*",) if is_joined else spec.y), x=spec.x)
    chosen = {name: getattr(suggested, name) for name in OPTIONS if _is_set(suggested, name)}
    columns, problems = _columns(table, proposal), list(dict.fromkeys(_problems(table, proposal, words)))
    command = _command(
        table, chosen if "y" in chosen else chosen | {"y_file": words("inspect.y_file"), "y": words("inspect.response")}
    )
    lines = [
        *aligned(_about(table, others, words)),
        "",
        *aligned(list(_column_lines(columns, proposal, words))),
        "",
        words("inspect.problems" if problems else "inspect.no_problems"),
        *(f"- {printable(problem)}" for problem in problems),
        "",
        words("inspect.command", is_guess=not given.y, has_response=bool(spec.y)),
        printable(command),
    ]
    return Inspection(columns, problems, chosen, command, "\n".join(lines))


def _is_set(spec: Spec, name: str) -> bool:
    value, default = getattr(spec, name), getattr(Spec, name)
    return value is not None if default is None else value != default


def _columns(table: Table, proposal: Proposal) -> pd.DataFrame:
    is_number, kinds, numbers = np.array(table.kinds) == "number", table.cells.kinds, table.cells.numbers
    is_label = np.array(table.kinds) == "text"  # where NA is a label
    missing = np.count_nonzero(kinds <= np.where(is_label, Kind.BLANK, Kind.MISSING).astype(np.uint8), axis=0)
    shown = is_number & (np.array(proposal.roles) != "identity_number")
    low, high = (np.where(shown, end.reduce(numbers), np.nan) for end in (np.fmin, np.fmax))
    names = [table.label(j) for j in range(len(table.names))]
    return pd.DataFrame(
        {"column": names, "type": table.kinds, "missing": missing, "min": low, "max": high, "role": proposal.roles}
    )


def _problems(table: Table, proposal: Proposal, words: Words) -> Iterator[str]:
    """All that can be known before a fit. A run stops at the first; here each gets its turn."""
    errors = list(proposal.errors)

    @contextmanager
    def noting() -> Iterator[None]:
        try:
            yield
        except InputError as error:
            errors.append(error)

    yield from lonely_rows(map(vars, table.notes), words)
    with noting():
        refuse_summary_rows(table)
    for role, option in (("response", "y"), ("predictor", "x")):
        used = [j for j, each in enumerate(proposal.roles) if each == role]
        errors += faults(table, [j for j in used if option == "y" or table.kinds[j] != "text"], option)
    if not errors and proposal.spec.y:
        with noting():
            dataset = dataset_of(table, proposal.spec)
            if not proposal.spec.x:
                refuse_copies(dataset)
            findings = data_checks(dataset, plan(dataset, proposal.spec))
            yield from (words(f"check.{each.check}", **vars(each)) for each in findings if each.status != "ok")
    for error in errors[:20]:
        error.lang = words.lang
        yield str(error)
    if len(errors) > 20:
        yield words("inspect.more_problems", count=len(errors) - 20)


def _about(table: Table, others: list[Table], words: Words) -> list[tuple[str, ...]]:
    lines = {
        "file": words("inspect.size", name=table.origin.name, rows=len(table), columns=len(table.names)),
        "read": how_read(map(vars, table.notes), words) or words("inspect.as_is"),
        "other_sheets": some([other.origin.sheet for other in others], words),
    }
    return [(words(f"inspect.{key}"), text) for key, text in lines.items() if text]


def _column_lines(columns: pd.DataFrame, proposal: Proposal, words: Words) -> Iterator[tuple[str, ...]]:
    yield tuple(words(f"inspect.heading.{name}") for name in ("column", "type", "missing", "range", "role"))
    keys = [(proposal.block_of.get(j, -1 - j), role) for j, role in enumerate(proposal.roles)]
    for (_, role), run in groupby(range(len(keys)), keys.__getitem__):
        part = columns.iloc[list(run)]
        first, last = (" ".join(name.split())[:40] for name in part["column"].iloc[[0, -1]])
        name = first if len(part) == 1 else words("inspect.block", first=first, last=last, count=len(part))
        ends = [_short(end) for end in (part["min"].min(), part["max"].max()) if pd.notna(end)]
        reason = f"reason.left_out_{role}"
        said = words("inspect.left_out", reason=words(reason)) if reason in words else words(f"inspect.role.{role}")
        yield name, words(f"inspect.type.{part['type'].iloc[0]}"), str(part["missing"].sum()), " … ".join(ends), said


def _short(value: float) -> str:
    return f"{value:.10g}" if not np.isfinite(value) or value % 1 == 0 else format_number(value, ".4s")


def _command(table: Table, options: dict[str, Any]) -> str:
    file = str(table.origin.path or "DATA")
    parts = ["plsreport", "run", f".{os.sep}{file}" if file.startswith("-") else file]
    for name, value in options.items():
        flag = flag_of(name)
        for each in value if isinstance(value, tuple) else [value]:
            text = str(each) if isinstance(each, str | int | float | os.PathLike) else "FILE"
            # Names match despite their spaces, so a line break in one need not break the command.
            parts += [flag] if each is True else [flag, re.sub(r"[\n\t]", " ", text)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)
