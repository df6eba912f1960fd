"""The function that draws each figure of the catalogue."""

from plsreport.figures.selection import selection_figure
from plsreport.figures.seven import SEVEN_FIGURES

DRAWERS = {**SEVEN_FIGURES, "08_cross_validation": selection_figure}
