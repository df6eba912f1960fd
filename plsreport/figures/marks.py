"""Marks that several figures share: points by set, named bars, a profile of all predictors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from plsreport.figures.lettering import short_name
from plsreport.figures.style import BLUE, INK, SET_MARKERS, TEXT_SIZE, Labels, Tables
from plsreport.figures.thinning import thin_cloud

# The captions state these limits.
MOST_RESPONSES = 6
MOST_BARS = 20

MOST_STEMS = 500  # more would merge into a block


def parameters_of(sheets: Tables) -> pd.Series:
    return sheets["Parameters"].set_index("parameter")["value"]


def shown_responses(sheets: Tables, sheet: str) -> dict[str, pd.DataFrame]:
    """The rows of `sheet` for each response that gets a panel."""
    frame = sheets[sheet]
    return {name: frame[frame["response"] == name] for name in sheets["Y_Loadings"]["response"][:MOST_RESPONSES]}


def axis_title(label: str, responses: Sequence[str]) -> str:
    """An axis names a lone response; several are named above their panels."""
    return label.format(name=short_name(responses[0], 1.8, TEXT_SIZE) if len(responses) == 1 else "").strip()


def set_symbol(name: str, label: str) -> Line2D:
    """How a set appears in a legend."""
    return Line2D([], [], linestyle="none", markersize=5, markeredgewidth=0.7, label=label, **SET_MARKERS[name])


def wide_symbol(label: str, colour: str, alpha: float) -> Line2D:
    """How a filled area appears in a legend."""
    return Line2D([], [], color=colour, alpha=alpha, linewidth=6, solid_capstyle="butt", label=label)


def legend_text(label: str) -> Line2D:
    """A legend entry that stands for no mark."""
    return Line2D([], [], linestyle="none", label=label)


def bin_count(n: int) -> int:
    return int(np.clip(2 * n ** (1 / 3), 5, 40))


def marker_size(n: int) -> float:
    return float(np.interp(np.log10(n), [1.5, 3.3], [5, 2.4]))


def plot_set(panel: Axes, x: np.ndarray, y: np.ndarray, name: str, size: float) -> Line2D:
    rows = thin_cloud(x, y)
    width = size / 14 if name in ("train", "test") else size / 7
    style = {"linestyle": "none", "markersize": size, "markeredgewidth": width, **SET_MARKERS[name]}
    return panel.plot(x[rows], y[rows], gid=name, **style)[0]


def plot_sets(panel: Axes, points: np.ndarray, sets: pd.Series, labels: Labels, scale: float = 1) -> list[Line2D]:
    """Plot each set's (x, y) rows with its own marker, and return the legend entries."""
    symbols = []
    for name in SET_MARKERS:
        rows = (sets == name).to_numpy()
        if rows.any():
            plot_set(panel, points[rows, 0], points[rows, 1], name, scale * marker_size(len(points)))
            symbols.append(set_symbol(name, labels[name]))
    return symbols


def plot_bars(panel: Axes, names: np.ndarray, values: np.ndarray, colours: str | list[str] = BLUE) -> float:
    """Named bars from the top down. Returns the height in inches that suits them."""
    places = np.arange(len(values))
    panel.barh(places, values, height=0.68, color=colours, linewidth=0)
    panel.set_yticks(places, [short_name(name, 1.7) for name in names])
    panel.tick_params(axis="y", length=0, pad=4)
    panel.set_ylim(len(values) - 0.4, -0.6)
    return 0.4 + 0.15 * len(values)


def plot_profile(panel: Axes, names: np.ndarray, values: np.ndarray, labels: Labels) -> None:
    """The value of each predictor in column order, with a few of them named along the axis."""
    places = np.arange(len(values))
    if len(values) <= MOST_STEMS:
        panel.vlines(places, 0, values, color=BLUE, linewidth=min(200 / len(values), 4), snap=False)
    else:
        plot_set(panel, places, values, "train", marker_size(len(values))).set_markeredgewidth(0)
    panel.axhline(0, color=INK, linewidth=0.6)
    named = (np.linspace(0.1, 0.9, 5) * (len(names) - 1)).round().astype(int)
    panel.set_xticks(named, [short_name(name, 0.7) for name in names[named]])
    panel.set_xmargin(0.015)
    panel.set_xlabel(labels["column_order"])
