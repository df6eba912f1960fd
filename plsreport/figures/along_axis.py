"""Figures 02 and 05 where the predictors are a spectrum: lines along its axis."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.marks import parameters_of, wide_symbol
from plsreport.figures.style import BLUE, GREEN, ORANGE, PAGE_WIDTH, RED, REFERENCE_LINE, ZERO_LINE, Labels, Tables

LOADING_LINES = ((BLUE, "-"), (RED, (0, (5, 1.5))), (GREEN, (0, (1.2, 1.2))))
MOST_SHADED_BANDS = 10  # the caption states this


def broken_at_gaps(places: pd.DataFrame, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions and values, with a NaN at each gap, where it lifts the pen."""
    gaps = np.flatnonzero(np.diff(places["segment"].to_numpy())) + 1
    return np.insert(places["position"].to_numpy(float), gaps, np.nan), np.insert(values, gaps, np.nan, axis=0)


def line_of(sheets: Tables, rows: pd.DataFrame, column: str) -> tuple[np.ndarray, np.ndarray]:
    places = sheets["Spectral_Axis"]
    return broken_at_gaps(places, rows.set_index("variable")[column].reindex(places["variable"]).to_numpy(float))


def draw_line(panel: Axes, sheets: Tables, rows: pd.DataFrame, column: str, **style: Any) -> Line2D:
    return panel.plot(*line_of(sheets, rows, column), **{"color": BLUE, "linewidth": 0.9, "gid": column, **style})[0]


def draw_interval(panel: Axes, sheets: Tables, rows: pd.DataFrame, label: str) -> list[Line2D]:
    if "lower" not in rows:
        return []
    (positions, lower), (_, upper) = (line_of(sheets, rows, end) for end in ("lower", "upper"))
    panel.fill_between(positions, lower, upper, color=BLUE, alpha=0.22, linewidth=0)
    return [wide_symbol(label, BLUE, 0.22)]


def finish_axis(panels: list[Axes], sheets: Tables, labels: Labels) -> None:
    """Wavenumbers and chemical shifts run the way that the file has them, as their fields differ. Others rise."""
    positions = sheets["Spectral_Axis"]["position"].to_numpy(float)
    unit = parameters_of(sheets)["spectrum"]
    falls = unit in ("cm-1", "ppm") and np.median(np.diff(positions)) < 0
    margin = 0.01 * np.ptp(positions)  # or a peak at an end would lie on the frame
    for panel in panels:
        panel.set_xlim(*sorted([positions.min() - margin, positions.max() + margin], reverse=bool(falls)))
    panels[-1].set_xlabel(labels[f"axis_{unit.replace('-', '_')}"])


def loading_lines_figure(sheets: Tables, labels: Labels) -> Figure:
    figure, (panel,) = new_figure()
    legend = []
    for (h, shares), (colour, dashes) in zip(sheets["Explained_Variance"].iterrows(), LOADING_LINES, strict=False):
        label = labels["loading_line"].format(h=h + 1, x=f"{shares['var_x']:.1%}", y=f"{shares['var_y']:.1%}")
        style = {"color": colour, "linestyle": dashes, "label": label}
        legend.append(draw_line(panel, sheets, sheets["X_Loadings"], f"p{h + 1}", **style))
    panel.axhline(0, **ZERO_LINE)
    panel.set_ylabel(labels["loading"])
    finish_axis([panel], sheets, labels)
    arrange(figure, PAGE_WIDTH, [2.5], legend=legend)
    return figure


def importance_lines_figure(sheets: Tables, labels: Labels) -> Figure:
    ranked = sheets["VIP"]
    columns = [name for name in ("vip", "selectivity_ratio") if name in ranked]
    figure, panels = new_figure(len(columns))
    bands = sheets["Bands"].head(MOST_SHADED_BANDS) if "Bands" in sheets else pd.DataFrame()
    legend = draw_interval(panels[0], sheets, ranked, labels["vip_interval"])
    for panel, column in zip(panels, columns, strict=True):
        draw_line(panel, sheets, ranked, column)
        for band in bands.itertuples():
            panel.axvspan(band.start, band.end, color=ORANGE, alpha=0.2, linewidth=0.6, zorder=0)
        panel.set_ylim(bottom=0)
        panel.set_ylabel(labels["vip_short" if column == "vip" else "selectivity_ratio"])
    panels[0].axhline(1, **REFERENCE_LINE)
    legend += [wide_symbol(labels["bands"], ORANGE, 0.2)] if len(bands) else []
    finish_axis(panels, sheets, labels)
    arrange(figure, PAGE_WIDTH, [1.9, 1.4][: len(panels)], legend=legend)
    return figure
