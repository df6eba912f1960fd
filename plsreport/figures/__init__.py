"""Sheets in, matplotlib figures out. matplotlib is slow to import, so it is imported on first use."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from plsreport.sheets import Sheets
    from plsreport.spec import Spec
    from plsreport.words import Words

# What a stand-alone script needs for `save_seven`, each module after those that it imports.
SEVEN_MODULES = (
    *("style", "lettering", "layout", "placer", "thinning", "marks"),
    *("along_axis", "latent", "importance", "agreement", "residuals", "png", "seven"),
)


def draw(name: str, sheets: "Sheets", words: "Words") -> "Figure":
    from plsreport.figures.drawers import DRAWERS
    from plsreport.figures.fonts import font_for
    from plsreport.figures.style import figure_style

    labels = words.section("label")
    with figure_style(font_for(sheets, labels)):
        return DRAWERS[name](sheets, labels)


def save_figures(
    sheets: "Sheets", words: "Words", folder: Path, spec: "Spec", progress: Callable[[float], None]
) -> None:
    """Write each figure as PNG, and in any other format asked for, reporting the fraction done."""
    from plsreport.figures.drawers import DRAWERS
    from plsreport.figures.fonts import font_for
    from plsreport.figures.png import save_pngs
    from plsreport.figures.style import figure_style
    from plsreport.figures.vector import save_vector

    labels = words.section("label")
    font = font_for(sheets, labels)

    def drawn(name: str) -> tuple[str, "Figure"]:
        figure = DRAWERS[name](sheets, labels)
        for kind in (kind for kind in spec.figure_format if kind != "png"):
            save_vector(figure, folder / name, kind, has_cjk=font is not None)
        return name, figure

    with figure_style(font):
        names = [kind.name for kind in sheets.figures]
        save_pngs(map(drawn, names), folder, spec.dpi, lambda done: progress(done / len(names)))
