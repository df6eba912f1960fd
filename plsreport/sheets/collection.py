"""Sheets: the named tables of one analysis. Figures, reports and the workbook see nothing else."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from plsreport.errors import nearest
from plsreport.sheets.declarations import Catalogue, FigureKind, Formula, SheetKind
from plsreport.sheets.formula_check import formula_check
from plsreport.wording.words import Words

# `worded` makes these afresh from the others, whatever a loaded workbook held under their names.
DERIVED = ("Charts_Index", "Formula_Map", "Formula_Check")


class Sheets(Mapping[str, pd.DataFrame]):
    """DataFrames by sheet name, in workbook order."""

    def __init__(self, frames: Mapping[str, pd.DataFrame], catalogue: Catalogue, is_public: bool = False) -> None:
        """`is_public` leaves out the figures that show rows in order."""
        self.catalogue = catalogue
        self.is_public = is_public
        self._wording: tuple[str, int | None] | None = None
        assert frames.keys() <= catalogue.sheets.keys(), "A topic must declare each sheet that it fills"
        self._frames = {name: frames[name] for name in catalogue.sheets if name in frames}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._frames:
            hint = nearest(name, self._frames) or ", ".join(self._frames)
            raise KeyError(f"This analysis has no sheet {name!r}. Try: {hint}")
        return self._frames[name]

    def __contains__(self, name: object) -> bool:
        return name in self._frames

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return dict(zip(self["Parameters"]["parameter"], self["Parameters"]["value"], strict=True))

    @cached_property
    def figures(self) -> list[FigureKind]:
        """The figures that these sheets support, in the order of their numbers in the report."""
        kinds = (
            kind for kind in self.catalogue.figures.values() if kind.sheet in self and kind.applies(self.parameters)
        )
        kinds = (kind for kind in kinds if not (self.is_public and kind.per_sample))
        return sorted(kinds, key=lambda kind: ("Spectral_Axis" in self and kind.position_for_spectra) or kind.position)

    def formulas(self, name: str) -> list[Formula]:
        """Those behind a sheet in this run. Charts_Index has those of its figures' sheets."""
        kind = self.catalogue.sheets[name]
        keys = {*kind.formulas.split(), *(key for key, applies in kind.sometimes.items() if applies(self.parameters))}
        if name == "Charts_Index":
            keys = {formula.key for figure in self.figures for formula in self.formulas(figure.sheet)}
        return sorted((self.catalogue.formulas[key] for key in keys), key=lambda formula: formula.number)

    def worded(self, words: Words, chapter: int | None = None) -> Sheets:
        """The same numbers, with every generated text and the derived sheets in the language of `words`."""
        if self._wording == (words.lang, chapter) and words.templates is None:
            return self
        kinds = self.catalogue.sheets
        frames = {name: _word_rows(kinds[name], frame, words) for name, frame in self.items()}
        frames["Charts_Index"] = self._charts_index(words, chapter)
        frames["Formula_Check"] = formula_check(frames, self.parameters, self.catalogue.formulas, words)
        frames["Formula_Map"] = self._formula_map([name for name in kinds if name in {*frames, *DERIVED}], words)
        worded = Sheets(frames, self.catalogue)
        worded._wording = None if words.templates else (words.lang, chapter)
        return worded

    def for_the_public(self, words: Words, chapter: int | None) -> Sheets:
        """Worded sheets that name no sample. Per-sample results stay, for the scatter plots alone."""
        kinds = self.catalogue.sheets
        kept = (name for name in self if kinds[name].is_summarised or not kinds[name].per_sample)
        frames = {name: self[name].drop(columns="sample", errors="ignore") for name in kept}
        info = self["Preprocess_Info"]
        frames["Preprocess_Info"] = info[(info["stage"] == "cleaning") & info["sample"].isna()]
        frames["Checks"] = _word_rows(kinds["Checks"], self["Checks"].assign(samples=None), words)
        frames["Charts_Index"] = Sheets(frames, self.catalogue, is_public=True)._charts_index(words, chapter)
        return Sheets(frames, self.catalogue, is_public=True)

    def _charts_index(self, words: Words, chapter: int | None) -> pd.DataFrame:
        rows = [
            (
                in_chapter(number, chapter),
                f"{figure.name}.png",
                words(f"caption.{figure.name}", is_public=self.is_public, **self.parameters),
                figure.sheet,
                ", ".join(f"({formula.number})" for formula in self.formulas(figure.sheet)),
            )
            for number, figure in enumerate(self.figures, start=1)
        ]
        return pd.DataFrame(rows, columns=["figure", "file", "caption", "sheet", "formulas"])

    def _formula_map(self, names: list[str], words: Words) -> pd.DataFrame:
        rows = [
            (name, formula.number, formula.tex, words(f"formula.{formula.key}"), words(f"sheet.{name}"))
            for name in names
            for formula in self.formulas(name)
        ]
        return pd.DataFrame(rows, columns=["sheet", "formula", "tex", "meaning", "contents"])


def in_chapter(number: int, chapter: int | None) -> int | str:
    return f"{chapter}-{number}" if chapter else number


def message_arguments(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row's cells by column, with None for an empty one."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _word_rows(kind: SheetKind, frame: pd.DataFrame, words: Words) -> pd.DataFrame:
    """Word each row from its message key; the row's other cells are the message's arguments."""
    if kind.worded is None:
        return frame
    key_column, sections, text_column = kind.worded
    rows = message_arguments(frame)
    keys = [words.first_of(f"{section}.{name}" for section in sections.split()) for name in frame[key_column]]
    frame = frame.drop(columns=text_column, errors="ignore")
    frame.insert(2, text_column, [words(key, **row) for key, row in zip(keys, rows, strict=True)])
    return frame
