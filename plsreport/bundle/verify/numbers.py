"""The third layer: every numeric sheet equals a fresh computation from the archived inputs and options."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from plsreport.analysis.compute import compute
from plsreport.bundle.files.manifest import ROW_LISTS
from plsreport.bundle.files.read import long_table_files
from plsreport.bundle.files.tables import NAME_COLUMNS
from plsreport.bundle.verify.design import design_fault
from plsreport.bundle.verify.outcome import Finding, Layer
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.sheets.catalogue import SHEETS
from plsreport.sheets.collection import DERIVED
from plsreport.sheets.comparison import ALLOWED_DIFFERENCE, Difference, largest_difference
from plsreport.sheets.grid import cell_address
from plsreport.version import __version__
from plsreport.wording.progress import stage


def check_numbers(saved: SavedBundle, layer: Layer) -> None:
    archive, manifest = saved.archive, saved.archive.manifest
    stage("reading")
    dataset, design = saved.inputs
    if dataset.fingerprint() != manifest.data_sha256:
        layer.findings.append(saved.finding(manifest.files.data, "inputs_changed"))
    if fault := design_fault(dataset, design, saved.spec):
        layer.findings.append(saved.finding(ROW_LISTS, fault))
        return
    fresh, stored, worst = compute(dataset, design, saved.spec), saved.migrated_sheets, 0.0
    for name in (name for name in saved.workbook if name not in fresh and name not in DERIVED):
        layer.findings.append(saved.finding(f"{manifest.files.workbook}: {name}", "sheet_unexpected"))
    # A later release computes sheets that an earlier bundle never had.
    for name in (name for name in fresh if name in manifest.sheets or name in stored):
        layer.checked += 1
        file = long_table_files(archive).get(name, manifest.files.workbook)
        if name not in stored:
            layer.findings.append(saved.finding(f"{file}: {name}", "sheet_missing"))
            continue
        pairs = [(file, stored[name], fresh[name])]
        if name in saved.long_tables:
            shown = saved.workbook.get(name, pd.DataFrame())
            pairs.append((manifest.files.workbook, shown, fresh[name].head(max(len(shown), 1))))
        for file, archived, computed in pairs:
            if added := archived.columns.difference([*computed.columns, *(SHEETS[name].worded or ())]).tolist():
                layer.findings.append(saved.finding(f"{file}: {name}", "column_unexpected", column=added[0]))
            rows = _computed_rows(name, archived)
            due = _as_far_as(name, rows, _computed_rows(name, computed))
            difference = largest_difference(name, rows, due, fresh["Scaling"])
            worst = max(worst, difference.size)
            layer.findings += _findings(saved, f"{file}: {name}", rows, difference)
    if others := [name for name in saved.book.sheet_names if name not in SHEETS]:
        layer.notes.append(saved.words("note.other_sheets", names=others))
    for name in (name for name in DERIVED if name in manifest.sheets and name not in stored):
        layer.findings.append(saved.finding(f"{manifest.files.workbook}: {name}", "sheet_missing"))
    if manifest.format_version == 1 and stored.get("Parameters") is not saved.sheets.get("Parameters"):
        layer.notes.append(saved.words("note.miscounted"))
    absent = [name for name in _absent(fresh, stored) if name not in manifest.sheets]
    if absent and manifest.provenance.versions.get("plsreport") == __version__:
        layer.findings += [saved.finding(f"{manifest.files.workbook}: {name}", "removed") for name in absent]
    elif absent:
        layer.notes.append(saved.words("note.absent", names=absent))
    if layer.passed:
        layer.notes.append(saved.words("note.tolerance", worst=f"{worst:.0e}", allowed=f"{ALLOWED_DIFFERENCE:.0e}"))


def _absent(fresh: Mapping[str, pd.DataFrame], stored: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    """The sheets, columns and parameters that the bundle lacks, perhaps because its release did not compute them."""
    for name, sheet in fresh.items():
        if name not in stored:
            yield name
        else:
            yield from (f"{name}.{column}" for column in sheet if column not in stored[name])
    if "Parameters" in stored:
        kept = set(stored["Parameters"]["parameter"])
        yield from (f"Parameters.{name}" for name in fresh["Parameters"]["parameter"] if name not in kept)


def _computed_rows(name: str, sheet: pd.DataFrame) -> pd.DataFrame:
    """Without the rows about reading the original file, which is not archived."""
    return sheet[sheet["stage"] != "reading"] if name == "Preprocess_Info" else sheet


def _as_far_as(name: str, archived: pd.DataFrame, fresh: pd.DataFrame) -> pd.DataFrame:
    """Without the columns and parameters that releases later than the bundle's have added."""
    if name == "Parameters":
        fresh = fresh[fresh["parameter"].isin(archived["parameter"])]
    return fresh[fresh.columns.intersection(archived.columns)]


def _findings(saved: SavedBundle, place: str, archived: pd.DataFrame, difference: Difference) -> Iterator[Finding]:
    if difference.size <= ALLOWED_DIFFERENCE:
        return
    if difference.row is None:
        yield saved.finding(place, "rows_differ", **vars(difference))
        return
    row = archived.iloc[difference.row]
    cell = cell_address(archived.index[difference.row], list(archived.columns).index(difference.column))
    labels = [str(row[name]) for name in row.index if name in (*NAME_COLUMNS, "parameter") and pd.notna(row[name])]
    values = {"archived": _shown(difference.archived), "fresh": _shown(difference.fresh)}
    yield saved.finding(f"{place}!{cell}", "cell_differs", column=difference.column, labels=labels, **values)


def _shown(value: Any) -> str:
    return "–" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float | np.floating) else str(value)
