"""Figures 04 and 06: how the model's values agree with the observed ones."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.lettering import fit_text, short_name, text_width, true_minus
from plsreport.figures.marks import axis_title, legend_text, marker_size, plot_set, set_symbol, shown_responses
from plsreport.figures.style import BLUE, GREY, PAGE_WIDTH, REFERENCE_LINE, Labels, Tables
from plsreport.figures.thinning import MOST_IN_ORDER, evenly_spaced, extreme_rows

MOST_NAMED_SAMPLES = 40
# For each set of Evaluation: the rows of Predictions that it covers, and the column with its values.
EVALUATED = {"train": ("train", "predicted"), "cv": ("train", "cv_predicted"), "test": ("test", "predicted")}


def predicted_figure(sheets: Tables, labels: Labels) -> Figure:
    responses = shown_responses(sheets, "Predictions")
    figure, panels = new_figure(len(responses))
    alone, keys = len(responses) == 1, []
    for panel, (response, rows) in zip(panels, responses.items(), strict=True):
        metrics = sheets["Evaluation"][sheets["Evaluation"]["response"] == response].set_index("set")
        names = [name for name in EVALUATED if name in metrics.index]
        plot_against_observed(panel, rows, names, scale=1 if alone else 0.8)
        panel.set_xlabel(axis_title(labels["observed_axis"], list(responses)))
        panel.set_ylabel(axis_title(labels["fitted_axis" if names == ["train"] else "predicted_axis"], list(responses)))
        texts = {name: metrics_text(name, metrics.loc[name]) for name in names}
        if alone:
            texts = {name: labels["key"].format(set=labels[f"{name}_value"], metrics=texts[name]) for name in names}
        keys.append([set_symbol(name, texts[name]) for name in names])
        # The nested estimate has no points, but without a test set it is the one that the report leads with.
        if "nested_cv" in metrics.index and "test" not in names:
            keys[-1].append(legend_text(nested_text(metrics.loc["nested_cv"], labels, alone)))
    legend = [] if alone else [set_symbol(name, labels[f"{name}_value"]) for name in names]
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    width = {1: 4.4, 2: 5.6, 3: PAGE_WIDTH}[columns]
    arrange(figure, width, None, columns=columns, headings=list(responses), legend=legend, keys=keys)
    return figure


def plot_against_observed(panel: Axes, rows: pd.DataFrame, names: list[str], scale: float) -> None:
    for name in names:
        subset, column = EVALUATED[name]
        observed, predicted = rows.loc[rows["set"] == subset, ["observed", column]].to_numpy(float).T
        plot_set(panel, observed, predicted, name, scale * marker_size(len(rows)))
    low, high = min(panel.dataLim.min), max(panel.dataLim.max)
    limits = (low - 0.05 * (high - low), high + 0.05 * (high - low))
    panel.plot(limits, limits, **REFERENCE_LINE)
    panel.set(xlim=limits, ylim=limits)


def metrics_text(name: str, metrics: pd.Series) -> str:
    r2, rmse = metrics["r2"], metrics["rmse"]
    error = f"{rmse:.0f}" if 99.5 <= rmse < 1e6 else f"{rmse:#.3g}"
    symbol = "Q²" if name in ("cv", "nested_cv") else "R²"
    # Test rows that all have one value give no R².
    return ("" if pd.isna(r2) else f"{symbol} = {fit_text(r2)}, ") + f"RMSE = {true_minus(error)}"


def nested_text(metrics: pd.Series, labels: Labels, has_room: bool) -> str:
    if has_room:
        return labels["key"].format(set=labels["nested_cv_value"], metrics=metrics_text("nested_cv", metrics))
    return labels["nested_q2"].format(q2=fit_text(metrics["r2"]))


def sequence_figure(sheets: Tables, labels: Labels) -> Figure:
    responses = shown_responses(sheets, "Predictions")
    figure, panels = new_figure(len(responses))
    for panel, rows in zip(panels, responses.values(), strict=True):
        legend = plot_in_order(panel, rows, labels)
        panel.set_ylabel(axis_title("{name}", list(responses)) or labels["value"])
        is_named = "sample" in rows and len(rows) <= MOST_NAMED_SAMPLES
        if not is_named:
            panel.locator_params(axis="x", integer=True)
        else:
            names = [short_name(name, 0.8) for name in rows["sample"]] if panel is panels[-1] else [""] * len(rows)
            crowded = (max(map(text_width, names)) + 0.03) * len(names) > PAGE_WIDTH - 1.2
            panel.set_xticks(range(1, len(rows) + 1), names, rotation=90 if crowded else 0)
    panels[-1].set_xlabel(labels["sample" if is_named else "position"])
    heights = [2.5 if len(panels) == 1 else 1.4] * len(panels)
    arrange(figure, PAGE_WIDTH, heights, headings=list(responses), legend=legend)
    return figure


def plot_in_order(panel: Axes, rows: pd.DataFrame, labels: Labels) -> list[Line2D]:
    """Plot one response along the table, and return the legend entries."""
    observed, predicted, residual = rows[["observed", "predicted", "residual"]].to_numpy(float).T
    members = {name: np.flatnonzero(rows["set"] == name) for name in ("train", "test", "new")}
    members = {name: places for name, places in members.items() if len(places)}
    extremes = [at[extreme_rows(observed[at], predicted[at], residual[at])] for at in members.values()]
    shown = np.unique(np.concatenate([evenly_spaced(len(rows), MOST_IN_ORDER), *extremes]))
    size = 0.9 * marker_size(4 * len(shown))
    legend = panel.plot(shown + 1, observed[shown], "o-", color=GREY, linewidth=0.8, label=labels["observed"])
    legend[0].set(markersize=size, markerfacecolor="white", markeredgewidth=0.6)
    panel.plot(shown + 1, predicted[shown], color=BLUE, linewidth=0.6, linestyle=(0, (3, 2)))
    for name, places in members.items():
        drawn = shown[np.isin(shown, places)]
        plot_set(panel, drawn + 1, predicted[drawn], name, size)
        legend.append(set_symbol(name, labels[f"{name}_value"]))
    panel.margins(0.02, 0.08)
    return legend
