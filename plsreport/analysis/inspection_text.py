"""What `inspect` prints."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from plsreport.analysis.summary import some
from plsreport.intake.columns.proposal import Proposal
from plsreport.intake.tables.table import Table
from plsreport.wording.number_formats import format_number
from plsreport.wording.plain_text import aligned, printable
from plsreport.wording.words import Words


def table_lines(table: Table, read: str, columns: pd.DataFrame, proposal: Proposal, words: Words) -> list[str]:
    """The file's size and how it was read, then a line for each column or block of columns."""
    about = {
        "file": words("inspect.size", name=table.origin.name, rows=len(table), columns=len(table.names)),
        "read": read,
        "other_sheets": some([other.origin.sheet for other in table.other_sheets()], words),
    }
    head = aligned([(words(f"inspect.{key}"), text) for key, text in about.items() if text])
    return [*head, "", *aligned(list(_column_lines(columns, proposal, words))), ""]


def advice_lines(problems: list[str], command: str, words: Words, is_guess: bool, has_response: bool) -> list[str]:
    return [
        words("inspect.problems" if problems else "inspect.no_problems"),
        *(f"- {printable(problem)}" for problem in problems),
        "",
        words("inspect.command", is_guess=is_guess, has_response=has_response),
        printable(command),
    ]


def _column_lines(columns: pd.DataFrame, proposal: Proposal, words: Words) -> Iterator[tuple[str, ...]]:
    yield tuple(words(f"inspect.heading.{name}") for name in ("column", "type", "missing", "range", "role"))
    keys = [(proposal.block_of.get(j, -1 - j), role) for j, role in enumerate(proposal.roles)]
    names, kinds, missing, low, high = (columns[key].to_numpy() for key in ("column", "type", "missing", "min", "max"))
    for (_, role), run in groupby(range(len(keys)), keys.__getitem__):
        part = list(run)
        first, last = (" ".join(names[j].split())[:40] for j in (part[0], part[-1]))
        name = first if len(part) == 1 else words("inspect.block", first=first, last=last, count=len(part))
        ends = [_short(end) for end in (np.fmin.reduce(low[part]), np.fmax.reduce(high[part])) if not np.isnan(end)]
        reason = f"reason.left_out_{role}"
        said = words("inspect.left_out", reason=words(reason)) if reason in words else words(f"inspect.role.{role}")
        yield name, words(f"inspect.type.{kinds[part[0]]}"), str(missing[part].sum()), " … ".join(ends), said


def _short(value: float) -> str:
    return f"{value:.10g}" if not np.isfinite(value) or value % 1 == 0 else format_number(value, ".4s")
