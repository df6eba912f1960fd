"""The types with which a topic declares its formulas, sheets and figures, and the catalogue of them all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import pandas as pd

type Frames = dict[str, pd.DataFrame]
type Parameters = dict[str, Any]
type Condition = Callable[[Parameters], bool]

# What a value is. `comparison.py` says what a difference in each is measured against.
type Unit = Literal[
    "text", "count", "share", "ratio", "rough", "response", "coefficient", "variable", "column", "own", "unchecked"
]


@dataclass(frozen=True)
class Formula:
    number: int  # users cite it, so it never changes
    key: str
    tex: str


@dataclass(frozen=True)
class Values:
    names: str  # separated by spaces; t stands for t1, t2 and so on
    unit: Unit
    formulas: str = ""  # the keys of those that give these values


@dataclass(frozen=True)
class SheetKind:
    name: str
    place: int  # in the workbook
    formulas: str  # their keys, separated by spaces
    keys: str  # the columns that tell its rows apart; rows with equal keys are told apart by their order
    columns: tuple[Values, ...]
    # Formulas that hold only in some runs, each with its test of the Parameters sheet.
    sometimes: Mapping[str, Condition] = field(default_factory=dict)
    # Where each row is a quantity of its own, named by the first key: those whose numbers differ from `columns`.
    rows: tuple[Values, ...] = ()
    # The release that added this sheet, a column or a row, by its name or key. An earlier bundle may lack it.
    added: Mapping[str, str] = field(default_factory=dict)
    not_recomputed: tuple[str, str] | None = None  # a column and a value: rows that the archived inputs do not give
    per_sample: bool = False  # rows name samples or show their values, so a public site leaves the sheet out
    is_summarised: bool = False  # a public report still needs it, and gets it without the samples' names
    is_unrounded: bool = False  # the workbook shows its numbers as they are
    # The column of message keys, the sections of the words that hold them, and the column that gets the wording.
    worded: tuple[str, str, str] | None = None

    def describe(self, column: str, row: object = None) -> Values:
        """The declaration of a cell, by its column and its row's first key. Others are the user's own columns."""
        own = self._declared.get(column) or self._declared.get(column.rstrip("0123456789")) or Values(column, "column")
        return own if own.unit == "text" else self._declared_rows.get(str(row), own)

    @cached_property
    def _declared(self) -> dict[str, Values]:
        return {name: values for values in self.columns for name in values.names.split()}

    @cached_property
    def _declared_rows(self) -> dict[str, Values]:
        return {name: values for values in self.rows for name in values.names.split()}

    def columns_of(self, unit: Unit) -> list[str]:
        return [name for name, values in self._declared.items() if values.unit == unit]


@dataclass(frozen=True)
class FigureKind:
    name: str
    sheet: str
    position: int  # in the report. Figure numbers follow this order, not the file names
    applies: Condition = lambda parameters: True
    position_for_spectra: int | None = None
    per_sample: bool = False  # it shows rows in order, or whole, so a public site leaves it out


@dataclass(frozen=True)
class Topic[Study]:
    fill: Callable[[Study], tuple[Frames, Parameters]]  # its sheets, and its rows for Parameters
    formulas: Mapping[tuple[int, str], str]  # TeX by number and key
    sheets: Iterable[SheetKind]
    figures: Iterable[FigureKind] = ()


class Catalogue:
    """All that the topics declare, by key or name, in order."""

    def __init__(self, topics: Iterable[Topic[Any]]) -> None:
        formulas = sorted((*name, tex) for topic in topics for name, tex in topic.formulas.items())
        sheets = sorted((kind for topic in topics for kind in topic.sheets), key=lambda kind: kind.place)
        figures = sorted((kind for topic in topics for kind in topic.figures), key=lambda kind: kind.name)
        self.formulas = {key: Formula(number, key, tex) for number, key, tex in formulas}
        self.sheets = {kind.name: kind for kind in sheets}
        self.figures = {kind.name: kind for kind in figures}


def when(parameter: str, *values: str) -> Condition:
    """The run has this parameter, with one of these values if any are given."""
    return lambda parameters: parameter in parameters and (not values or parameters[parameter] in values)
