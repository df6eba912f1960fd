"""Writing the workbook."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.writer.excel import ExcelWriter

from plsreport.bundle.files.csv_files import write_for_spreadsheets
from plsreport.bundle.files.manifest import long_table_file
from plsreport.bundle.files.sheet_rows import NumberStyles, rows_xml, verbatim
from plsreport.report.formats.zips import SteadyZip
from plsreport.sheets.collection import DERIVED, Sheets
from plsreport.sheets.declarations import SheetKind
from plsreport.sheets.formula_check import DIFFERS, LIVE_COLUMNS, OK
from plsreport.sheets.grid import cell_address, column_letters, rows_held
from plsreport.wording.plain_text import display_width
from plsreport.wording.words import Words

# That of the other cells. A font without a name is drawn in a different face.
_TYPEFACE: dict[str, Any] = {"name": "Calibri", "size": 11}
_CHECK = "Formula_Check"
_CHECK_NUMBERS = ("stored", "recomputed", "difference")
# A note runs on over the empty cells to its right, which keeps the line beside the header in view.
_CHECK_WIDTHS = {"stored": 19, "recomputed": 19, "result": 14, "note": 12}
_ALIGNMENTS = {True: Alignment(horizontal="right"), False: Alignment(horizontal="left")}  # for numbers, and for text


def write_workbook(sheets: Sheets, words: Words, path: Path, time: datetime) -> None:
    """A sheet that is too long goes whole to `tables/`, beside the workbook, and keeps only its first rows."""
    frames, notes = dict(sheets), {_CHECK: words("formula_check.recalculate")}
    for name, frame in sheets.items():
        if rows_held(frame) < len(frame):
            file = long_table_file(name)
            (path.parent / file).parent.mkdir(exist_ok=True)
            with (path.parent / file).open("wb") as output:
                write_for_spreadsheets(frame, output)
            frames[name] = frame.head(rows_held(frame))
            notes[name] = words("workbook.cut_short", shown=len(frames[name]), total=len(frame), file=file)
    write_frames(frames, notes, path, time, sheets.catalogue.sheets)


def write_frames(
    frames: Mapping[str, pd.DataFrame],
    notes: Mapping[str, str],
    path: Path,
    time: datetime,
    kinds: Mapping[str, SheetKind],
) -> None:
    """A worksheet for each frame. Its note, if it has one, stands beside the header."""
    workbook = Workbook(write_only=True)
    skeleton = io.BytesIO()
    bodies = {}
    extents = {}
    for number, (name, frame) in enumerate(frames.items(), start=1):
        with closing(workbook.create_sheet(name)) as sheet:
            part = f"xl/worksheets/sheet{number}.xml"
            last = frame.shape[1] + (1 if name in notes else -1)
            bodies[part] = _add_sheet(sheet, frame, kinds[name], notes.get(name))
            # Without its extent, readers go through a sheet twice.
            extents[part] = f'<dimension ref="A1:{cell_address(len(frame) - 1, last)}"/>'.encode()
    workbook.properties.creator = "plsreport"
    workbook.properties.created = workbook.properties.modified = time.astimezone(UTC).replace(tzinfo=None)
    ExcelWriter(workbook, SteadyZip(skeleton, time, level=0)).save()
    with zipfile.ZipFile(skeleton) as parts, SteadyZip(path, time, level=1) as archive:
        for name in parts.namelist():
            head, end, tail = parts.read(name).partition(b"</sheetData>")
            head = head.replace(b"<sheetViews>", extents.get(name, b"") + b"<sheetViews>")
            archive.writestr(name, b"".join([head, *bodies.get(name, ()), end, tail]))


def _add_sheet(sheet: Any, frame: pd.DataFrame, kind: SheetKind, note: str | None) -> Iterable[bytes]:
    """Returns the rows that are still to go in. Only the small sheets with links or formulas are written whole."""
    sheet.freeze_panes = "B2" if frame.shape[1] > 8 else "A2"
    for position, (name, cells) in enumerate(frame.head(200).items()):
        sheet.column_dimensions[column_letters(position)].width = _width(name, cells)
    if sheet.title == _CHECK:
        _style_checks(sheet, frame)
    sheet.append([*_header(sheet, frame), *([None, note] if note else [])])
    if sheet.title not in DERIVED:
        return rows_xml(frame, [_number_styles(sheet, kind, name, cells) for name, cells in frame.items()])
    for row in frame.to_dict("records"):
        sheet.append([None if pd.isna(value) else _derived_cell(sheet, name, value) for name, value in row.items()])
    return ()


def _header(sheet: Any, frame: pd.DataFrame) -> Iterator[Any]:
    font = Font(**_TYPEFACE, bold=True)
    fill = PatternFill("solid", fgColor="E8EDF3")
    rule = Border(bottom=Side("thin"))
    for name, cells in frame.items():
        cell = _text_cell(sheet, name)
        cell.font, cell.fill, cell.border = font, fill, rule
        cell.alignment = _ALIGNMENTS[cells.dtype.kind in "iuf" or (sheet.title == _CHECK and name in _CHECK_NUMBERS)]
        yield cell


def _style_checks(sheet: Any, frame: pd.DataFrame) -> None:
    names = list(frame.columns)
    for name, width in _CHECK_WIDTHS.items():
        sheet.column_dimensions[column_letters(names.index(name))].width = width
    results = ":".join(cell_address(row, names.index("result")) for row in (0, len(frame) - 1))
    for result, font in ((OK, Font(color="1B6B34")), (DIFFERS, Font(color="B3261E", bold=True))):
        sheet.conditional_formatting.add(results, CellIsRule(operator="equal", formula=[f'"{result}"'], font=font))


def _derived_cell(sheet: Any, name: str, value: Any) -> Any:
    """The only cells of the workbook that may be formulas are those of Formula_Check's live columns."""
    if sheet.title != _CHECK:
        return value if not isinstance(value, str) else (_link_cell if name == "sheet" else _text_cell)(sheet, value)
    is_live = name in LIVE_COLUMNS
    cell = _text_cell(sheet, value) if isinstance(value, str) and not is_live else WriteOnlyCell(sheet, value)
    cell.alignment = _ALIGNMENTS[name in _CHECK_NUMBERS]
    if name == "difference":
        cell.number_format = "0.0E+00"
    return cell


def _number_styles(sheet: Any, kind: SheetKind, name: str, cells: pd.Series) -> NumberStyles:
    usual, tiny = WriteOnlyCell(sheet), WriteOnlyCell(sheet)
    if cells.dtype.kind != "f" or kind.is_unrounded:
        usual.alignment = tiny.alignment = _ALIGNMENTS[cells.dtype.kind in "iuf"]
    else:
        is_share = kind.describe(name).unit == "share"
        usual.number_format, tiny.number_format = ("0.00%", "0.00%") if is_share else ("0.0000", "0.000E+00")
    return NumberStyles(usual.style_id, tiny.style_id)


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, verbatim(text))
    cell.data_type = "s"  # or openpyxl would store =1+1 as a formula and #N/A as an error
    return cell


def _link_cell(sheet: Any, target: str) -> Any:
    cell = _text_cell(sheet, target)
    cell.hyperlink = Hyperlink(ref="", location=f"'{target}'!A1")
    cell.font = Font(**_TYPEFACE, color="17497D", underline="single")
    return cell


def _width(name: str, cells: pd.Series) -> float:
    texts = [name, *(cell for cell in cells.tolist() if isinstance(cell, str))]
    longest = max(display_width(text[:100]) for text in set(texts))
    digits = len(f"{cells.abs().max():.4f}") + 1 if cells.dtype.kind == "f" else 0
    return min(max(longest * 1.1, digits, 10 if cells.dtype.kind == "f" else 7) + 3, 100)
