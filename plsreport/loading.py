"""`load`: a saved bundle as an Analysis again, with no refit."""

import os

from plsreport.analysis import Analysis
from plsreport.bundle.manifest import ORIGINALS
from plsreport.bundle.read import long_table_files
from plsreport.bundle.record import Record
from plsreport.errors import InputError, errors_in
from plsreport.sheets import Sheets
from plsreport.verification import open_case, run_layer
from plsreport.verification.case import Case
from plsreport.verification.files import faulty_files
from plsreport.words import Words


def load(bundle: str | os.PathLike[str], *, lang: str | None = None) -> Analysis:
    """Open a saved bundle, a folder or a zip, to read its sheets, predict from it, or save it in another form.

    None of the bundle's code or templates is run. `lang` defaults to the bundle's.
    """
    return analysis_of(open_case(bundle, lang))


def analysis_of(case: Case) -> Analysis:
    archive, provenance = case.archive, case.archive.manifest.provenance
    with errors_in(case.lang), archive.blamed(archive.manifest.files.workbook):
        spec = case.spec.with_options({"lang": case.lang})
        sheets = Sheets(case.migrated_sheets)
        _refuse_edited_sheets(case)
        is_kept = any(f"{ORIGINALS}/{name}" in archive for name in provenance.originals)
        opener = (lambda name: archive.open(f"{ORIGINALS}/{name}")) if is_kept else None
        record = Record(
            sheets.worded(Words(spec.lang), spec.chapter),
            spec,
            provenance,
            lambda: case.inputs,
            opener,
        )
        return Analysis(record, archive.blamed)


def _refuse_edited_sheets(case: Case) -> None:
    """Saving the workbook in Excel changes its hash and is harmless. Sorting a sheet would spoil every prediction."""
    archive = case.archive
    changed = any(faulty_files(archive, [archive.manifest.files.workbook, *long_table_files(archive).values()]))
    if changed and (findings := run_layer(case, "numbers").findings):
        raise InputError("edited_sheets", path=archive.name, place=findings[0].place)
