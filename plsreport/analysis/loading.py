"""`load`: a saved bundle as an Analysis again, with no refit."""

import os
from functools import cache, partial

from plsreport.analysis.result import Analysis
from plsreport.bundle.files.manifest import CONFIG, ORIGINALS, ROW_LISTS
from plsreport.bundle.files.read import long_table_files
from plsreport.bundle.record import Record
from plsreport.bundle.verify.layers import open_bundle, run_layer
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.calc.fitted import Design
from plsreport.errors import InputError, errors_in
from plsreport.intake.dataset import Dataset
from plsreport.wording.words import Words


def load(bundle: str | os.PathLike[str], *, lang: str | None = None) -> Analysis:
    """Open a saved bundle, a folder or a zip, to read its sheets, predict from it, or save it in another form.

    None of the bundle's code or templates is run. `lang` defaults to the bundle's.
    """
    return analysis_of(open_bundle(bundle, lang))


def analysis_of(saved: SavedBundle) -> Analysis:
    archive, provenance = saved.archive, saved.archive.manifest.provenance
    with errors_in(saved.lang), archive.blamed(archive.manifest.files.workbook):
        spec = saved.spec.with_options({"lang": saved.lang})
        sheets = saved.migrated_sheets
        _refuse_edits(saved, [archive.manifest.files.workbook, *long_table_files(archive).values()])
        is_kept = any(f"{ORIGINALS}/{name}" in archive for name in provenance.originals)
        opener = (lambda name: archive.open(f"{ORIGINALS}/{name}")) if is_kept else None
        record = Record(
            sheets.worded(Words(spec.lang), spec.chapter),
            spec,
            provenance,
            cache(partial(_checked_inputs, saved)),
            opener,
        )
        return Analysis(record, archive.blamed)


def _checked_inputs(saved: SavedBundle) -> tuple[Dataset, Design]:
    """They are read only when a copy is saved, by when a new analysis may have replaced them."""
    _refuse_edits(saved, [saved.archive.manifest.files.data, ROW_LISTS, CONFIG])
    return saved.inputs


def _refuse_edits(saved: SavedBundle, names: list[str]) -> None:
    """Saving the workbook in Excel changes its hash and is harmless. Sorting a sheet would spoil every prediction."""
    archive = saved.archive
    # SHA256SUMS will not do: people make it again after an edit.
    changed = [name for name in names if archive.sha256(name) != archive.manifest.contents.get(name)]
    if changed and (findings := run_layer(saved, "numbers").findings):
        place = next((each.place for each in findings if each.place.startswith(tuple(changed))), changed[0])
        raise InputError("edited_sheets", path=archive.name, place=place)
