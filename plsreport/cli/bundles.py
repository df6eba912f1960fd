"""The commands that work on a saved bundle."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import click

from plsreport.bundle.drawing_process import drawing_process_started
from plsreport.cli.analysing import whereabouts
from plsreport.cli.options import PATH, given, spec_options
from plsreport.cli.terminal import print_lines, showing_progress
from plsreport.errors import InputError, errors_in
from plsreport.wording.plain_text import printable

_bundle = click.argument("bundle", type=PATH)
_overwrite = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")


@click.command()
@_bundle
@click.option("--run-script", is_flag=True, help="Also run its repro script. Do so only for a bundle that you trust.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@spec_options("lang", defaults=False)
def verify(bundle: Path, run_script: bool, as_json: bool, lang: str | None) -> None:
    """Check that every number in BUNDLE, a folder or a zip, follows from its data. Exits with 1 if not."""
    from plsreport.bundle.verify.layers import examine, open_bundle
    from plsreport.wording.words import Words

    saved = open_bundle(bundle, lang)
    with showing_progress(Words(saved.lang)):
        result = examine(saved, run_script)
    click.echo(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result.text)
    sys.exit(0 if result else 1)


@click.command()
@_bundle
@spec_options("presentation", "output", defaults=False)
@drawing_process_started()
def render(bundle: Path, **options: Any) -> None:
    """Write BUNDLE again in another language, format or template, with no refit. Other settings stay as they were."""
    from plsreport.analysis.loading import analysis_of
    from plsreport.bundle.verify.layers import open_bundle
    from plsreport.wording.words import Words

    saved = open_bundle(bundle, None if options["templates"] else options["lang"])
    words = Words(options["lang"] or saved.lang, options["templates"])
    with showing_progress(words):
        folder = analysis_of(saved).save(**given(options))
    print_lines(whereabouts(folder, words))


@click.command()
@_bundle
@click.argument("new", type=PATH)
@click.option("--out", type=PATH, required=True, help="The file to write: .csv or .xlsx.")
@_overwrite
@spec_options("reading", "lang", defaults=False)
def predict(bundle: Path, new: Path, out: Path, overwrite: bool, lang: str | None, **reading: Any) -> None:
    """Predict the rows of the file NEW with the model in BUNDLE. Columns are matched by name."""
    from plsreport.analysis.loading import analysis_of
    from plsreport.bundle.files.prediction_file import check_table_file, write_table_file
    from plsreport.bundle.verify.layers import open_bundle
    from plsreport.wording.words import Words

    saved = open_bundle(bundle, lang)
    words = Words(saved.lang)
    with errors_in(saved.lang), showing_progress(words):
        if out.resolve() == new.resolve():
            raise InputError("out_is_input", option="out", path=out)
        check_table_file(out, overwrite)
        table = analysis_of(saved).predict(new, **given(reading))
        write_table_file(table, "Predictions", out, overwrite)
    first = table[table["response"] == table["response"].iloc[0]]
    click.echo(words("predict.done", count=first["predicted"].count(), path=out))
    if refused := first["predicted"].isna().sum():
        click.echo(words("predict.refused", count=refused), err=True)
    if flagged := (first["flag"] != "").sum():
        click.echo(words("predict.flagged", count=flagged), err=True)


@click.command()
@_bundle
@click.option("--out", type=PATH, required=True, help="The zip file to write.")
@_overwrite
def pack(bundle: Path, out: Path, overwrite: bool) -> None:
    """Put BUNDLE in one zip file, with a README, to mail or to deposit."""
    from plsreport.bundle.packing import pack_saved
    from plsreport.bundle.verify.files import other_files
    from plsreport.bundle.verify.layers import open_bundle

    saved = open_bundle(bundle, None)
    click.echo(pack_saved(saved, out, overwrite))
    if others := other_files(saved.archive):
        click.echo(printable(saved.words("pack.left_out", names=others)), err=True)


@click.command()
@click.argument("bundles", metavar="BUNDLE...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, required=True, help="The folder of the MkDocs project. Its pages are built in site/.")
@click.option("--with-data", is_flag=True, help="Also publish each sample's values, and each bundle as a download.")
@click.option("--github-pages", is_flag=True, help="Also write a workflow that publishes the site on GitHub Pages.")
@click.option("--title", help="The name of the site.")
@click.option("--lang", help="The language of the shared pages. Default: that of most of the bundles.")
@spec_options("templates")
def site(bundles: tuple[Path, ...], **options: Any) -> None:
    """Verify each BUNDLE, and publish them as a static web site. By default it holds no sample's values."""
    from plsreport.site import build
    from plsreport.wording.words import Words

    with showing_progress(Words(options["lang"] or "en", options["templates"])):
        home, remarks = build(bundles, **options)
    click.echo(home)
    for remark in remarks:
        click.echo(printable(remark), err=True)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@spec_options("lang")
def templates(folder: Path, lang: str | None) -> None:
    """Copy the templates to DIR, to edit them and pass them back as --templates DIR."""
    from plsreport.bundle.files.destination import publish, staging
    from plsreport.wording.templating import BUILT_IN
    from plsreport.wording.words import Words

    words = Words(lang or "en")
    with errors_in(words.lang):
        if folder.is_dir() and any(folder.iterdir()):
            raise InputError("templates_not_empty", path=folder)
        with staging(folder.resolve()) as staged:
            shutil.copytree(BUILT_IN, staged, dirs_exist_ok=True, copy_function=shutil.copyfile)
            publish(staged, folder.resolve(), overwrite=False)
    click.echo(words("templates.done", path=folder))
