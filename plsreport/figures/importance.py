"""Figure 05: the importance of each predictor."""

from matplotlib.figure import Figure

from plsreport.figures.layout import arrange, new_figure
from plsreport.figures.marks import MOST_BARS, plot_bars, plot_profile
from plsreport.figures.style import BLUE, PAGE_WIDTH, PALE, REFERENCE_LINE, Labels, Tables


def importance_figure(sheets: Tables, labels: Labels) -> Figure:
    ranked = sheets["VIP"]
    names, values = ranked["variable"].to_numpy()[:MOST_BARS], ranked["vip"].to_numpy(float)[:MOST_BARS]
    figure, panels = new_figure(1 if len(ranked) <= MOST_BARS else 2)
    # Rounding must not decide the colour of a VIP that is exactly 1.
    height = plot_bars(panels[0], names, values, [BLUE if value > 1 + 1e-9 else PALE for value in values])
    panels[0].axvline(1, gapcolor="white", **REFERENCE_LINE)
    panels[0].set_xlabel(labels["vip"])
    if len(panels) == 1:
        arrange(figure, 5.0, [height])
        return figure

    in_column_order = sheets["X_Loadings"]["variable"].to_numpy()
    values = ranked.set_index("variable")["vip"].reindex(in_column_order).to_numpy(float)
    plot_profile(panels[1], in_column_order, values, labels)
    panels[1].axhline(1, gapcolor="white", **REFERENCE_LINE)
    panels[1].set_ylim(bottom=0)
    panels[1].set_ylabel(labels["vip_short"])
    arrange(figure, PAGE_WIDTH, [0.9 * height, 1.4], headings=[labels["highest"], labels["all_predictors"]])
    return figure
