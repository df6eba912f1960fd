"""The commands that make an analysis."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plsreport.analysis.demo import DEMO_DATA, DEMO_OPTIONS
from plsreport.bundle.drawing_process import drawing_process_started
from plsreport.cli.options import PATH, given, spec_options
from plsreport.cli.terminal import print_lines, showing_progress
from plsreport.errors import InputError, errors_in
from plsreport.spec import OPTIONS, Spec, read_config
from plsreport.wording.plain_text import printable

if TYPE_CHECKING:
    from plsreport.analysis.result import Analysis
    from plsreport.wording.words import Words


@click.command()
@click.argument("data", type=PATH, required=False)
@click.option(
    "--config", type=PATH, help="Take the data and options from a TOML file, such as a bundle's analysis.toml."
)
@spec_options("reading", "joining", "analysis", "presentation", "output")
def run(data: Path | None, config: Path | None, **options: Any) -> None:
    """Analyse DATA, and write the report, workbook, figures and repro script."""
    options = (read_config(config) if config else {}) | given({"data": data, **options})
    _analyze_and_save(options.pop("data", None), options)


@click.command()
@click.argument("data", type=PATH)
@spec_options("y", "x", "exclude", "id", "reading", "joining", "missing", "group", "test_rows", "lang")
def inspect(data: Path, **options: Any) -> None:
    """Show how DATA is read, its columns and their roles, any problems, and a run command to start from."""
    from plsreport.analysis import inspection

    click.echo(inspection.inspect(data, **given(options)))


@click.command()
@spec_options("presentation", "output")
def demo(**options: Any) -> None:
    """Analyse real data that comes with plsreport: fat in meat, from near-infrared spectra."""
    _analyze_and_save(DEMO_DATA, DEMO_OPTIONS | given(options), credit="summary.demo_credit")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port. By default a free one is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--out", type=PATH, default="plsreport_runs", show_default=True, help="The folder that keeps the runs.")
def serve(port: int, no_browser: bool, out: Path) -> None:
    """Open a page in your browser that goes from a spreadsheet to a report. Your data stay on this computer."""
    from plsreport import web

    web.serve(port, out.expanduser().absolute(), opens_browser=not no_browser)


def _analyze_and_save(data: Path | None, options: dict[str, Any], credit: str | None = None) -> None:
    with errors_in(str(options.get("lang", "en"))), ExitStack() as drawing:
        if data is None:
            raise InputError("no_data")
        spec = Spec().with_options(options)
        drawing.enter_context(drawing_process_started())
        from plsreport.analysis.analyzing import analyze
        from plsreport.bundle.files.destination import check_folder
        from plsreport.wording.words import Words

        words = Words(spec.lang, spec.templates)
        if spec.out:
            check_folder(spec.out, spec.overwrite)
        with showing_progress(words):
            analysis: Analysis = analyze(data, **options)
            folder = analysis.save()
    print_lines([*analysis.summary(), *whereabouts(folder, words)])
    for heading, text in analysis.remarks():
        click.echo(printable(words("summary.remark", heading=heading, text=text)), err=True)
    if credit:
        click.echo(words(credit))


def whereabouts(folder: Path, words: Words) -> list[tuple[str, str]]:
    reports = [folder / f"report.{extension}" for extension in OPTIONS["format"].choices]
    written = sorted(filter(Path.exists, reports), key=lambda path: (path.suffix == ".md", path.suffix != ".html"))
    return [(words("summary.report"), str(written[0])), (words("summary.bundle"), str(folder))]
