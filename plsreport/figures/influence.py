"""Figure 10: how far each sample lies from the training samples, within the model (T²) and off it (Q)."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.lettering import power_of_ten
from plsreport.figures.marks import legend_text, marker_size, plot_set, plot_sets
from plsreport.figures.placer import name_points
from plsreport.figures.style import REFERENCE_LINE, Labels, Tables
from plsreport.figures.thinning import thin_cloud

MOST_NAMED_OUTLIERS = 5
LINEAR_UP_TO = 10  # times the limit; a longer axis would squash the ordinary samples into a corner
LIMIT_STYLES: dict[str, dict[str, Any]] = {
    "t2_limit": REFERENCE_LINE,
    "training_t2_limit": REFERENCE_LINE,
    "other_t2_limit": REFERENCE_LINE | {"linestyle": (0, (1, 1.6)), "linewidth": 1.0},
    "q_limit": REFERENCE_LINE | {"linestyle": (0, (7, 2, 1, 2))},
}


def influence_figure(sheets: Tables, labels: Labels) -> Figure:
    rows = sheets["Outliers"]
    t2, q = rows[["t2", "q"]].to_numpy(float).T
    has_q, limits = bool(q.any()), t2_limits(rows)
    points = np.column_stack([t2, q] if has_q else [np.arange(1, len(rows) + 1), t2])
    figure, (panel,) = new_figure()
    legend = plot_sets(panel, points, rows["set"], labels)
    across, draw_limit = ("x", panel.axvline) if has_q else ("y", panel.axhline)
    lines = [draw_limit(limit, label=labels[key], gid=key, **LIMIT_STYLES[key]) for key, limit in limits.items()]
    scale_distances(panel, across, t2, list(limits.values()), "t2_axis", labels)
    if has_q:
        limit = float(rows["q_limit"].iloc[0])
        lines.append(panel.axhline(limit, label=labels["q_limit"], gid="q_limit", **LIMIT_STYLES["q_limit"]))
        scale_distances(panel, "y", q, [limit], "q_axis", labels)
    else:
        panel.locator_params(axis="x", integer=True)
        panel.set_xlabel(labels["position"])
    arrange(figure, 5.6, [3.4], legend=legend + lines, keys=() if has_q else [[legend_text(labels["no_q"])]])
    if "sample" in rows:
        name_outliers(panel, rows, points, lines)
    return figure


def t2_limits(rows: pd.DataFrame) -> dict[str, float]:
    """The limits that exist, by the key of their label."""
    is_training = rows["set"] == "train"
    keys = np.where(is_training, "t2_limit" if is_training.all() else "training_t2_limit", "other_t2_limit")
    limits = rows["t2_limit"].astype(float).groupby(keys).first().dropna()
    return {key: limits[key] for key in LIMIT_STYLES if key in limits}


def scale_distances(panel: Axes, axis: str, values: np.ndarray, limits: list[float], key: str, labels: Labels) -> None:
    """From 0 to past every value and limit. A very long axis turns logarithmic beyond the ordinary samples."""
    top = max([values.max(), *limits])
    ordinary = min([*limits, LINEAR_UP_TO * np.median(values)])
    if not 0 < LINEAR_UP_TO * ordinary < top:
        panel.set(**{f"{axis}lim": (-0.02 * top, 1.08 * top), f"{axis}label": labels[key]})
        return
    bend = float(f"{1.5 * ordinary:.0e}")
    decades = np.log10(top / bend)
    # Each part gets half of the axis.
    getattr(panel, f"set_{axis}scale")("symlog", linthresh=bend, linscale=decades)
    powers = np.arange(0, decades + 0.01, np.ceil(decades / 3))
    ticks = [0, bend / 2, *(bend * (10**powers if decades >= 1 else np.array([1, 2, 5])))]
    getattr(panel, f"set_{axis}ticks")(ticks, [tick_text(tick) for tick in ticks])
    panel.minorticks_off()
    title = labels["logarithmic"].format(axis=labels[key], bend=tick_text(bend))
    panel.set(**{f"{axis}lim": (-0.04 * bend, top * 10 ** (0.16 * decades)), f"{axis}label": title})


def tick_text(value: float) -> str:
    return f"{value:g}" if value == 0 or 1e-3 <= value < 1e5 else power_of_ten(value)


def name_outliers(panel: Axes, rows: pd.DataFrame, points: np.ndarray, limit_lines: list[Line2D]) -> None:
    """Name the flagged samples that exceed a limit by the largest factor."""
    factors = (rows[name].astype(float) / rows[f"{name}_limit"].astype(float) for name in ("t2", "q"))
    excess = np.fmax(*(factor.to_numpy() for factor in factors))
    flagged = np.flatnonzero(rows["flag"].notna() & (rows["flag"] != ""))
    named = flagged[np.argsort(-excess[flagged], kind="stable")[:MOST_NAMED_OUTLIERS]]
    for row in named:  # thinning may have left it out
        dot = plot_set(panel, points[[row], 0], points[[row], 1], rows["set"].iloc[row], marker_size(len(rows)))
        dot.set_gid("named")
    obstacles = [points[thin_cloud(*points.T)]]
    for line in limit_lines:
        start, end = line.get_transform().transform(line.get_xydata())
        obstacles.append(panel.transData.inverted().transform(np.linspace(start, end, 200)))
    name_points(panel, points[named], list(rows["sample"].iloc[named]), np.vstack(obstacles))
