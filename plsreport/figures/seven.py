"""The seven figures that every analysis has."""

from pathlib import Path

from matplotlib.figure import Figure

from plsreport.figures.png import save_pngs
from plsreport.figures.style import Labels, Tables, figure_style


def blank_figure(sheets: Tables, labels: Labels) -> Figure:
    return Figure(figsize=(5, 3))


SEVEN_FIGURES = dict.fromkeys(
    (
        "01_score_plot",
        "02_loading_plot",
        "03_biplot",
        "04_pred_vs_actual",
        "05_variable_importance",
        "06_true_vs_pred_line",
        "07_residual_diagnostics",
    ),
    blank_figure,
)


def save_seven(sheets: Tables, labels: Labels, font: Path | None, folder: Path, dpi: int) -> None:
    with figure_style(font):
        save_pngs(((name, drawer(sheets, labels)) for name, drawer in SEVEN_FIGURES.items()), folder, dpi)
