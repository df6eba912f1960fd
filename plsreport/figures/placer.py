"""Name points so that no name covers another or leaves the panel."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D

from plsreport.figures.layout import panel_inches
from plsreport.figures.lettering import short_name, text_width
from plsreport.figures.style import GREY, SMALL_SIZE

# All in inches.
NAME_WIDTH, NAME_HEIGHT = 1.3, 0.14
NAME_GAPS = (0.04, 0.14, 0.26, 0.4, 0.6)  # from a point to its name; all but the first get a line
NAME_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 210, 330, 60, 120, 240, 300])


def outermost(points: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` rows, farthest from the origin first. Neighbours of a chosen point are passed over."""
    scaled = unit_range(points)
    waiting = np.argsort(-np.hypot(*scaled.T), kind="stable")
    if len(points) <= count:
        return waiting
    chosen: list[int] = []
    while len(waiting) and len(chosen) < count:
        chosen.append(waiting[0])
        waiting = waiting[np.hypot(*(scaled[waiting] - scaled[waiting[0]]).T) > 0.2]
    return np.array(chosen)


def unit_range(values: np.ndarray) -> np.ndarray:
    """Each column over its largest absolute value."""
    largest = np.abs(values).max(axis=0)
    return values / np.where(largest > 0, largest, 1)


def points_along(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Points that stand for straight lines when looking for free room: (20, lines, 2)."""
    return starts + np.linspace(0, 1, 20)[:, None, None] * (ends - starts)


def inside_boxes(points: np.ndarray, centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """(boxes, points): whether each point lies within `halves` of each centre."""
    across, up = (np.abs(points[:, k] - centres[:, k, None]) < halves[..., k] for k in (0, 1))
    return across & up


def name_points(panel: Axes, points: np.ndarray, names: Sequence[object], obstacles: np.ndarray) -> None:
    """Each name in turn takes the nearest free place that hides the fewest `obstacles`; with none, it is left out.

    Call this after `arrange`, which gives the panel its size.
    """
    size = panel_inches(panel)
    to_inches = panel.transScale + panel.transLimits + Affine2D().scale(*size)
    to_data = to_inches.inverted()
    anchors, clutter = to_inches.transform(points), to_inches.transform(obstacles)
    gaps = np.repeat(NAME_GAPS, len(NAME_ANGLES))
    directions = np.tile(np.column_stack([np.cos(NAME_ANGLES), np.sin(NAME_ANGLES)]), (len(NAME_GAPS), 1))
    # What a name must not touch: the named points, then also the names and lines already placed.
    taken, taken_halves = anchors, np.full(anchors.shape, 0.03)
    for anchor, name in zip(anchors, names, strict=True):
        text = short_name(name, NAME_WIDTH)
        half = np.array([text_width(text) + 0.04, NAME_HEIGHT]) / 2
        touches = anchor + gaps[:, None] * directions
        centres = touches + np.clip(2 * directions, -1, 1) * half
        free = ((centres >= half) & (centres <= size - half)).all(axis=1)
        free &= ~inside_boxes(taken, centres, half + taken_halves).any(axis=1)
        if not free.any():
            continue
        leaders = points_along(anchor, touches)
        crossings = inside_boxes(taken, leaders[3:].reshape(-1, 2), taken_halves).any(axis=1).reshape(-1, len(gaps))
        nearby = clutter[(np.abs(clutter - anchor) < 2 * half + gaps[-1]).all(axis=1)]
        hidden = inside_boxes(nearby, centres, half + 0.02)
        cost = gaps + 0.15 * np.sqrt(hidden.sum(axis=1)) + crossings.any(axis=0) * (gaps > gaps[0])
        best = np.argmin(np.where(free, cost, np.inf))
        x, y = to_data.transform(centres[best])
        backing = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.3}
        panel.text(x, y, text, size=SMALL_SIZE, ha="center", va="center", bbox=backing, zorder=5)
        if gaps[best] > gaps[0]:
            ends = to_data.transform(leaders[[0, -1], best])
            panel.plot(*ends.T, color=GREY, linewidth=0.5, scalex=False, scaley=False)
        taken = np.vstack([taken, centres[best], leaders[:, best]])
        taken_halves = np.vstack([taken_halves, half, np.full((len(leaders), 2), 0.01)])
