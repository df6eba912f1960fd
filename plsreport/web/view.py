"""Render the page, and gather what its form and its result show."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment

from plsreport.errors import InputError, flag_of
from plsreport.report.formats.converters import require_converters
from plsreport.spec import OPTIONS, Spec, options_in
from plsreport.web.choices import COLUMN_SETTINGS, FILES, NOT_OFFERED, Choices, possible_responses, proposed_predictors
from plsreport.web.runs import DOWNLOADS, Runs
from plsreport.web.uploads import MOST_BYTES
from plsreport.wording.commands import as_command, as_python
from plsreport.wording.templating import environment
from plsreport.wording.words import FILES as WORD_FILES
from plsreport.wording.words import Words, languages

SECTIONS = {
    section: [name for name in options_in(*groups) if name not in ("y", "x", "exclude", "id", *NOT_OFFERED)]  # type: ignore[arg-type]
    for section, groups in {
        "reading": ("reading", "joining"),
        "analysis": ("analysis",),
        "output": ("presentation", "output"),
    }.items()
}


@cache
def words_in(lang: str) -> Words:
    return Words(lang, files=(*WORD_FILES, "web.toml", "options.toml"))


@cache
def _jinja() -> Environment:
    jinja = environment(None, autoescape=True)
    jinja.filters |= {"flag": flag_of, "encoded": lambda name: quote(name, safe="")}
    jinja.globals |= {"OPTIONS": OPTIONS, "SECTIONS": SECTIONS, "FILES": FILES, "COLUMN_SETTINGS": COLUMN_SETTINGS}
    jinja.globals["languages"] = languages
    return jinja


def page(lang: str, **state: Any) -> str:
    words = words_in(lang)

    def help_of(name: str) -> str:
        return words(f"help.{name}") if f"help.{name}" in words else OPTIONS[name].help

    blank = dict.fromkeys(("form", "job", "result", "verified", "error"))
    shared = {"w": lambda *key, **arguments: words(".".join(key), **arguments), "help": help_of, "most": MOST_BYTES}
    return _jinja().get_template("web/page.html.j2").render(blank | shared | state)


def why_no_word() -> InputError | None:
    try:
        require_converters(Spec(format=("docx",)))
    except InputError as error:
        return error
    return None


def first_settings(lang: str) -> dict[str, Any]:
    return {"lang": lang, "format": "md,html" if why_no_word() else "md,html,docx"}


def form_of(choices: Choices, lang: str) -> tuple[dict[str, Any], InputError | None]:
    """What the form shows, and why the file cannot be read, if it cannot."""
    values = {name: getattr(Spec, name) for name in OPTIONS} | choices.settings
    try:
        seen = choices.inspection(lang)
    except InputError as error:
        return {"choices": choices, "values": values, "seen": None}, error
    if choices.x is None:
        values |= {name: seen.options[name] for name in ("sheet", "transpose") if name in seen.options}
        values["id"] = next(iter(seen.columns["column"][seen.columns["role"] == "id"]), None)
        choices = replace(choices, x=proposed_predictors(seen))
    form = {"choices": choices, "values": values, "seen": seen, "problems": seen.cell_problems, "unnamed": seen.unnamed}
    offered = {"columns": seen.columns.to_dict("records"), "responses": possible_responses(seen).to_dict("records")}
    return form | offered | {"ticked": {"y": set(choices.y), "x": set(choices.x or ())}}, None


def result_of(runs: Runs, name: str, lang: str, choices: Choices | None, options: dict[str, Any]) -> dict[str, Any]:
    """What the page shows of a run. Without `choices`, the commands that repeat it read the bundle's own inputs."""
    saved, analysis = runs.open(name, lang)
    file = choices.data.path.name if choices else str(runs.folder / name / saved.archive.manifest.files.data)
    options = options if choices else saved.spec.changed()
    options = {key: each.name if isinstance(each, Path) else each for key, each in options.items()}
    no_word = why_no_word() if "report.docx" not in saved.archive else None
    return {
        "name": name,
        "summary": analysis.summary(),
        "verdict": analysis.sheets.parameters["verdict"],
        "checks": analysis["Checks"].to_dict("records"),
        "remarks": analysis.remarks(),
        "has_report": "report.html" in saved.archive,
        "downloads": [kind for kind in DOWNLOADS if not (kind == "word" and no_word)],
        "no_word": no_word,
        "command": as_command(file, options),
        "python": as_python(file, options),
    }
