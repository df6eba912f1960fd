"""Figure 07: the residuals as a histogram, against the model's values, and as a normal Q-Q plot."""

from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.marks import bin_count, marker_size, plot_set, plot_sets, shown_responses
from plsreport.figures.style import BLUE, PAGE_WIDTH, REFERENCE_LINE, Labels, Tables
from plsreport.figures.thinning import MOST_POINTS, evenly_spaced

QQ_TAIL = 200  # points at each end that are never thinned out


def residual_figure(sheets: Tables, labels: Labels) -> Figure:
    responses = shown_responses(sheets, "Predictions")
    figure, panels = new_figure(3 * len(responses))
    for number, rows in enumerate(responses.values()):
        histogram, spread, quantiles = panels[3 * number : 3 * number + 3]
        measured = rows[rows["set"] != "new"]
        training = np.sort(rows["residual"][rows["set"] == "train"].to_numpy(float))
        plot_histogram(histogram, training)
        points = measured[["predicted", "residual"]].to_numpy(float)
        symbols = plot_sets(spread, points, measured["set"], labels, scale=0.8)
        spread.axhline(0, **REFERENCE_LINE)
        plot_quantiles(quantiles, training)
        for panel, key in ((histogram, "count"), (spread, "residual"), (quantiles, "residual")):
            panel.set_ylabel(labels[key])
    has_test = len(symbols) > 1
    titles = ("residual", "model_value" if has_test else "fitted", "normal_quantile")
    for panel, key in zip(panels[-3:], titles, strict=True):
        panel.set_xlabel(labels[key])
    headings = [heading for response in responses for heading in (response, "", "")]
    heights = [1.5 if len(responses) < 3 else 1.2] * len(responses)
    arrange(figure, PAGE_WIDTH, heights, columns=3, headings=headings, legend=symbols if has_test else ())
    return figure


def plot_histogram(panel: Axes, residuals: np.ndarray) -> None:
    """With the normal curve of the same mean and standard deviation."""
    counts, edges = np.histogram(residuals, bins=bin_count(len(residuals)))
    panel.stairs(counts, edges, fill=True, color=BLUE, alpha=0.45, linewidth=0)
    panel.vlines(edges[1:-1], 0, np.minimum(counts[1:], counts[:-1]), color="white", linewidth=0.6)
    deviation = residuals.std(ddof=1)
    if deviation > 0:  # an exact fit has no curve
        reach = max(3 * deviation, np.abs(residuals).max())
        grid = np.linspace(-reach, reach, 201)
        normal = NormalDist(residuals.mean(), deviation)
        area = len(residuals) * (edges[1] - edges[0])
        panel.plot(grid, [area * normal.pdf(value) for value in grid], **REFERENCE_LINE)
    panel.locator_params(axis="y", integer=True)


def plot_quantiles(panel: Axes, ordered: np.ndarray) -> None:
    """With the line that normal residuals of the same mean and standard deviation would follow."""
    n = len(ordered)
    ranks = np.arange(n)
    ranks = np.unique(np.concatenate([ranks[:QQ_TAIL], evenly_spaced(n, MOST_POINTS), ranks[-QQ_TAIL:]]))
    expected = np.array([NormalDist().inv_cdf((rank + 0.5) / n) for rank in ranks])
    points = plot_set(panel, expected, ordered[ranks], "train", 0.8 * marker_size(n))
    # So close together, white edges would rub each other out.
    points.set(data=(expected, ordered[ranks]), markeredgewidth=0)
    ends = expected[[0, -1]]
    panel.plot(ends, ordered.mean() + ordered.std(ddof=1) * ends, **REFERENCE_LINE)
