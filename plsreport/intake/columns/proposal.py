"""A role for every column of a table that nobody has said anything about yet."""

import re
from dataclasses import dataclass, replace

from plsreport.errors import InputError
from plsreport.intake.columns.names import ColumnFinder
from plsreport.intake.columns.roles import assign_roles, not_a_measurement
from plsreport.intake.columns.spectrum import LONG, SHORT, numbered_runs, spectral_runs
from plsreport.intake.tables.ids import starts_with_ids
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Table
from plsreport.spec import Spec

_RESPONSE_NAME = re.compile(r"y_?\d*|target|response|outcome|因变量.*")


@dataclass(frozen=True)
class Proposal:
    spec: Spec  # the given options, and the guesses
    roles: list[str]  # response, predictor, id, group, test, or the reason for leaving the column out
    block_of: dict[int, int]  # for the columns of a spectrum or another long series
    errors: list[InputError]

    @property
    def has_spectrum(self) -> bool:
        return len(self.block_of) >= LONG


def propose(table: Table, spec: Spec) -> Proposal:
    roles = [not_a_measurement(table, j) or "predictor" for j in range(len(table.names))]
    roles[0] = "id" if starts_with_ids(table) else roles[0]
    numeric = [j for j, role in enumerate(roles) if role == "predictor"]
    blocks = spectral_runs(table.names, numeric, SHORT) + numbered_runs(table.names, numeric)
    block_of = {j: number for number, block in enumerate(blocks) for j in block}
    if not spec.y:
        spec = replace(spec, y=_likely_responses(table, spec, numeric, block_of))
    if not spec.y:
        return Proposal(spec, roles, block_of, [])
    try:
        columns, notes = assign_roles(table, spec)
    except InputError as error:
        if error.key == "block_or_survey":
            return replace(propose(table, replace(spec, x=(error.arguments["block"],))), errors=[error])
        if error.key == "unknown_column":
            raise
        return Proposal(spec, roles, block_of, [error])
    reasons = {note.column: note.step.removeprefix("left_out_") for note in notes}
    assigned = dict.fromkeys(columns.predictors, "predictor") | dict.fromkeys(columns.responses, "response")
    others = {columns.test: "test", columns.group: "group", columns.id: "id"}
    roles = [assigned.get(j) or others.get(j) or reasons[table.label(j)] for j in range(len(roles))]
    return Proposal(spec, roles, block_of, [])


def _likely_responses(table: Table, spec: Spec, numeric: list[int], block_of: dict[int, int]) -> tuple[str, ...]:
    """Those named as responses are, or else those beside a spectrum, or else the last."""
    finder = ColumnFinder(table)
    spoken_for = finder.many([*spec.x, *spec.exclude, *filter(None, [spec.id, spec.group])], "x")
    free = [table.names[j] for j in numeric if j not in block_of and j not in spoken_for]
    named = [name for name in free if _RESPONSE_NAME.fullmatch(fold(name))]
    if 0 < len(named) < len(numeric):
        return tuple(named)
    # A short spectrum is not taken alone, so any value beside it that is no response would be a predictor.
    return tuple(free[-1:] if not block_of else free if len(block_of) < LONG else free[:1])
