"""Writing a bundle."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import tomli_w

from plsreport.bundle.drawing_process import drawing
from plsreport.bundle.files.checksums import hashes_under, sha256_of, write_checksums
from plsreport.bundle.files.csv_files import write_columns
from plsreport.bundle.files.destination import check_folder, publish, publish_under_free_name, staging
from plsreport.bundle.files.manifest import CONFIG, MANIFEST, ORIGINALS, ROW_LISTS, FileNames, Manifest, about_bundle
from plsreport.bundle.record import Record, now
from plsreport.bundle.repro.assembly import write_script
from plsreport.errors import InputError
from plsreport.figures import Order
from plsreport.report.formats.converters import require_converters
from plsreport.wording.progress import stage
from plsreport.wording.words import FALLBACK, Words


def write_bundle(record: Record, home: Path = Path()) -> Path:
    """Write the bundle where `record.spec` says, or else in `home`, whole or not at all, and return its folder."""
    spec, time = record.spec, now()
    words = Words(spec.lang, spec.templates)
    require_converters(spec)
    stamp = time.strftime("%Y%m%d_%H%M%S")
    names = FileNames(
        f"{_workbook_name(words)}_{stamp}.xlsx",
        f"repro_pls_{stamp}.py",
        f"repro_inputs/{record.inputs()[0].name}.csv",
    )
    out = spec.out or home / f"pls_{stamp}"
    if spec.out:
        check_folder(out, spec.overwrite)
    with staging(out.resolve()) as folder:
        _write_files(record, words, names, time, folder)
        if spec.out is None:
            return publish_under_free_name(folder, out)
        publish(folder, out.resolve(), spec.overwrite)
    return out


def _workbook_name(words: Words) -> str:
    """In English, under a locale that cannot spell it in a file name."""
    try:
        return os.fsdecode(os.fsencode(Path(words("workbook_name")).name))
    except UnicodeEncodeError:
        return Words(FALLBACK)("workbook_name")


def _write_files(record: Record, words: Words, names: FileNames, time: datetime, folder: Path) -> None:
    advance = stage("writing")
    spec = record.spec
    sheets = record.sheets.worded(words, record.spec.chapter)
    dataset, _ = record.inputs()
    with (
        drawing(Order.of(sheets, words, folder, spec), lambda done: advance(0.3 + 0.6 * done)) as finish_drawing,
        ThreadPoolExecutor(1) as background,  # pyarrow writes the inputs without holding the interpreter
    ):
        inputs = background.submit(_write_inputs, record, names, folder)
        # Slow to import, so the drawing is set going first.
        from plsreport.bundle.files.workbook import write_workbook
        from plsreport.report.document import compose
        from plsreport.report.writing import write_reports

        write_workbook(sheets, words, folder / names.workbook, time)
        write_script(record, words, names, folder)
        document = compose(sheets, spec, about_bundle(names, record.provenance))
        write_reports(document, spec, words, folder, time, finish_drawing)
        fingerprint = inputs.result()
    advance(1.0)  # the last chance to cancel
    contents, texts = hashes_under(folder), list(dataset.texts)
    manifest = Manifest(time, record.provenance, fingerprint, texts, names, list(sheets), contents)
    _write_text(folder / MANIFEST, manifest.text())
    write_checksums(folder, contents | {MANIFEST: sha256_of(folder / MANIFEST)})


def _write_inputs(record: Record, names: FileNames, folder: Path) -> str:
    dataset, design = record.inputs()
    (folder / names.data).parent.mkdir(exist_ok=True)
    with (folder / names.data).open("wb") as file:
        columns = dataset.columns()
        first = dataset.roles.id or dataset.roles.responses[0]
        # `run --config` would take a first column such as "Plot ID" for the id, though it only held the groups.
        write_columns({first: columns[first]} | columns, file)
    lists = (f'"{name}": {json.dumps(rows)}' for name, rows in design.row_lists().items())
    _write_text(folder / ROW_LISTS, "{\n" + ",\n".join(lists) + "\n}\n")
    _write_text(folder / CONFIG, tomli_w.dumps({"data": names.data, **record.spec.portable()}))
    if record.spec.keep_original:
        _write_originals(record, folder / ORIGINALS)
    return dataset.fingerprint()


def _write_originals(record: Record, folder: Path) -> None:
    if record.open_original is None:
        raise InputError("no_original", option="keep_original")
    folder.mkdir()
    for name, sha256 in record.provenance.originals.items():
        copy = folder / Path(name).name
        try:
            opened = record.open_original(name)
        except OSError as error:
            raise InputError("unreadable", path=name, reason=error.strerror) from error
        with opened as original, copy.open("wb") as file:
            shutil.copyfileobj(original, file)
        if sha256_of(copy) != sha256:
            raise InputError("original_changed", option="keep_original", path=name)


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
