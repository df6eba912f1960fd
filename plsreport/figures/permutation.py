"""Figure 09: the observed Q² beside those of permuted responses."""

import numpy as np
from matplotlib.figure import Figure

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.lettering import fit_text, true_minus
from plsreport.figures.marks import bin_count, wide_symbol
from plsreport.figures.style import BLUE, INK, RED, ZERO_LINE, Labels, Tables

MOST_BINS = 100  # across the panel, or a narrow null far from the observed value would be a hairline


def permutation_figure(sheets: Tables, labels: Labels) -> Figure:
    null = sheets["Permutation_Null"]["q2"].to_numpy(float)
    observed, p = sheets["Permutation_Test"][["q2", "p_value"]].to_numpy(float)[0]
    cut = tail_cut(null, observed)
    body, tail = null[null >= cut], null[null < cut]
    edges = bin_edges(body, observed)

    figure, (panel,) = new_figure()
    panel.stairs(np.histogram(body, edges)[0], edges, fill=True, color=BLUE, alpha=0.55, linewidth=0)
    panel.axvline(0, **ZERO_LINE)
    p_text = np.format_float_positional(p, precision=3, fractional=False, trim="-")
    result = labels["observed_q2"].format(q2=fit_text(observed), p=p_text)
    legend = [
        wide_symbol(labels["permuted"].format(count=len(null)), BLUE, 0.55),
        panel.axvline(observed, color=RED, linewidth=1.6, label=result, gid="observed"),
    ]
    if len(tail):
        width = edges[1] - edges[0]
        panel.bar(min(cut, edges[0]) - 1.5 * width, len(tail), width, color="white", edgecolor=INK, linewidth=0.7)
        label = labels["tail"].format(count=len(tail), cut=true_minus(f"{cut:g}"), lowest=fit_text(tail.min()))
        legend += panel.plot([], [], "s", color="white", markeredgecolor=INK, markeredgewidth=0.7, label=label)
    panel.use_sticky_edges = False
    panel.margins(0.04, 0.05)
    panel.set_ylim(bottom=0)
    panel.locator_params(axis="y", integer=True)
    panel.set_xlabel(labels["q2" if len(sheets["Y_Loadings"]) == 1 else "mean_q2"])
    panel.set_ylabel(labels["permutations"])
    arrange(figure, 5.0, [2.5], keys=[legend])
    return figure


def tail_cut(null: np.ndarray, observed: float) -> float:
    """A round number below which values would squash the rest. The observed value is always above it."""
    first, third = np.quantile(null, [0.25, 0.75])
    reach = max(3 * (third - first), max(null.max(), observed) - first) or 1
    if null.min() > first - 1.5 * reach:  # too short a tail to be worth cutting
        return -np.inf
    digits = 1 - int(np.floor(np.log10(reach)))
    return round(float(min(first - reach, observed - reach / 10)), digits)


def bin_edges(values: np.ndarray, observed: float) -> np.ndarray:
    """The observed value falls on an edge, so that no bar mixes values below it with values that reach it."""
    span = np.ptp(np.append(values, observed)) or 1
    width = max(np.ptp(values) / bin_count(len(values)), span / (MOST_BINS - 0.5))  # the half centres a lone bar
    first, last = np.floor((np.array([values.min(), values.max()]) - observed) / width + [-1e-6, 1e-6])
    return observed + width * np.arange(first, last + 2)
