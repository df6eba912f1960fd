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
from plsreport.version import release_numbers
from plsreport.wording.progress import stage

# What was added up to this release is not declared, so an earlier bundle may lack any sheet, column or parameter.
_DECLARED_AFTER = [0, 2, 1]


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
    if comparison.absent:
        layer.notes.append(saved.words("note.absent", names=comparison.absent))
    if layer.passed:
        sizes = {"worst": f"{comparison.worst:.0e}", "allowed": f"{ALLOWED_DIFFERENCE:.0e}"}
        layer.notes.append(saved.words("note.tolerance", **sizes))


class _Comparison:
    """Of a bundle's sheets with fresh ones. What differs goes to the layer's findings."""

    def __init__(self, saved: SavedBundle, layer: Layer, fresh: Sheets) -> None:
        self.saved, self.layer, self.fresh = saved, layer, fresh
        self.worst = 0.0
        self.absent: list[str] = []  # the sheets, columns and rows that the bundle's release did not compute
        self._release = release_numbers(saved.archive.manifest.provenance.versions.get("plsreport", ""))

    def of_workbook(self) -> None:
        saved, fresh, stored = self.saved, self.fresh, self.saved.migrated_sheets
        workbook = saved.archive.manifest.files.workbook
        for name, kind in fresh.catalogue.sheets.items():
            place = f"{long_table_files(saved.archive).get(name, workbook)}: {name}"
            if name not in stored and name in saved.archive.manifest.sheets:
                self._found(place, "sheet_missing")
            elif name not in stored:
                if name in fresh:
                    self._lacks(kind, name, name)
            elif name in fresh:
                self.layer.checked += 1
                self._of_sheet(place, kind, stored[name], fresh[name])
                if name in saved.long_tables:
                    shown = saved.workbook.get(name, pd.DataFrame())
                    self._of_sheet(f"{workbook}: {name}", kind, shown, fresh[name], is_cut_short=len(shown) > 0)
            elif name not in DERIVED:
                self._found(place, "sheet_unexpected")

    def _of_sheet(
        self, place: str, kind: SheetKind, archived: pd.DataFrame, fresh: pd.DataFrame, is_cut_short: bool = False
    ) -> None:
        keys = kind.keys.split()
        if lacking := [key for key in keys if key not in archived]:
            return self._found(f"{place}.{lacking[0]}", "removed")
        if added := archived.columns.difference([*fresh.columns, *(kind.worded or ())]).tolist():
            self._found(place, "column_unexpected", column=added[0])
        for column in fresh.columns.difference(archived.columns, sort=False):
            self._lacks(kind, f"{kind.name}.{column}", column)
        if kind.not_recomputed:
            column, value = kind.not_recomputed
            archived, fresh = (sheet[sheet[column] != value] for sheet in (archived, fresh))
        archived, fresh = self._paired(place, kind, archived, fresh.head(len(archived)) if is_cut_short else fresh)
        difference = max(self._differences(kind, archived, fresh), key=lambda each: each.size)
        self.worst = max(self.worst, difference.size)
        if difference.size > ALLOWED_DIFFERENCE and difference.row is not None:
            cell = cell_address(difference.row, list(archived.columns).index(difference.column))
            values = {"archived": _shown(difference.archived), "fresh": _shown(difference.fresh)}
            labels = [key] if (key := _key_of(archived.loc[difference.row], keys)) else []
            self._found(f"{place}!{cell}", "cell_differs", column=difference.column, labels=labels, **values)
        return None

    def _paired(
        self, place: str, kind: SheetKind, archived: pd.DataFrame, fresh: pd.DataFrame
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows that both have, in the same order."""
        keys = kind.keys.split()
        partners = partner_rows(archived, fresh, keys)
        has_partner = partners >= 0
        if not has_partner.all() and len(archived) == len(fresh):  # a key was edited, which is named like any cell
            return archived, fresh
        if not has_partner.all():
            row = archived.index[has_partner.argmin()]
            self._found(f"{place}!{cell_address(row, 0)}", "row_unexpected", key=_key_of(archived.loc[row], keys))
        archived, partners = archived[has_partner], partners[has_partner]
        if (is_moved := partners != np.sort(partners)).any():  # `predict` and the figures rely on the order
            self._found(f"{place}!{cell_address(archived.index[is_moved.argmax()], 0)}", "rows_reordered")
        for position in np.delete(np.arange(len(fresh)), partners):
            row = fresh.iloc[position]
            if not self._is_later(kind, row[keys].tolist(), may_be_undeclared=kind.name == "Parameters"):
                self._found(place, "row_missing", key=_key_of(row, keys))
                break
            self.absent.append(f"{kind.name}.{_key_of(row, keys)}")
        return archived, fresh.iloc[partners]

    def _lacks(self, kind: SheetKind, shown_as: str, name: str) -> None:
        if self._is_later(kind, [name], may_be_undeclared=True):
            self.absent.append(shown_as)
        else:
            self._found(f"{self.saved.archive.manifest.files.workbook}: {shown_as}", "removed")

    def _is_later(self, kind: SheetKind, names: list[str], may_be_undeclared: bool) -> bool:
        """Whether a release after the bundle's added the thing that has one of these names."""
        releases = [release_numbers(kind.added[name]) for name in names if name in kind.added]
        return self._release < max(releases, default=_DECLARED_AFTER if may_be_undeclared else [])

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
