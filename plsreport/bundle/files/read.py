"""Reading a saved bundle's parts. Nothing here guesses, and nothing of the bundle is run."""

import io
import json
import tomllib
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook

from plsreport.bundle.files.archive import Archive
from plsreport.bundle.files.manifest import CONFIG, ROW_LISTS, long_table_file
from plsreport.bundle.files.tables import frame_from_rows, read_long_table
from plsreport.calc.fitted import Design
from plsreport.errors import InputError
from plsreport.intake import read_archived
from plsreport.intake.dataset import Dataset, safe_name
from plsreport.limits import check_expansion
from plsreport.spec import OPTIONS, Spec
from plsreport.topics.catalogue import CATALOGUE
from plsreport.wording.words import FALLBACK, languages


def read_spec(archive: Archive) -> Spec:
    """The bundle's options. One that names a path, or a form of file, is not the bundle's to give."""
    with archive.blamed(CONFIG):
        given = tomllib.loads(archive.text(CONFIG))
        options = {name: value for name, value in given.items() if name in OPTIONS and OPTIONS[name].is_portable}
        if options.get("lang") not in languages():
            options["lang"] = FALLBACK  # it came from templates that are not here
        try:
            return Spec().with_options(options)
        except InputError as error:
            raise ValueError(str(error)) from error


def open_workbook(archive: Archive) -> CalamineWorkbook:
    name = archive.manifest.files.workbook
    with archive.blamed(name):
        content = io.BytesIO(archive.read(name))
        with zipfile.ZipFile(content) as zipped:
            check_expansion(zipped, name)
        content.seek(0)
        return CalamineWorkbook.from_filelike(content)


def read_workbook(archive: Archive, book: CalamineWorkbook) -> dict[str, pd.DataFrame]:
    """The sheets as the workbook shows them, where a long one is cut short."""
    with archive.blamed(archive.manifest.files.workbook):
        titles = [title for title in book.sheet_names if title in CATALOGUE.sheets]
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
        return {title: _typed(title, each.to_python(skip_empty_area=False)) for title, each in sheets.items()}


def long_table_files(archive: Archive) -> dict[str, str]:
    """The file that holds each sheet that was too long for the workbook."""
    return {sheet: name for sheet in CATALOGUE.sheets if (name := long_table_file(sheet)) in archive.manifest.contents}


def read_long_tables(archive: Archive) -> dict[str, pd.DataFrame]:
    tables = {}
    for sheet, name in long_table_files(archive).items():
        with archive.blamed(name), archive.open(name) as file:
            tables[sheet] = read_long_table(file, CATALOGUE.sheets[sheet].columns_of("text"))
    return tables


def read_inputs(archive: Archive, spec: Spec) -> tuple[Dataset, Design]:
    name = archive.manifest.files.data
    with archive.blamed(name):
        dataset = read_archived(lambda: archive.open(name), name, archive.manifest.text_columns, spec)
    with archive.blamed(ROW_LISTS):
        design = Design.from_row_lists(json.loads(archive.text(ROW_LISTS)))
    return replace(dataset, name=safe_name(PurePosixPath(name).stem)), design


def _typed(sheet: str, rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    frame = frame_from_rows(rows)
    # A workbook has one kind of number. Counts, and samples that are numbered, are whole numbers again once read.
    for name in frame.columns.intersection([*CATALOGUE.sheets[sheet].columns_of("count"), "sample"]):
        if frame[name].dtype.kind == "f" and (frame[name] % 1 == 0).all() and frame[name].abs().max() < 2**53:
            frame[name] = frame[name].astype(int)
    if sheet == "Parameters":
        values = [int(value) if isinstance(value, float) and value % 1 == 0 else value for value in frame["value"]]
        frame["value"] = pd.Series(values, dtype=object)
    return frame
