"""The third layer: every numeric sheet equals a fresh computation from the archived inputs and options."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from plsreport.bundle.files.manifest import ROW_LISTS
from plsreport.bundle.files.read import long_table_files
from plsreport.bundle.verify.design import design_fault
from plsreport.bundle.verify.outcome import Layer
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.calc.conducting import conduct
from plsreport.sheets.collection import DERIVED, Sheets
from plsreport.sheets.comparison import ALLOWED_DIFFERENCE, Difference, largest_difference, partner_rows
from plsreport.sheets.declarations import SheetKind
from plsreport.sheets.grid import cell_address
from plsreport.topics.catalogue import sheets_of
from plsreport.version import __version__
from plsreport.wording.progress import stage


def check_numbers(saved: SavedBundle, layer: Layer) -> None:
    manifest = saved.archive.manifest
    stage("reading")
    dataset, design = saved.inputs
    if dataset.fingerprint() != manifest.data_sha256:
        layer.findings.append(saved.finding(manifest.files.data, "inputs_changed"))
    if fault := design_fault(dataset, design, saved.spec):
        layer.findings.append(saved.finding(ROW_LISTS, fault))
        return
    comparison = _Comparison(saved, layer, sheets_of(conduct(dataset, design, saved.spec)))
    comparison.of_workbook()
    if others := [name for name in saved.book.sheet_names if name not in saved.workbook]:
        layer.notes.append(saved.words("note.other_sheets", names=others))
    if manifest.format_version == 1 and saved.migrated_sheets.get("Parameters") is not saved.sheets.get("Parameters"):
        layer.notes.append(saved.words("note.miscounted"))
    if comparison.absent and manifest.provenance.versions.get("plsreport") == __version__:
        layer.findings += [saved.finding(f"{manifest.files.workbook}: {name}", "removed") for name in comparison.absent]
    elif comparison.absent:
        layer.notes.append(saved.words("note.absent", names=comparison.absent))
    if layer.passed:
        sizes = {"worst": f"{comparison.worst:.0e}", "allowed": f"{ALLOWED_DIFFERENCE:.0e}"}
        layer.notes.append(saved.words("note.tolerance", **sizes))


class _Comparison:
    """Of a bundle's sheets with fresh ones. What differs goes to the layer's findings."""

    def __init__(self, saved: SavedBundle, layer: Layer, fresh: Sheets) -> None:
        self.saved, self.layer, self.fresh = saved, layer, fresh
        self.worst = 0.0
        self.absent: list[str] = []  # the sheets, columns and rows that the bundle's release may not have computed

    def of_workbook(self) -> None:
        saved, fresh, stored = self.saved, self.fresh, self.saved.migrated_sheets
        workbook = saved.archive.manifest.files.workbook
        for name, kind in fresh.catalogue.sheets.items():
            place = f"{long_table_files(saved.archive).get(name, workbook)}: {name}"
            if name not in stored and name in saved.archive.manifest.sheets:
                self._found(place, "sheet_missing")
            elif name not in stored:
                self.absent += [name] if name in fresh else []
            elif name in fresh:
                self.layer.checked += 1
                self._of_sheet(place, kind, stored[name], fresh[name])
                if name in saved.long_tables:
                    shown = saved.workbook.get(name, pd.DataFrame())
                    self._of_sheet(f"{workbook}: {name}", kind, shown, fresh[name].head(max(len(shown), 1)))
            elif name not in DERIVED:
                self._found(place, "sheet_unexpected")

    def _of_sheet(self, place: str, kind: SheetKind, archived: pd.DataFrame, fresh: pd.DataFrame) -> None:
        keys = kind.keys.split()
        if lacking := [key for key in keys if key not in archived]:
            return self._found(f"{place}.{lacking[0]}", "removed")
        if added := archived.columns.difference([*fresh.columns, *(kind.worded or ())]).tolist():
            self._found(place, "column_unexpected", column=added[0])
        self.absent += [f"{kind.name}.{column}" for column in fresh if column not in archived]
        if kind.not_recomputed:
            column, value = kind.not_recomputed
            archived, fresh = (sheet[sheet[column] != value] for sheet in (archived, fresh))

        partners = partner_rows(archived, fresh, keys)
        if (partners < 0).any() and len(archived) == len(fresh):  # a key was edited, which is named like any cell
            partners = np.arange(len(fresh))
        unpaired = np.delete(np.arange(len(fresh)), partners[partners >= 0])
        if (partners < 0).any():
            row = archived.index[np.argmax(partners < 0)]
            self._found(f"{place}!{cell_address(row, 0)}", "row_unexpected", key=_key_of(archived.loc[row], keys))
        elif kind.grows:
            self.absent += [f"{kind.name}.{_key_of(fresh.iloc[row], keys)}" for row in unpaired]
        elif len(unpaired):
            self._found(place, "row_missing", key=_key_of(fresh.iloc[unpaired[0]], keys))
        elif (np.diff(partners) < 0).any():  # `predict` and the figures pair the sheets' rows by their order
            row = archived.index[np.argmax(partners != np.arange(len(partners)))]
            self._found(f"{place}!{cell_address(row, 0)}", "rows_reordered")

        archived, fresh = archived[partners >= 0], fresh.iloc[partners[partners >= 0]]
        difference = max(self._differences(kind, archived, fresh), key=lambda each: each.size)
        self.worst = max(self.worst, difference.size)
        if difference.size > ALLOWED_DIFFERENCE and difference.row is not None:
            cell = cell_address(difference.row, list(archived.columns).index(difference.column))
            values = {"archived": _shown(difference.archived), "fresh": _shown(difference.fresh)}
            labels = [key] if (key := _key_of(archived.loc[difference.row], keys)) else []
            self._found(f"{place}!{cell}", "cell_differs", column=difference.column, labels=labels, **values)
        return None

    def _differences(self, kind: SheetKind, archived: pd.DataFrame, fresh: pd.DataFrame) -> Iterator[Difference]:
        """The worst cell of the rows that have a unit of their own, for each such unit, and of all the others."""
        columns = fresh.columns.intersection(archived.columns)
        is_left = np.ones(len(fresh), dtype=bool)
        for names in [*(values.names.split() for values in kind.rows), None]:
            rows = fresh.iloc[:, 0].isin(names).to_numpy() if names else is_left
            is_left = is_left & ~rows
            units = {column: kind.describe(column, names and names[0]).unit for column in columns}
            yield largest_difference(archived[rows], fresh.loc[rows, columns], units, self.fresh["Scaling"])

    def _found(self, place: str, problem: str, /, **arguments: Any) -> None:
        self.layer.findings.append(self.saved.finding(place, problem, **arguments))


def _key_of(row: pd.Series, keys: list[str]) -> str:
    return ", ".join(_shown(row[key]) for key in keys if pd.notna(row[key]))


def _shown(value: Any) -> str:
    return "–" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float | np.floating) else str(value)
