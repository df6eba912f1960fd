"""Figures 01 to 03: the samples and the predictors on the first two components."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plsreport.figures.along_axis import loading_lines_figure
from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.marks import MOST_BARS, marker_size, parameters_of, plot_bars, plot_profile, plot_set, plot_sets
from plsreport.figures.placer import name_points, outermost, points_along, unit_range
from plsreport.figures.style import BLUE, INK, PAGE_WIDTH, RED, ZERO_LINE, Labels, Tables
from plsreport.figures.thinning import thin_cloud

MOST_ARROWS = 10  # the caption states this
MOST_NAMED_LOADINGS = 15
MAP_WIDTH = 5.0  # inches


def has_one_component(sheets: Tables) -> bool:
    return len(sheets["Explained_Variance"]) == 1


def component_label(sheets: Tables, labels: Labels, key: str, number: int) -> str:
    """An axis title with the shares of X and Y that the component explains."""
    shares = sheets["Explained_Variance"].iloc[number - 1]
    x, y = (f"{share:.1%}" if share >= 0.0005 else "<0.1%" for share in shares[["var_x", "var_y"]])
    return labels["explains"].format(axis=labels[f"{key}{number}"], x=x, y=y)


def draw_component_axes(panel: Axes, sheets: Tables, labels: Labels, key: str, against_u1: bool = False) -> None:
    """Lines through the origin, and the titles of components 1 and 2, or of component 1 and u1."""
    panel.axhline(0, **ZERO_LINE)
    panel.axvline(0, **ZERO_LINE)
    panel.set_xlabel(component_label(sheets, labels, key, 1))
    panel.set_ylabel(labels["u1"] if against_u1 else component_label(sheets, labels, key, 2))


def score_points(sheets: Tables) -> tuple[np.ndarray, pd.Series]:
    """(t1, t2) and the set of each sample. A lone component gives (t1, u1), which only training samples have."""
    scores = sheets["X_Scores"]
    if not has_one_component(sheets):
        return scores[["t1", "t2"]].to_numpy(float), scores["set"]
    return first_score_pairs(sheets), sheets["Y_Scores"]["set"]


def first_score_pairs(sheets: Tables) -> np.ndarray:
    """(t1, u1) of each training sample."""
    scores = sheets["X_Scores"]
    return np.column_stack([scores["t1"][scores["set"] == "train"], sheets["Y_Scores"]["u1"]])


def t2_ellipse(training_scores: np.ndarray, limit: float) -> np.ndarray:
    """The points whose T² on the two components equals `limit`."""
    angles = np.linspace(0, 2 * np.pi, 241)
    return np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(limit * training_scores.var(axis=0, ddof=1))


def score_figure(sheets: Tables, labels: Labels) -> Figure:
    figure, (panel,) = new_figure()
    points, sets = score_points(sheets)
    symbols = plot_sets(panel, points, sets, labels)
    parameters = parameters_of(sheets)
    if "t2_ellipse" in parameters:
        outline = t2_ellipse(points[sets == "train"], float(parameters["t2_ellipse"]))
        symbols += panel.plot(*outline.T, label=labels["t2_limit"], gid="ellipse", color=INK, linewidth=1.1)
    draw_component_axes(panel, sheets, labels, "t", against_u1=has_one_component(sheets))
    arrange(figure, MAP_WIDTH, [3.3], legend=symbols if len(symbols) > 1 else ())
    return figure


def loading_figure(sheets: Tables, labels: Labels) -> Figure:
    if "Spectral_Axis" in sheets:
        return loading_lines_figure(sheets, labels)
    if has_one_component(sheets):
        return lone_loading_figure(sheets, labels)
    names = sheets["X_Loadings"]["variable"].to_numpy()
    points = sheets["X_Loadings"][["p1", "p2"]].to_numpy(float)
    figure, (panel,) = new_figure()
    dots = plot_set(panel, points[:, 0], points[:, 1], "train", marker_size(len(points)))
    named = outermost(points, MOST_NAMED_LOADINGS)
    panel.plot(*points[named].T, "o", color=BLUE, markersize=5, markeredgecolor=INK, markeredgewidth=0.7)
    panel.update_datalim([(0, 0)])
    panel.margins(0.14, 0.1)
    draw_component_axes(panel, sheets, labels, "p")
    arrange(figure, MAP_WIDTH, [3.5])
    name_points(panel, points[named], list(names[named]), np.asarray(dots.get_xydata()))
    return figure


def lone_loading_figure(sheets: Tables, labels: Labels) -> Figure:
    names = sheets["X_Loadings"]["variable"].to_numpy()
    values = sheets["X_Loadings"]["p1"].to_numpy(float)
    figure, (panel,) = new_figure()
    if len(values) > MOST_BARS:
        plot_profile(panel, names, values, labels)
        panel.set_ylabel(component_label(sheets, labels, "p", 1))
        arrange(figure, PAGE_WIDTH, [2.9])
        return figure
    order = np.argsort(-values, kind="stable")
    height = plot_bars(panel, names[order], values[order])
    panel.axvline(0, color=INK, linewidth=0.6)
    panel.set_xlabel(component_label(sheets, labels, "p", 1))
    arrange(figure, MAP_WIDTH, [height])
    return figure


def biplot_figure(sheets: Tables, labels: Labels) -> Figure:
    """Scores and loadings differ in size, so each is divided by its largest absolute value on each axis."""
    if has_one_component(sheets):
        return lone_biplot_figure(sheets, labels)
    scores, sets = score_points(sheets)
    scores = unit_range(scores)
    loadings = unit_range(sheets["X_Loadings"][["p1", "p2"]].to_numpy(float))
    candidates = np.arange(len(loadings))
    if "Spectral_Axis" in sheets:  # one arrow for each peak, not one for each of its points
        lengths = np.pad(np.hypot(*loadings.T).round(9), 1)
        candidates = np.flatnonzero((lengths[1:-1] > lengths[:-2]) & (lengths[1:-1] >= lengths[2:]))
    named = candidates[outermost(loadings[candidates], MOST_ARROWS)]
    tips = loadings[named]
    figure, (panel,) = new_figure()
    symbols = plot_sets(panel, scores, sets, labels, scale=0.85)
    if len(scores) > 500:  # or the cloud would hide the arrows
        for cloud in panel.lines:
            cloud.set_alpha(0.3)
    arrows = panel.quiver(*np.zeros_like(tips).T, *tips.T, angles="xy", scale_units="xy", scale=1, width=0.004)
    arrows.set(color=RED, linewidth=0, zorder=3)
    symbols += panel.plot([], [], color=RED, marker=">", markersize=4, label=labels["loadings"])
    panel.set(xlim=(-1.4, 1.4), ylim=(-1.2, 1.2))
    draw_component_axes(panel, sheets, labels, "component")
    arrange(figure, 5.6, [4.1], legend=symbols)
    obstacles = np.vstack([scores[thin_cloud(*scores.T)], *points_along(np.zeros(2), tips)])
    name_points(panel, tips, list(sheets["X_Loadings"]["variable"].iloc[named]), obstacles)
    return figure


def lone_biplot_figure(sheets: Tables, labels: Labels) -> Figure:
    """The samples above the predictors, along the one component that they share."""
    scores, sets = score_points(sheets)
    loadings = unit_range(sheets["X_Loadings"]["p1"].to_numpy(float))
    largest = np.argsort(-np.abs(loadings), kind="stable")[:MOST_ARROWS]
    order = largest[np.argsort(-loadings[largest], kind="stable")]
    figure, (upper, lower) = new_figure(2)
    plot_sets(upper, unit_range(scores), sets, labels)
    upper.set_ylabel(labels["u1"])
    height = plot_bars(lower, sheets["X_Loadings"]["variable"].to_numpy()[order], loadings[order], RED)
    lower.set_xlabel(component_label(sheets, labels, "component", 1))
    for panel in (upper, lower):
        panel.set_xlim(-1.08, 1.08)
        panel.axvline(0, **ZERO_LINE)
    arrange(figure, 5.6, [2.2, height], headings=[labels["scores"], labels["loadings"]])
    return figure
