"""Writing the sheets that the script has computed."""

from pathlib import Path

import openpyxl
import pandas as pd

from plsreport.bundle.files.tables import RUNS_AS_FORMULA

EXCEL_CELLS_AT_MOST = 50_000  # a larger sheet is written as CSV, which is far faster


def write_sheets(sheets: dict[str, pd.DataFrame], folder: Path) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    for name, frame in sheets.items():
        if frame.size > EXCEL_CELLS_AT_MOST:
            # The apostrophe keeps a spreadsheet from running a label such as =1+1.
            frame.replace(f"^{RUNS_AS_FORMULA.pattern}", "'", regex=True).to_csv(folder / f"{name}.csv", index=False)
            continue
        sheet = workbook.create_sheet(name)
        for row in [frame.columns, *frame.itertuples(index=False)]:
            cells = [openpyxl.cell.WriteOnlyCell(sheet, None if pd.isna(value) else value) for value in row]
            for cell in cells:
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type  # text stays text
            sheet.append(cells)
    workbook.save(folder / "repro_results.xlsx")
