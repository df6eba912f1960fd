"""Figure 08: the cross-validated error against the number of components."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.lettering import short_name
from plsreport.figures.marks import shown_responses, wide_symbol
from plsreport.figures.style import GREY, INK, PAGE_WIDTH, PALETTE, RED, REFERENCE_LINE, ZERO_LINE, Labels, Tables


def selection_figure(sheets: Tables, labels: Labels) -> Figure:
    curves = shown_responses(sheets, "Cross_Validation")
    counts, error, se = sheets["Component_Selection"][["components", "pooled_error", "se"]].to_numpy(float).T
    alone = len(curves) == 1
    if alone:
        # The pooled error of one response is its RMSECV over its standard deviation.
        rmsecv = sheets["Cross_Validation"]["rmsecv"].to_numpy(float)
        error, se = rmsecv, se * rmsecv[0] / error[0]

    figure, panels = new_figure(1 if alone else 2)
    legend = plot_error(panels[0], counts, error, se, labels)
    panels[0].set_ylabel(labels["rmsecv" if alone else "pooled_error"])
    for panel in panels:
        chosen = panel.axvline(len(sheets["Explained_Variance"]), label=labels["chosen"], **REFERENCE_LINE)
        panel.locator_params(axis="x", integer=True)
        panel.set_xlabel(labels["components"])
    legend.append(chosen)
    if alone:
        arrange(figure, 5.0, [2.8], legend=legend)
        return figure

    responses = []
    for (name, rows), colour, marker in zip(curves.items(), PALETTE, "os^Dvx", strict=False):
        q2 = rows["q2"].to_numpy(float)
        responses += panels[1].plot(counts, q2, f"{marker}-", color=colour, markersize=3.5, label=short_name(name, 1.2))
    panels[1].axhline(0, **ZERO_LINE)
    panels[1].set_ylabel(labels["q2"])
    headings = [labels["all_responses"], labels["each_response"]]
    arrange(figure, PAGE_WIDTH, [2.3], columns=2, headings=headings, keys=[legend, responses])
    return figure


def plot_error(panel: Axes, counts: np.ndarray, error: np.ndarray, se: np.ndarray, labels: Labels) -> list[Line2D]:
    """The one-standard-error rule takes the first count at which the band reaches down to the lowest error."""
    panel.fill_between(counts, error - se, error + se, color=GREY, alpha=0.25, linewidth=0)
    panel.plot(counts, error, color=INK, marker="o", markersize=3.5, gid="error")
    lowest = panel.axhline(error.min(), color=RED, linewidth=0.9, linestyle=":", label=labels["lowest"])
    return [wide_symbol(labels["band"], GREY, 0.25), lowest]
