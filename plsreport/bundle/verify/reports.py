"""The second layer: every number in the reports equals the workbook cell that it came from."""

import json
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import pandas as pd

from plsreport.bundle.verify.outcome import Finding, Layer
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.report.claims import CLAIMS_FILE, numbers_in
from plsreport.sheets.grid import cell_position
from plsreport.wording.number_formats import format_number

CHECKED_REPORTS = ("report.md", "report.html")


def check_reports(saved: SavedBundle, layer: Layer) -> None:
    archive, sheets = saved.archive, saved.sheets
    asked = [f"report.{extension}" for extension in saved.spec.format]
    if by_hash := [name for name in asked if name not in CHECKED_REPORTS]:
        layer.notes.append(saved.words("note.by_hash", names=by_hash))
    for file in (name for name in CHECKED_REPORTS if name in archive or name in asked):
        with archive.blamed(file):
            printed = numbers_in(file, archive.text(file))
        with archive.blamed(CLAIMS_FILE):
            claims = json.loads(archive.text(CLAIMS_FILE)).get(file, [])
            layer.checked += sum("cell" in claim for claim in claims)
            layer.findings += _differences(saved, file, printed, claims, [_due(claim, sheets) for claim in claims])


def _due(claim: Mapping[str, Any], sheets: Mapping[str, pd.DataFrame]) -> str:
    """The text that belongs at a claim's place. For a result it comes from the cell, never from the claim."""
    if "cell" not in claim:
        return str(claim["fixed"])
    position, frame = cell_position(claim["cell"]), sheets.get(claim["sheet"])
    if position is None or frame is None:
        return ""
    row, column = position
    value: Any = frame.iat[row, column] if 0 <= row < len(frame) and column < frame.shape[1] else None
    return format_number(value, claim["format"]) if pd.api.types.is_number(value) and pd.notna(value) else ""


def _differences(
    saved: SavedBundle, file: str, printed: list[tuple[int, str]], claims: list[dict[str, Any]], due: list[str]
) -> Iterator[Finding]:
    """Align what is printed with what is due, so that one added number does not put all the rest out of step."""
    texts = [text for _, text in printed]
    if len(texts) == len(due):
        stretches = [(i, i + 1, i, i + 1) for i in range(len(due)) if texts[i] != due[i]]
    else:
        stretches = [code[1:] for code in SequenceMatcher(None, texts, due).get_opcodes() if code[0] != "equal"]
    for first, last, first_claim, last_claim in stretches:
        for found, index in zip_longest(printed[first:last], range(first_claim, last_claim)):
            claim = {} if index is None else claims[index]
            line, text = found or (int(claim["line"]), None)
            key = "number_added" if index is None else "number_removed" if found is None else "number_changed"
            source = f"{claim['sheet']}!{claim['cell']}" if "cell" in claim else None
            yield saved.finding(
                f"{file}:{line}", key, found=text, due=None if index is None else due[index], cell=source
            )
