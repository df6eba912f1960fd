"""The command line. Nothing heavy is imported until a command runs, so that `--help` answers at once."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plsreport.errors import InputError, errors_in
from plsreport.spec import Group, Spec, options_in, read_config
from plsreport.terminal import print_lines, showing_progress, speak_utf8
from plsreport.version import __version__

if TYPE_CHECKING:
    from plsreport.analysis import Analysis

DEMO_DATA = Path(__file__).parent / "data" / "tecator.csv"
DEMO_OPTIONS = {"y": "fat", "x": "x_001:x_100", "test_size": 0.25}
_METAVARS = {"columns": "COLUMNS", "whole": "N", "count_or_auto": "N|auto", "fraction": "FRACTION", "path": "PATH"}
_PATH = click.Path(path_type=Path, readable=False)

Command = Callable[..., Any]


def spec_options(*groups: Group) -> Callable[[Command], Command]:
    """Give a command the options of these groups. Their values reach it unchecked; `Spec` checks them."""

    def decorate(command: Command) -> Command:
        for name, option in reversed(options_in(*groups).items()):
            default = getattr(Spec, name)
            shown = (
                ",".join(default)
                if isinstance(default, tuple)
                else ""
                if default is None or default is False
                else default
            )
            command = click.option(
                "--" + name.replace("_", "-"),
                name,
                default=None,
                is_flag=option.kind == "flag",
                multiple=option.kind in ("columns", "choices"),
                metavar="|".join(option.choices) or _METAVARS.get(option.kind),
                help=option.help + (f" [default: {shown}]" if shown != "" else ""),
            )(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="plsreport")
def commands() -> None:
    """Turn a table into a thesis-ready partial least squares (PLS) regression analysis.

    Start with `plsreport demo`, then `plsreport run DATA --y COLUMN`.
    """


@commands.command()
@click.argument("data", type=_PATH, required=False)
@click.option(
    "--config", type=_PATH, help="Take the data and options from a TOML file, such as a bundle's analysis.toml."
)
@spec_options("reading", "analysis", "presentation", "output")
def run(data: Path | None, config: Path | None, **options: Any) -> None:
    """Analyse DATA, and write the report, workbook, figures and repro script."""
    options = (read_config(config) if config else {}) | given({"data": data, **options})
    _analyze_and_save(options.pop("data", None), options)


@commands.command()
@spec_options("presentation", "output")
def demo(**options: Any) -> None:
    """Analyse real data that comes with plsreport: fat in meat, from near-infrared spectra."""
    _analyze_and_save(DEMO_DATA, DEMO_OPTIONS | given(options), credit="summary.demo_credit")


def _analyze_and_save(data: Path | None, options: dict[str, Any], credit: str | None = None) -> None:
    with errors_in(str(options.get("lang", "en"))):
        if data is None:
            raise InputError("no_data")
        spec = Spec().with_options(options)
        from plsreport.bundle.destination import check_folder
        from plsreport.pipeline import analyze
        from plsreport.words import Words

        words = Words(spec.lang, spec.templates)
        if spec.out:
            check_folder(spec.out, spec.overwrite)
        with showing_progress(words):
            analysis: Analysis = analyze(data, **options)
            folder = analysis.save()
    report = folder / f"report.{'html' if 'html' in spec.format else spec.format[0]}"
    print_lines([*analysis.summary(), (words("summary.report"), str(report)), (words("summary.bundle"), str(folder))])
    if credit:
        click.echo(words(credit))


def main() -> None:
    speak_utf8()
    try:
        commands(prog_name="plsreport")
    except InputError as error:
        click.echo(f"plsreport: {error}", err=True)
        sys.exit(2)
