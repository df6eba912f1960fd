"""The commands that make an analysis."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plsreport.cli.options import PATH, given, spec_options
from plsreport.errors import InputError, errors_in
from plsreport.spec import OPTIONS, Spec, read_config
from plsreport.terminal import print_lines, printable, showing_progress

if TYPE_CHECKING:
    from plsreport.analysis import Analysis
    from plsreport.words import Words

DEMO_DATA = Path(__file__).parent.parent / "data" / "tecator.csv"
DEMO_OPTIONS = {"y": "fat", "x": "x_001:x_100", "test_size": 0.25}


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
    from plsreport import inspection

    click.echo(inspection.inspect(data, **given(options)))


@click.command()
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
    print_lines([*analysis.summary(), *whereabouts(folder, words)])
    for heading, text in analysis.remarks():
        click.echo(printable(words("summary.remark", heading=heading, text=text)), err=True)
    if credit:
        click.echo(words(credit))


def whereabouts(folder: Path, words: "Words") -> list[tuple[str, str]]:
    reports = [folder / f"report.{extension}" for extension in OPTIONS["format"].choices]
    written = sorted(filter(Path.exists, reports), key=lambda path: (path.suffix == ".md", path.suffix != ".html"))
    return [(words("summary.report"), str(written[0])), (words("summary.bundle"), str(folder))]
