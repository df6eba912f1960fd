"""Write the manual's reference pages, docs/reference/, from the code's own definitions."""

import html
import inspect
from pathlib import Path

import click

import plsreport
from plsreport.cli import commands
from plsreport.errors import flag_of
from plsreport.report.formats.html import mathml
from plsreport.sheets.declarations import SheetKind
from plsreport.spec import OPTIONS, Spec
from plsreport.topics.catalogue import CATALOGUE
from plsreport.wording.words import Words

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
NOTICE = "<!-- Written by scripts/make_reference.py. -->"
WORDS = Words("en")


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def options_page() -> list[str]:
    blocks = ["# Options", "`max_components` in Python and TOML is `--max-components`. Lists are separated by commas."]
    for group in dict.fromkeys(option.group for option in OPTIONS.values()):
        rows = []
        for name, option in ((name, option) for name, option in OPTIONS.items() if option.group == group):
            default = getattr(Spec, name)
            shown = ",".join(default) if isinstance(default, tuple) else "" if default is None else str(default).lower()
            values = " One of " * (option.kind == "choice") + " Any of " * (option.kind == "choices")
            choices = values + ", ".join(f"`{each}`" for each in option.choices) + "." * bool(values)
            rows.append([f"`{name}`", f"`{shown}`" if shown else "", html.escape(option.help, quote=False) + choices])
        blocks += [f"## {group.capitalize()}", table(["option", "default", "meaning"], rows)]
    return blocks


def commands_page() -> list[str]:
    blocks = ["# Commands", "Results go to stdout; progress and warnings to stderr. `python -m plsreport` works too."]
    for name, command in commands.commands.items():
        usage = " ".join(command.collect_usage_pieces(click.Context(command))[1:])
        flags = [each for each in command.params if isinstance(each, click.Option)]
        shared = [
            f"`{flag_of(each.name)}`"
            for each in flags
            if each.name in OPTIONS and each.help.startswith(OPTIONS[each.name].help)
        ]
        own = [[f"`{each.opts[0]}`", each.help] for each in flags if f"`{each.opts[0]}`" not in shared]
        blocks += [f"## {name}", f"`{f'plsreport {name} {usage}'.strip()}`", inspect.cleandoc(command.help)]
        blocks += [table(["option", "meaning"], own)] if own else []
        blocks += [f"It takes these [options](options.md): {', '.join(shared)}."] if shared else []
    return blocks


def python_page() -> list[str]:
    methods = ("figure", "predict", "save", "summary", "remarks")
    functions = {f"plsreport.{name}": getattr(plsreport, name) for name in plsreport.__all__ if name[0].islower()}
    functions |= {f"Analysis.{name}": getattr(plsreport.Analysis, name) for name in methods}
    blocks = ["# Python", f"`analyze` and `load` return an Analysis. {inspect.getdoc(plsreport.Analysis)}"]
    blocks += ["For arrays, see [the engine](../engine.md)."]
    for name, function in functions.items():
        parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
        signature = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        blocks += [f"## {name}", f"`{name.partition('.')[2]}{signature}`", inspect.getdoc(function)]
    return blocks


def sheets_page() -> list[str]:
    def cited(keys: list[str]) -> str:
        return ", ".join(
            f"[({n})](formulas.md#formula-{n})" for n in sorted(CATALOGUE.formulas[key].number for key in keys)
        )

    def columns(kind: SheetKind) -> str:
        keys = kind.keys.split()
        others = [name for values in kind.columns for name in values.names.split() if name not in keys]
        return ", ".join([*(f"**{key}**" for key in keys), *others])

    sheets = [
        [
            name,
            WORDS(f"sheet.{name}"),
            columns(kind),
            cited([*kind.formulas.split(), *kind.sometimes]),
            "yes" * kind.per_sample,
        ]
        for name, kind in CATALOGUE.sheets.items()
    ]
    return [
        "# Sheets and figures",
        "A workbook has those that apply to its run. A public site leaves out whatever is per sample. "
        "The columns in bold tell the rows apart; t stands for t1, t2 and so on.",
        table(["sheet", "contents", "columns", "formulas", "per sample"], sheets),
        table(
            ["figure", "sheet", "per sample"],
            [[f"`{f.name}`", f.sheet, "yes" * f.per_sample] for f in CATALOGUE.figures.values()],
        ),
        "## The rows of Parameters",
        table(["parameter", "meaning"], [[f"`{name}`", text] for name, text in WORDS.section("parameter").items()]),
    ]


def formulas_page() -> list[str]:
    blocks = ["# Formulas", "A formula's number never changes. Templates cite it by its key."]
    for key, formula in CATALOGUE.formulas.items():
        blocks.append(f"**({formula.number})** {WORDS(f'formula.{key}')}: `{key}`\n{{: #formula-{formula.number} }}")
        blocks.append(f'<div style="overflow: auto hidden" data-search-exclude>{mathml(formula.tex)}</div>')
    return blocks


def pages() -> dict[str, str]:
    makers = (options_page, commands_page, python_page, sheets_page, formulas_page)
    return {make.__name__.replace("_page", ".md"): "\n\n".join([*make(), NOTICE]) + "\n" for make in makers}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file, text in pages().items():
        (FOLDER / file).write_text(text, encoding="utf-8", newline="\n")
