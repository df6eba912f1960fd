"""Put panels on the page. Margins are worked out in inches, which is far faster than matplotlib's layout engines."""

from collections.abc import Sequence
from itertools import batched
from math import ceil
from string import ascii_lowercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from plsreport.figures.lettering import power_of_ten, short_name, text_width
from plsreport.figures.style import PAGE_HEIGHT, TEXT_SIZE

# All in inches.
EDGE = 0.05
TICK = 0.08  # from an axis to its numbers
TEXT_LINE = 0.2
SMALL_LINE = 0.155
LEGEND_SYMBOL = 0.5  # a legend entry without its text

KEY_LINES = 3  # a longer key takes more columns


def new_figure(count: int = 1) -> tuple[Figure, list[Axes]]:
    """Draw on the panels, then call `arrange`."""
    figure = Figure()
    return figure, [figure.add_axes((0, 0, 1, 1)) for _ in range(count)]


def arrange(
    figure: Figure,
    width: float,
    heights: Sequence[float] | None,
    *,
    columns: int = 1,
    headings: Sequence[str] = (),
    legend: Sequence[Line2D] = (),
    keys: Sequence[Sequence[Line2D]] = (),
) -> None:
    """Size the figure and place its panels row by row.

    `heights` has one entry for each row; None makes the panels square. Several panels get a letter and their
    entry of `headings`. `legend` goes above the figure, and each of `keys` above its own panel.
    """
    panels = figure.axes
    rows = list(batched(panels, columns, strict=False))
    cell = (width - EDGE) / columns
    left, panel_width = fit_across(rows, cell, heights)

    legend_columns = columns_that_fit(legend, width)
    top = EDGE + (ceil(len(legend) / legend_columns) * SMALL_LINE + EDGE if legend else 0)
    key_height = min(max(map(len, keys), default=0), KEY_LINES) * SMALL_LINE
    above = EDGE + key_height + (TEXT_LINE - EDGE if len(panels) > 1 else 0)
    below = [max(depth_of_ticks(panel) + TEXT_LINE * bool(panel.get_xlabel()) for panel in row) for row in rows]
    margins = top + len(rows) * (above + EDGE) + sum(below)
    heights = heights or [panel_width] * len(rows)
    shrink = min(1, (PAGE_HEIGHT - margins) / sum(heights))
    total = round(margins + shrink * sum(heights), 2)
    figure.set_size_inches(width, total)

    bottom = total - top
    for row, wanted, depth in zip(rows, heights, below, strict=True):
        height = wanted * shrink
        bottom -= above + height
        for column, panel in enumerate(row):
            panel.set_position(((column * cell + left) / width, bottom / total, panel_width / width, height / total))
            place_axis_titles(panel, panels[column::columns])
            index = panels.index(panel)
            # Headings and keys of several panels start above the y axis's numbers, to have the whole cell.
            indent = (EDGE - left) / panel_width if len(panels) > 1 else 0
            if len(panels) > 1:
                name = short_name(headings[index], cell - 0.4, TEXT_SIZE) if headings else ""
                heading = f"({ascii_lowercase[index]}) {name}".strip()
                panel.text(indent, 1 + (key_height + TICK) / height, heading, transform=panel.transAxes)
            if keys:
                key = keys[index]
                corner = (indent, 1 + EDGE / height)
                ncols = ceil(len(key) / KEY_LINES)
                panel.legend(handles=key, loc="lower left", bbox_to_anchor=corner, ncols=ncols, handlelength=0.9)
        bottom -= depth + EDGE
    if legend:
        figure.legend(handles=legend, loc="upper center", bbox_to_anchor=(0.5, 1 - EDGE / total), ncols=legend_columns)


def fit_across(rows: list[tuple[Axes, ...]], cell: float, heights: Sequence[float] | None) -> tuple[float, float]:
    """Choose the ticks. Returns the left margin that they need in each cell, and the width left for its panel."""
    panels = [panel for row in rows for panel in row]
    for row, height in zip(rows, heights or [cell - 0.8] * len(rows), strict=True):
        for panel in row:
            fit_ticks(panel.yaxis, height)
    left = EDGE + max(widest_tick(panel.yaxis) + TICK + TEXT_LINE * bool(panel.get_ylabel()) for panel in panels)
    for panel in panels:
        fit_ticks(panel.xaxis, cell - left - 0.25)
    # The last number of an x axis may hang over its end by half its width.
    overhangs = [widest_tick(panel.xaxis) / 2 for panel in panels if not has_upright_names(panel)]
    return left, cell - left - max([EDGE, *overhangs])


def place_axis_titles(panel: Axes, column: list[Axes]) -> None:
    width, height = panel_inches(panel)
    numbers = max((widest_tick(other.yaxis) for other in column if other.get_ylabel()), default=0)
    panel.yaxis.set_label_coords(-(numbers + TICK + EDGE) / width, 0.5)
    panel.xaxis.set_label_coords(0.5, -(depth_of_ticks(panel) + EDGE) / height)


def panel_inches(panel: Axes) -> np.ndarray:
    return np.array(panel.bbox.size) / panel.figure.dpi


def columns_that_fit(legend: Sequence[Line2D], width: float) -> int:
    entries = [text_width(str(line.get_label())) + LEGEND_SYMBOL for line in legend]
    if sum(entries) <= width:
        return max(len(entries), 1)
    rows = ceil(len(entries) / max(1, int(width / max(entries))))
    return ceil(len(entries) / rows)


def fit_ticks(axis: Axis, inches: float) -> None:
    """As many round numbers as have room. An axis of names is left alone."""
    locator = axis.get_major_locator()
    if not isinstance(locator, MaxNLocator):
        return
    low, high = sorted(axis.get_view_interval())
    largest = max(-low, high)
    # Powers of ten are no shorter for large values that differ only in their last digits.
    if largest < 1e-3 or (largest > 2e6 and high - low > largest / 100):
        axis.set_major_formatter(lambda value, _: power_of_ten(value) if abs(value) > 1e-9 * largest else "0")
    for bins in range(min(9, 3 + int(inches / 0.5)), 1, -1):
        locator.set_params(nbins=bins, steps=[1, 2, 5, 10])
        ticks = [tick for tick in locator() if low <= tick <= high]
        needed = widest_tick(axis) + TICK if isinstance(axis, XAxis) else SMALL_LINE
        if len(ticks) < 2 or inches * (ticks[1] - ticks[0]) / (high - low) >= needed:
            return
    axis.set_ticks([ticks[0], ticks[-1]])  # it takes two numbers to show a scale


def widest_tick(axis: Axis) -> float:
    low, high = sorted(axis.get_view_interval())
    ticks = list(axis.get_majorticklocs())
    texts = axis.get_major_formatter().format_ticks(ticks)
    return max((text_width(text) for tick, text in zip(ticks, texts, strict=True) if low <= tick <= high), default=0)


def has_upright_names(panel: Axes) -> bool:
    return panel.xaxis.majorTicks[0].label1.get_rotation() == 90


def depth_of_ticks(panel: Axes) -> float:
    return TICK + (widest_tick(panel.xaxis) if has_upright_names(panel) else SMALL_LINE - EDGE)
