"""Where each predictor of a spectrum stands on its axis, and where the axis has gaps."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from plsreport.errors import InputError
from plsreport.intake.columns.spectrum import SHORT, axis_place, is_spectrum
from plsreport.intake.dataset import Dataset
from plsreport.intake.tables.spelling import fold
from plsreport.spec import Spec

_NUMBERED = re.compile(r"(\D+?)[ _.]?(\d+(?:\.\d+)?)[ _]?(\D*)")


@dataclass(frozen=True)
class Axis:
    unit: str  # nm, um, cm-1 or ppm; number, where the headers give no unit; channel, where they are names
    positions: np.ndarray
    segments: np.ndarray  # numbered from 1, with a new number after each gap


def find_axis(dataset: Dataset, spec: Spec) -> Axis | None:
    """`preprocess` or `axis_unit` declares a spectrum. Else the headers or the columns must show it."""
    names = dataset.variables
    if len(names) < SHORT and not (spec.preprocess or spec.axis_unit):
        return None
    places = [_place(name) for name in names]
    families = [family for family, _ in places]
    usual, count = Counter(families).most_common(1)[0]
    if spec.preprocess and (dataset.categories or (usual is not None and len(names) / 2 < count < len(names))):
        others = [*dataset.categories] or [name for name, own in zip(names, families, strict=True) if own != usual]
        raise InputError("not_only_spectrum", "preprocess", names=others)
    positions = np.array([position for _, position in places])
    if usual is None or count < len(names) or len(set(positions)) < len(names):
        if spec.axis_unit:
            raise InputError("no_axis", "axis_unit")
        axis = Axis("channel", np.arange(1.0, len(names) + 1), np.ones(len(names), dtype=np.intp))
        return _long_enough(axis, names, spec) if spec.preprocess else None
    unit = (spec.axis_unit or "channel") if usual.startswith("#") else usual or spec.axis_unit or "number"
    axis = Axis(unit, positions, _segments(positions))
    if spec.preprocess or spec.axis_unit:
        return _long_enough(axis, names, spec)
    return axis if is_spectrum(unit, positions, axis.segments[-1], dataset.x) else None


def _place(name: str) -> tuple[str | None, float]:
    """What a header shares with the others of its axis, and its number."""
    if place := axis_place(name):
        return place
    found = _NUMBERED.fullmatch(fold(name))
    return (f"#{found[1]}#{found[3]}", float(found[2])) if found else (None, np.nan)


def _segments(positions: np.ndarray) -> np.ndarray:
    steps = np.diff(positions)
    if not len(steps):
        return np.ones(1, dtype=np.intp)
    ratios = steps / np.median(np.lib.stride_tricks.sliding_window_view(np.pad(steps, 5, "symmetric"), 11), axis=1)
    # One absent column doubles a step. So does rounding the headers, but then many steps are doubled.
    is_doubled = (ratios > 1.6) & (ratios <= 2.5)
    is_gap = (ratios < 0) | (ratios > 2.5) | (is_doubled & (is_doubled.sum() <= max(3, len(steps) / 100)))
    return np.r_[1, 1 + np.cumsum(is_gap)]


def _long_enough(axis: Axis, names: list[str], spec: Spec) -> Axis:
    """The axis, if each step has enough points: a filter in every stretch, and the others in all."""
    sizes = np.bincount(axis.segments)[1:]
    for step in spec.preprocess:
        needed = int(step.split(":")[1]) if ":" in step else 4 if step == "detrend" else 3
        short = axis.segments == (sizes.argmin() + 1) if step not in ("snv", "msc") else axis.segments > 0
        if short.sum() < needed:
            first, last = (names[j] for j in np.flatnonzero(short)[[0, -1]])
            found = {"first": first, "last": last, "count": int(short.sum())}
            raise InputError("short_stretch", "preprocess", step=step, needed=needed, **found)
    return axis
