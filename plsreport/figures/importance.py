"""Figure 05: the importance of each predictor."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plsreport.figures.along_axis import importance_lines_figure
from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.marks import MOST_BARS, plot_bars, plot_profile
from plsreport.figures.style import BLUE, INK, PAGE_WIDTH, PALE, REFERENCE_LINE, SKY, Labels, Tables
from plsreport.sheets.importance import is_important


def importance_figure(sheets: Tables, labels: Labels) -> Figure:
    if "Spectral_Axis" in sheets:
        return importance_lines_figure(sheets, labels)
    ranked = sheets["VIP"]
    names, values = ranked["variable"].to_numpy()[:MOST_BARS], ranked["vip"].to_numpy(float)[:MOST_BARS]
    figure, panels = new_figure(1 if len(ranked) <= MOST_BARS else 2)
    has_intervals = "lower" in ranked
    colour = SKY if has_intervals else BLUE  # whiskers would not show on a dark bar
    height = plot_bars(panels[0], names, values, [colour if high else PALE for high in is_important(values)])
    panels[0].axvline(1, gapcolor="white", **REFERENCE_LINE)
    panels[0].set_xlabel(labels["vip"])
    legend = [plot_intervals(panels[0], ranked.head(MOST_BARS), labels["vip_interval"])] if has_intervals else []
    if len(panels) == 1:
        arrange(figure, 5.0, [height], legend=legend)
        return figure

    in_column_order = sheets["X_Loadings"]["variable"].to_numpy()
    values = ranked.set_index("variable")["vip"].reindex(in_column_order).to_numpy(float)
    plot_profile(panels[1], in_column_order, values, labels)
    panels[1].axhline(1, gapcolor="white", **REFERENCE_LINE)
    panels[1].set_ylim(bottom=0)
    panels[1].set_ylabel(labels["vip_short"])
    headings = [labels["highest"], labels["all_predictors"]]
    arrange(figure, PAGE_WIDTH, [0.9 * height, 1.4], headings=headings, legend=legend)
    return figure


def plot_intervals(panel: Axes, rows: pd.DataFrame, label: str) -> Line2D:
    """Drawn from end to end, since a percentile interval need not contain its estimate."""
    lower, upper = rows[["lower", "upper"]].to_numpy(float).T
    ends = np.column_stack([lower, upper, np.full(len(rows), np.nan)]).ravel()  # NaN lifts the pen
    (line,) = panel.plot(ends, np.repeat(np.arange(len(rows)), 3), color=INK, linewidth=0.8, gid="intervals")
    line.set(marker="|", markersize=4, markeredgewidth=0.8, zorder=3)
    return Line2D([], [], color=INK, linewidth=0.8, label=label)
