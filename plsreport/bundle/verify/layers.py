"""`verify`: does every number in this bundle follow from its data?"""

import os
from collections.abc import Callable
from contextlib import suppress

from plsreport.bundle.files.archive import Archive
from plsreport.bundle.files.read import read_spec
from plsreport.bundle.verify.files import check_files
from plsreport.bundle.verify.numbers import check_numbers
from plsreport.bundle.verify.outcome import MOST_SHOWN, Finding, Layer, Verification
from plsreport.bundle.verify.reports import check_reports
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.bundle.verify.script import check_script
from plsreport.errors import InputError, errors_in
from plsreport.version import __version__, release_numbers
from plsreport.wording.plain_text import printable
from plsreport.wording.words import FALLBACK

CHECKS: dict[str, Callable[[SavedBundle, Layer], None]] = {
    "files": check_files,
    "reports": check_reports,
    "numbers": check_numbers,
    "script": check_script,
}


def verify(bundle: str | os.PathLike[str], *, run_script: bool = False, lang: str | None = None) -> Verification:
    """Check a saved bundle, a folder or a zip. The result is true if it passes, and prints what was found.

    None of the bundle's code runs, unless `run_script` asks for its repro script. `lang` defaults to the bundle's.
    """
    return examine(open_bundle(bundle, lang), run_script)


def open_bundle(bundle: str | os.PathLike[str], lang: str | None) -> SavedBundle:
    with errors_in(lang or FALLBACK):
        archive = Archive(bundle)
    with suppress(InputError):  # a layer will report it
        lang = lang or read_spec(archive).lang
    return SavedBundle(archive, lang or FALLBACK)


def examine(saved: SavedBundle, run_script: bool = False) -> Verification:
    layers = [run_layer(saved, name) for name in CHECKS if name != "script" or run_script]
    failed = [layer for layer in layers if not layer.passed]
    theirs = saved.archive.manifest.provenance.versions.get("plsreport", "")
    if failed and release_numbers(theirs) > release_numbers(__version__):
        failed[-1].notes.append(printable(saved.words("note.newer", theirs=theirs, ours=__version__)))
    text = saved.words("outcome.text", layers=layers, most=MOST_SHOWN, passed=not failed)
    return Verification(layers, text)


def run_layer(saved: SavedBundle, name: str) -> Layer:
    """What cannot be read fails its layer, and the other layers still run."""
    layer = Layer(name)
    try:
        with errors_in(saved.lang), saved.archive.blamed():
            CHECKS[name](saved, layer)
    except InputError as error:
        place = error.arguments.get("name") if error.key in ("damaged_bundle", "missing_file") else None
        layer.findings.append(Finding(place or saved.archive.manifest.files.data, str(error)))
    # A bundle's own text must not be able to add lines, or terminal codes, to our verdict.
    layer.findings = [Finding(printable(each.place), printable(each.problem)) for each in layer.findings]
    layer.notes = list(map(printable, layer.notes))
    return layer
