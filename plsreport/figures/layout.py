"""Put panels on the page. Margins are worked out in inches, which is far faster than matplotlib's layout engines."""

from collections.abc import Sequence
from math import ceil
from string import ascii_lowercase

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from plsreport.figures.lettering import short_name, text_width, true_minus
from plsreport.figures.style import PAGE_HEIGHT, TEXT_SIZE

# All in inches.
EDGE = 0.05
TICK = 0.08  # from an axis to its numbers
TEXT_LINE = 0.2
SMALL_LINE = 0.155
LEGEND_SYMBOL = 0.5  # a legend entry without its text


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
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    cell = (width - EDGE) / columns
    rough_width = cell - 0.8
    for row, height in zip(rows, heights or [rough_width] * len(rows), strict=True):
        for panel in row:
            fit_ticks(panel.yaxis, height)
    left = EDGE + max(widest_tick(panel.yaxis) + TICK + TEXT_LINE * bool(panel.get_ylabel()) for panel in panels)
    for panel in panels:
        fit_ticks(panel.xaxis, min(rough_width, cell - left))
    # The last number of an x axis may hang over the end by half its width.
    overhangs = [widest_tick(panel.xaxis) / 2 for panel in panels if not has_upright_names(panel)]
    panel_width = cell - left - max([EDGE, *overhangs])

    legend_columns = columns_that_fit(legend, width)
    top = EDGE + (ceil(len(legend) / legend_columns) * SMALL_LINE + EDGE if legend else 0)
    key_height = max(map(len, keys), default=0) * SMALL_LINE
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
            numbers = max(
                widest_tick(other.yaxis) for other in panels[column::columns] if other.get_ylabel() or other is panel
            )
            panel.yaxis.set_label_coords(-(numbers + TICK + EDGE) / panel_width, 0.5)
            panel.xaxis.set_label_coords(0.5, -(depth_of_ticks(panel) + EDGE) / height)
            index, indent = panels.index(panel), (EDGE - left) / panel_width if len(panels) > 1 else 0
            if len(panels) > 1:
                name = short_name(headings[index], cell - 0.4, TEXT_SIZE) if headings else ""
                heading = f"({ascii_lowercase[index]}) {name}".strip()
                panel.text(indent, 1 + (key_height + TICK) / height, heading, transform=panel.transAxes)
            if keys:
                add_legend(
                    panel, keys[index], loc="lower left", bbox_to_anchor=(indent, 1 + EDGE / height), handlelength=0.8
                )
        bottom -= depth + EDGE
    if legend:
        add_legend(figure, legend, loc="upper center", bbox_to_anchor=(0.5, 1 - EDGE / total), ncols=legend_columns)


def add_legend(owner: Figure | Axes, lines: Sequence[Line2D], **options: object) -> None:
    # The texts go in afterwards: some versions of matplotlib drop an entry that starts with "_".
    legend: Legend = owner.legend(lines, ["?"] * len(lines), **options)  # type: ignore[call-overload]
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set_text(line.get_label())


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
    largest = max(abs(axis.get_view_interval()))
    if not 1e-3 < largest < 1e7:
        axis.set_major_formatter(lambda value, _: true_minus(f"{value:.9g}") if abs(value) > 1e-9 * largest else "0")
    for bins in range(min(8, 3 + int(inches / 0.5)), 0, -1):
        locator.set_params(nbins=bins, steps=[1, 2, 5, 10])
        step = inches * (locator()[1] - locator()[0]) / abs(axis.get_view_interval() @ [-1, 1])
        if step >= (widest_tick(axis) + TICK if axis.axis_name == "x" else SMALL_LINE):  # type: ignore[attr-defined]
            return


def widest_tick(axis: Axis) -> float:
    low, high = sorted(axis.get_view_interval())
    ticks = list(axis.get_majorticklocs())
    texts = axis.get_major_formatter().format_ticks(ticks)
    return max((text_width(text) for tick, text in zip(ticks, texts, strict=True) if low <= tick <= high), default=0)


def has_upright_names(panel: Axes) -> bool:
    return panel.xaxis.majorTicks[0].label1.get_rotation() == 90


def depth_of_ticks(panel: Axes) -> float:
    return TICK + (widest_tick(panel.xaxis) if has_upright_names(panel) else SMALL_LINE - EDGE)
