"""The script's dealings with the bundle: reading its inputs and workbook, and comparing with that."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from plsreport.bundle.files.tables import frame_from_rows
from plsreport.sheets.comparison import ALLOWED_DIFFERENCE, largest_difference
from plsreport.sheets.declarations import Frames


def read_inputs(path: Path, text_columns: list[str]) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """The columns of numbers, and those of text."""
    table = pd.read_csv(path, dtype=dict.fromkeys(text_columns, object), keep_default_na=False, na_values=[""])
    return table.drop(columns=text_columns), {name: table[name].fillna("").to_numpy(object) for name in text_columns}


def read_workbook(path: Path) -> Frames:
    with closing(openpyxl.load_workbook(path, read_only=True)) as workbook:
        return {sheet.title: frame_from_rows(sheet.values) for sheet in workbook}


def agrees(archived: Frames, fresh: Frames, units: Mapping[str, Mapping[str, str]]) -> bool:
    """Print each fresh sheet's largest difference from the archived one, and say whether all are small enough."""
    print(f"{'Sheet':<22}Largest relative difference (allowed: {ALLOWED_DIFFERENCE:g})")
    results = []
    for name, sheet in fresh.items():
        found = largest_difference(archived.get(name, pd.DataFrame()), sheet, units.get(name, {}), fresh["Scaling"])
        results.append(found.size <= ALLOWED_DIFFERENCE)
        print(f"{name:<22}{found.size:<10.1e}{'ok' if results[-1] else 'DIFFERS in ' + (found.column or 'length')}")
    print("Left to `plsreport verify`:", ", ".join(name for name in archived if name not in fresh))
    print("Reproduced." if all(results) else "NOT reproduced.")
    return all(results)
