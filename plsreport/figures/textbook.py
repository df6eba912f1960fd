"""Figures 11 and 12: the first pair of scores, and the standardised coefficients."""

import numpy as np
from matplotlib.figure import Figure

from plsreport.figures.importance import plot_intervals
from plsreport.figures.latent import MAP_WIDTH, draw_component_axes, first_score_pairs
from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.lettering import short_name, text_width, true_minus
from plsreport.figures.marks import MOST_BARS, marker_size, plot_bars, plot_set, shown_responses
from plsreport.figures.spectra import coefficient_lines_figure
from plsreport.figures.style import INK, ORANGE, PAGE_WIDTH, REFERENCE_LINE, SKY, Labels, Tables

MOST_BARS_IN_PANELS = 12  # the caption states this


def inner_relation_figure(sheets: Tables, labels: Labels) -> Figure:
    figure, (panel,) = new_figure()
    t, u = first_score_pairs(sheets).T
    slope, r = sheets["Inner_Relation"][["slope", "r"]].iloc[0]
    plot_set(panel, t, u, "train", marker_size(len(t)))
    ends = np.array([t.min(), t.max()])
    label = labels["inner_line"].format(r=true_minus(f"{r:.3f}"))
    legend = panel.plot(ends, slope * ends, gid="line", label=label, **REFERENCE_LINE)
    draw_component_axes(panel, sheets, labels, "t", against_u1=True)
    arrange(figure, MAP_WIDTH, [3.0], legend=legend)
    return figure


def coefficient_figure(sheets: Tables, labels: Labels) -> Figure:
    if "Spectral_Axis" in sheets:
        return coefficient_lines_figure(sheets, labels)
    responses = shown_responses(sheets, "Coefficients")
    names = sheets["VIP"]["variable"].to_numpy()[: MOST_BARS if len(responses) == 1 else MOST_BARS_IN_PANELS]
    deviations = sheets["Scaling"].set_index("variable")["sd"]
    figure, panels = new_figure(len(responses))
    for panel, (response, rows) in zip(panels, responses.items(), strict=True):
        terms = rows.iloc[1:].set_index("variable").loc[names]
        values = terms["standardized"].to_numpy(float)
        height = plot_bars(panel, names, values, [SKY if value > 0 else ORANGE for value in values])
        legend = []
        if "lower" in terms:
            ends = terms[["lower", "upper"]].mul(deviations[names] / deviations[response], axis=0)
            legend.append(plot_intervals(panel, ends, labels["coefficient_interval"]))
        panel.axvline(0, color=INK, linewidth=0.6)
        panel.set_xlabel(labels["standardized"])
    has_room = len(panels) in (3, 5, 6) and max(text_width(short_name(name, 1)) for name in names) < 0.55
    columns = 3 if has_room else min(len(panels), 2)
    heights = [height] * -(-len(panels) // columns)
    width = PAGE_WIDTH if columns > 1 else 5.0
    arrange(figure, width, heights, columns=columns, headings=list(responses), legend=legend)
    return figure
