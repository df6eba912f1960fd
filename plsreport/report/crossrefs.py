"""Numbering and linking: formulas, tables, figures and sheets."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from plsreport.report.marks import anchor_mark, escape
from plsreport.sheets.collection import Sheets, in_chapter
from plsreport.sheets.declarations import Formula
from plsreport.wording.words import Words

# Tables 1 to 3 are the same in every report. Others follow, in order of first mention.
MAIN_TABLES = ("metrics", "variance", "importance")


class CrossReferences:
    """Each public method is a function that templates may call."""

    def __init__(self, sheets: Sheets, words: Words, chapter: int | None) -> None:
        self._sheets, self._words, self._chapter = sheets, words, chapter
        self._tables = {key: str(in_chapter(number, chapter)) for number, key in enumerate(MAIN_TABLES, start=1)}
        self._figures = {
            figure.name: str(in_chapter(number, chapter)) for number, figure in enumerate(sheets.figures, start=1)
        }
        self._formulas = sheets.catalogue.formulas
        self._displayed: set[str] = set()
        # For each sheet's name or formula's number, the captions that cite it: label by anchor.
        self.cited_by: dict[str, dict[str, str]] = defaultdict(
            dict, {str(each.number): {} for each in self._formulas.values()}
        )

    def display(self, key: str) -> Markup:
        """A formula, displayed with its number."""
        formula = self._formulas[key]
        self._displayed.add(key)
        return Markup(
            f"\n\n{anchor_mark(f'formula-{formula.number}')}\n\n$$\n{formula.tex} \\tag{{{formula.number}}}\n$$\n\n"
        )

    def undisplayed(self) -> list[str]:
        """The formulas behind this run's sheets that have not been displayed yet."""
        used = {formula.key for name in self._sheets for formula in self._sheets.formulas(name)}
        return [key for key in self._formulas if key in used - self._displayed]

    def eq(self, *keys: str) -> Markup:
        """Links to formulas: (4), or (4)–(10) for a run."""
        return self._links(self._formulas[key] for key in keys)

    def eq_range(self, first: str, last: str) -> Markup:
        numbers = range(self._formulas[first].number, self._formulas[last].number + 1)
        return self._links(formula for formula in self._formulas.values() if formula.number in numbers)

    def eq_of(self, sheet: str) -> Markup:
        return self._links(self._sheets.formulas(sheet))

    def table(self, key: str) -> Markup:
        anchor, label = self._table(key)
        return Markup(f"[{label}](#{anchor})")

    def figure(self, name: str) -> Markup:
        anchor, label = self._figure(name)
        return Markup(f"[{label}](#{anchor})")

    def sheet_link(self, name: str) -> Markup:
        return Markup(f"[{escape(name)}](#sheet-{name})")

    def sheet_anchor(self, name: str) -> Markup:
        return anchor_mark(f"sheet-{name}")

    def shown_in(self, sheet: str) -> list[Markup]:
        return [Markup(f"[{label}](#{anchor})") for anchor, label in self.cited_by[sheet].items()]

    def table_caption(self, key: str, text: str, *sheets: str) -> Markup:
        return self._caption(*self._table(key), text, [name for name in dict.fromkeys(sheets) if name in self._sheets])

    def show_figure(self, name: str, text: str) -> Markup:
        anchor, label = self._figure(name)
        sheet = next(figure.sheet for figure in self._sheets.figures if figure.name == name)
        return Markup(f"\n\n![{label}]({name}.png)") + self._caption(anchor, label, text, [sheet])

    def _table(self, key: str) -> tuple[str, str]:
        if key not in self._tables:
            prefix = "A" if key.startswith("appendix_") else ""
            earlier = sum(number.startswith("A") == bool(prefix) for number in self._tables.values())
            self._tables[key] = f"{prefix}{in_chapter(earlier + 1, None if prefix else self._chapter)}"
        return f"table-{self._tables[key]}", self._words("report.table", number=self._tables[key])

    def _figure(self, name: str) -> tuple[str, str]:
        return f"figure-{self._figures[name]}", self._words("report.figure", number=self._figures[name])

    def _caption(self, anchor: str, label: str, text: str, sheets: list[str]) -> Markup:
        formulas = {formula for name in sheets for formula in self._sheets.formulas(name)}
        for cited in [*sheets, *(str(formula.number) for formula in formulas)]:
            self.cited_by[cited][anchor] = label
        caption = self._words(
            "report.caption_sourced" if sheets else "report.caption",
            label=Markup(label),
            text=text,
            sheets=[self.sheet_link(name) for name in sheets],
            formulas=self._links(formulas),
            count=len(formulas),
        )
        return Markup(f"\n\n{anchor_mark(anchor)}{caption}\n\n")

    def _links(self, formulas: Iterable[Formula]) -> Markup:
        parts = []
        numbers = sorted({formula.number for formula in formulas})
        for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [f"[({number})](#formula-{number})" for _, number in pairs]
            parts += [run[0] + self._words("report.range") + run[-1]] if len(run) > 2 else run
        return Markup(self._words("report.comma").join(parts))
