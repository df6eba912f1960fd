"""Sheets and templates in, marked Markdown out."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from markupsafe import Markup

from plsreport.report.bibliography import Bibliography
from plsreport.report.cells import Cell, Claim, Ledger, Rows
from plsreport.report.crossrefs import CrossReferences
from plsreport.report.marks import UNSAID, escape, part_mark, reflow, without_structure_marks
from plsreport.sheets.collection import Sheets
from plsreport.spec import Spec
from plsreport.wording.number_formats import probability_format
from plsreport.wording.templating import blaming_templates, environment, template_folders
from plsreport.wording.words import FILES, Words


@dataclass(frozen=True)
class Document:
    structured: str  # with every mark
    claims: list[Claim]
    # For each formula's number, the captions that cite it: label by anchor.
    cited_by: Mapping[str, Mapping[str, str]]
    works: list[dict[str, Any]]

    @cached_property
    def marked(self) -> str:
        """With the marks of numbers and anchors only."""
        return without_structure_marks(self.structured)


def compose(sheets: Sheets, spec: Spec, bundle: Mapping[str, Any]) -> Document:
    """`bundle` holds what the appendix says about the files and the software: names and versions, no results."""
    # With autoescape on, Jinja tells Markdown (Markup) from users' text (str), which `_printed` escapes.
    jinja = environment(spec.templates, autoescape=True, finalize=_printed)
    words = Words(spec.lang, spec.templates, files=(*FILES, "prose.toml"), jinja=jinja)
    ledger = Ledger(sheets, words("report.whole_format"))
    references = CrossReferences(sheets, words, spec.chapter)
    bibliography = Bibliography(template_folders(spec.templates), words, bundle["versions"].get("plsreport", ""))
    parameters = {row["parameter"].value: row["value"] for row in Rows(ledger, "Parameters")}
    figures = [figure.name for figure in sheets.figures]

    def sentences(section: str, /, **shared: Any) -> Callable[..., str]:
        return lambda *parts, **own: words.say(section, *parts, **shared | own) or UNSAID

    def pictures(*names: str) -> Markup:
        """Those of the figures that this analysis has, with their captions."""
        return _join(references.show_figure(name, words.say("caption", name)) for name in names if name in figures)

    jinja.filters |= {"number": Cell.number, "score": _score, "percent": _percent, "size": _size, "join": _join}
    jinja.filters["probability"] = lambda cell: cell.number(probability_format(cell.value))
    jinja.filters["each"] = lambda items, macro: list(map(macro, items))
    jinja.globals |= {
        **parameters,
        **_functions_of(references),
        **_functions_of(bibliography),
        "P": parameters,
        "sentences": sentences,
        "listing": words.listing,
        "heads": lambda *keys: _join((words.say("column", key) for key in keys), " | "),
        "pictures": pictures,
        "sheet": lambda name: Rows(ledger, name),
        "sheets": list(sheets),
        "figures": figures,
        "is_public": sheets.is_public,
        "part": part_mark,
        "title": spec.title,
        "bundle": bundle,
    }
    with blaming_templates(spec.templates):
        marked = reflow(jinja.get_template("report.md.j2").render())
    return Document(marked, ledger.claims, references.cited_by, bibliography.cited_works())


def _functions_of(owner: object) -> dict[str, Any]:
    return {name: method for name, method in inspect.getmembers(owner, inspect.ismethod) if not name.startswith("_")}


def _printed(value: Any) -> Any:
    if isinstance(value, Markup):
        # A macro's last line break would end the paragraph that it is printed in; only a blank line should.
        return value if value.endswith("\n\n") else value.removesuffix("\n")
    return escape(value) if isinstance(value, str) else value


def _join(items: Iterable[Any], separator: str = "") -> Markup:
    return Markup(separator.join(str(_printed(item)) for item in items))


def _score(cell: Cell) -> Markup:
    """An R² or the like. One that is not quite 1 never prints as 1.000."""
    return cell.number(
        ".5f" if _between(cell, 0.99995, 0.999995) else ".4f" if _between(cell, 0.9995, 0.99995) else ".3f"
    )


def _percent(cell: Cell) -> Markup:
    return cell.number(".2%" if _between(cell, 0.9995, 0.99995) or _between(cell, 0.00005, 0.0005) else ".1%")


def _size(cell: Cell) -> Markup:
    """A quantity in the data's own units."""
    return cell.number(".4s")


def _between(cell: Cell, low: float, high: float) -> bool:
    return cell.value is not None and low <= cell.value < high
