"""Whether columns are a spectrum, by their headers or by their values. No other module decides that."""

import re
from collections.abc import Callable
from itertools import groupby

import numpy as np

from plsreport.intake.tables.ids import starts_with_ids
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Table

LONG = 50  # so many adjacent wavelengths are taken alone, without the columns beside them
SHORT = 15  # fewer are never a spectrum unless an option says so
_SMOOTH_ABOVE = 0.95  # the median correlation of neighbouring columns
_AXIS_HEADER = re.compile(r"(-?\d+(?:[.,]\d+)*(?:e[+-]?\d+)?)[ _]?(nm|μm|um|ppm|cm\^?[-−]1|1/cm)?")
_SERIAL_HEADER = re.compile(r"(\D+)\d+")


def axis_place(name: str) -> tuple[str, float] | None:
    """The unit, or "", and the number of a header such as 1100 nm."""
    found = _AXIS_HEADER.fullmatch(fold(name))
    if found is None:
        return None
    # A comma groups thousands in 1,100 and in 1,100.5. Elsewhere it is the decimal mark.
    is_grouped = re.fullmatch(r"[1-9]\d?,\d{3}(\.\d+)?", found[1])
    number = found[1].replace(",", "" if is_grouped else ".")
    unit = "cm-1" if "cm" in (found[2] or "") else (found[2] or "").replace("μ", "u")
    return (unit, float(number)) if number.count(".") < 2 else None


def spectral_runs(names: list[str], columns: list[int], fewest: int = LONG) -> list[list[int]]:
    """The runs among `columns` whose headers are wavelengths or the like."""

    def is_axis(run: list[int]) -> bool:
        headers = [names[j] for j in run[:100]]
        bare_numbers = [place[1] if place and not place[0] else np.nan for place in map(axis_place, headers)]
        return not _counts_columns(headers) and not _are_years(np.array(bare_numbers))

    return list(filter(is_axis, _runs(names, columns, _unit, fewest)))


def numbered_runs(names: list[str], columns: list[int]) -> list[list[int]]:
    """The long runs among `columns` with headers such as x_001 or Q1, which may be a spectrum or a survey."""
    return _runs(names, columns, _serial_prefix, LONG)


def beside_short_spectrum(names: list[str]) -> list[str] | None:
    """The other names, where some are a spectrum that is too short to be taken alone."""
    axis = [name for name in names if _unit(name) is not None] if len(names) < 2 * LONG else []
    is_short_spectrum = SHORT <= len(axis) < LONG and not _counts_columns(axis)
    return [name for name in names if name not in axis] if is_short_spectrum else None


def is_spectrum(unit: str, positions: np.ndarray, stretches: int, x: np.ndarray) -> bool:
    """For predictors `x` whose headers all have a place on one axis. Without a unit, smooth values must show it."""
    p = len(positions)
    if stretches > p / 5:
        return False
    if unit not in ("number", "channel"):
        return True
    if _are_years(positions):
        return False
    if unit == "number" and p >= LONG and positions.min() > 2:
        return True
    rows = x[:: len(x) // 200 + 1]
    rows = rows[~np.isnan(rows).any(axis=1)]
    if p < 2 * SHORT or len(rows) < 5:
        return False
    rows = rows - rows.mean(axis=0)
    rows /= np.linalg.norm(rows, axis=0) + 1e-300
    return bool(np.median(np.einsum("ij,ij->j", rows[:, 1:], rows[:, :-1])) > _SMOOTH_ABOVE)


def looks_transposed(table: Table) -> bool:
    """Whether wavelengths run down the first column, beside curves as smooth as spectra and nothing else."""
    numbers = table.cells.numbers[:2000, :50]
    if len(table) < LONG or numbers.shape[1] < 4 or set(table.kinds) != {"number"} or starts_with_ids(table):
        return False
    axis, curves = numbers[:, 0], numbers[:, 1:]
    if not np.isfinite(numbers).all() or not ((np.diff(axis) > 0).all() or (np.diff(axis) < 0).all()):
        return False
    # Samples share a scale, which a year's GDP and its interest rate do not.
    is_alike = np.median(curves.std(axis=1)) < np.median(curves.std(axis=0))
    return bool(is_alike and (np.diff(curves, axis=0).var(axis=0) < 0.2 * curves.var(axis=0)).all())


def _counts_columns(headers: list[str]) -> bool:
    return {"1", "2"} <= set(map(fold, headers[:3]))


def _are_years(positions: np.ndarray) -> bool:
    is_modern = len(positions) < 100 and positions.min() >= 1900 and positions.max() <= 2100
    return bool(is_modern and np.median(np.abs(np.diff(positions))) == 1)


def _runs(names: list[str], columns: list[int], family: Callable[[str], str | None], fewest: int) -> list[list[int]]:
    runs = (list(run) for key, run in groupby(columns, lambda j: family(names[j])) if key is not None)
    return [run for run in runs if len(run) >= fewest]


def _unit(name: str) -> str | None:
    found = _AXIS_HEADER.fullmatch(fold(name))
    return None if found is None else found[2] or ""


def _serial_prefix(name: str) -> str | None:
    found = _SERIAL_HEADER.fullmatch(fold(name))
    return found[1] if found else "" if name.isdigit() else None
