"""Sheets in, matplotlib figures out. matplotlib is slow to import, so it is imported on first use."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from plsreport.sheets import Sheets
    from plsreport.words import Words

# What a stand-alone script needs for `save_seven`, each module after those that it imports.
SEVEN_MODULES = (
    *("style", "lettering", "layout", "placer", "thinning", "marks"),
    *("latent", "importance", "agreement", "residuals", "png", "seven"),
)


def draw(name: str, sheets: "Sheets", words: "Words") -> "Figure":
    from plsreport.figures.drawers import DRAWERS
    from plsreport.figures.fonts import font_for
    from plsreport.figures.style import figure_style

    labels = words.section("label")
    with figure_style(font_for(sheets, labels)):
        return DRAWERS[name](sheets, labels)


def save_figures(sheets: "Sheets", words: "Words", folder: Path, dpi: int, progress: Callable[[float], None]) -> None:
    """Write `<name>.png` for each figure that the sheets support, reporting the fraction done."""
    from plsreport.figures.drawers import DRAWERS
    from plsreport.figures.fonts import font_for
    from plsreport.figures.png import save_pngs
    from plsreport.figures.style import figure_style

    labels = words.section("label")
    with figure_style(font_for(sheets, labels)):
        figures = ((kind.name, DRAWERS[kind.name](sheets, labels)) for kind in sheets.figures)
        save_pngs(figures, folder, dpi, lambda done: progress(done / len(sheets.figures)))
