"""The function that draws each figure of the catalogue."""

from plsreport.figures.core_figures import SEVEN_FIGURES
from plsreport.figures.influence import influence_figure
from plsreport.figures.permutation import permutation_figure
from plsreport.figures.selection import selection_figure
from plsreport.figures.spectra import spectra_figure
from plsreport.figures.textbook import coefficient_figure, inner_relation_figure

DRAWERS = {
    **SEVEN_FIGURES,
    "08_cross_validation": selection_figure,
    "09_permutation_test": permutation_figure,
    "10_influence": influence_figure,
    "11_t1_u1": inner_relation_figure,
    "12_coefficients": coefficient_figure,
    "13_spectra": spectra_figure,
}
