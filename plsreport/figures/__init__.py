"""Sheets in, matplotlib figures out. matplotlib is slow to import, so it is imported on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from plsreport.sheets.collection import Sheets
    from plsreport.spec import Spec
    from plsreport.wording.words import Words


def draw(name: str, sheets: Sheets, words: Words) -> Figure:
    from plsreport.figures.drawers import DRAWERS
    from plsreport.figures.fonts import font_for
    from plsreport.figures.style import figure_style

    labels = words.section("label")
    with figure_style(font_for(sheets, labels)):
        return DRAWERS[name](sheets, labels)


@dataclass(frozen=True)
class Order:
    """The figures to write. It is plain data, so that another process can take it."""

    names: list[str]
    tables: dict[str, Any]
    labels: dict[str, str]
    folder: Path
    dpi: int
    vector_formats: list[str]

    @classmethod
    def of(cls, sheets: Sheets, words: Words, folder: Path, spec: Spec) -> Order:
        names, vector_formats = [kind.name for kind in sheets.figures], [k for k in spec.figure_format if k != "png"]
        return cls(names, dict(sheets), words.section("label"), folder, spec.dpi, vector_formats)


def save_figures(order: Order, progress: Callable[[float], None] = lambda done: None) -> None:
    """Write each figure as PNG, and in any other format asked for, reporting the fraction done."""
    from plsreport.figures.drawers import DRAWERS
    from plsreport.figures.fonts import font_for
    from plsreport.figures.png import save_pngs
    from plsreport.figures.style import figure_style
    from plsreport.figures.vector import save_vector

    font = font_for(order.tables, order.labels)

    def drawn(name: str) -> tuple[str, Figure]:
        figure = DRAWERS[name](order.tables, order.labels)
        for kind in order.vector_formats:
            save_vector(figure, order.folder / name, kind, has_cjk=font is not None)
        return name, figure

    with figure_style(font):
        save_pngs(map(drawn, order.names), order.folder, order.dpi, lambda done: progress(done / len(order.names)))
