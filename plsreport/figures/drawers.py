"""The function that draws each figure of the catalogue."""

from plsreport.figures.seven import SEVEN_FIGURES, blank_figure

DRAWERS = {**SEVEN_FIGURES, "08_cross_validation": blank_figure}
