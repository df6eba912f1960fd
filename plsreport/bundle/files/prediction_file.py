"""One table as a file of its own: CSV or xlsx, as its name says."""

from pathlib import Path

import pandas as pd

from plsreport.bundle.files.csv_files import write_for_spreadsheets
from plsreport.bundle.files.destination import check_file, new_file
from plsreport.bundle.record import now
from plsreport.errors import InputError
from plsreport.topics.catalogue import CATALOGUE

SUFFIXES = (".csv", ".xlsx")
EXCEL_ROWS = 1_048_576


def check_table_file(out: Path, overwrite: bool) -> None:
    if out.suffix.lower() not in SUFFIXES:
        raise InputError("out_suffix", option="out", path=out, suffixes=SUFFIXES)
    check_file(out, overwrite)


def write_table_file(table: pd.DataFrame, title: str, out: Path, overwrite: bool) -> None:
    with new_file(out, overwrite) as staged:
        if out.suffix.lower() == ".csv":
            with staged.open("wb") as file:
                write_for_spreadsheets(table, file)
            return
        if len(table) >= EXCEL_ROWS:
            raise InputError("too_long_for_excel", option="out", rows=len(table))
        from plsreport.bundle.files.workbook import write_frames  # openpyxl is slow to import

        write_frames({title: table}, {}, staged, now(), CATALOGUE.sheets)
