"""The seven figures that every analysis has."""

from pathlib import Path

from plsreport.figures.agreement import predicted_figure, sequence_figure
from plsreport.figures.importance import importance_figure
from plsreport.figures.latent import biplot_figure, loading_figure, score_figure
from plsreport.figures.png import save_pngs
from plsreport.figures.residuals import residual_figure
from plsreport.figures.style import Labels, Tables, figure_style

SEVEN_FIGURES = {
    "01_score_plot": score_figure,
    "02_loading_plot": loading_figure,
    "03_biplot": biplot_figure,
    "04_pred_vs_actual": predicted_figure,
    "05_variable_importance": importance_figure,
    "06_true_vs_pred_line": sequence_figure,
    "07_residual_diagnostics": residual_figure,
}


def save_seven(sheets: Tables, labels: Labels, font: Path | None, folder: Path, dpi: int) -> None:
    with figure_style(font):
        save_pngs(((name, drawer(sheets, labels)) for name, drawer in SEVEN_FIGURES.items()), folder, dpi)
