"""A bundle under examination. Each part is read once, when a layer first needs it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook

from plsreport.bundle.files.archive import Archive
from plsreport.bundle.files.migrations import migrated
from plsreport.bundle.files.read import open_workbook, read_inputs, read_long_tables, read_spec, read_workbook
from plsreport.bundle.verify.outcome import Finding
from plsreport.calc.fitted import Design
from plsreport.intake.dataset import Dataset
from plsreport.sheets.collection import Sheets
from plsreport.spec import Spec
from plsreport.topics.catalogue import CATALOGUE
from plsreport.wording.words import Words


@dataclass
class SavedBundle:
    archive: Archive
    lang: str

    @cached_property
    def words(self) -> Words:
        return Words(self.lang, files=("verify.toml",))

    @cached_property
    def spec(self) -> Spec:
        return read_spec(self.archive)

    @cached_property
    def book(self) -> CalamineWorkbook:
        return open_workbook(self.archive)

    @cached_property
    def workbook(self) -> dict[str, pd.DataFrame]:
        return read_workbook(self.archive, self.book)

    @cached_property
    def long_tables(self) -> dict[str, pd.DataFrame]:
        return read_long_tables(self.archive)

    @property
    def sheets(self) -> dict[str, pd.DataFrame]:
        return self.workbook | self.long_tables

    @cached_property
    def migrated_sheets(self) -> Sheets:
        return Sheets(migrated(self.sheets, self.archive.manifest.format_version), CATALOGUE)

    @cached_property
    def inputs(self) -> tuple[Dataset, Design]:
        return read_inputs(self.archive, self.spec)

    def finding(self, place: str, key: str, /, **arguments: Any) -> Finding:
        return Finding(place, self.words(f"problem.{key}", **arguments))
