"""The table that spectroscopists publish: the reference values and the errors of each set."""

from plsreport.calc.statistics.spectroscopy import calibration_figures
from plsreport.calc.study import Study
from plsreport.sheets.declarations import Frames, Parameters, SheetKind, Topic, Values
from plsreport.topics.frames import rows_by_response
from plsreport.topics.performance import ERRORS

FORMULAS = {
    (54, "sep"): r"\mathrm{SEP} = \sqrt{\frac{1}{n - 1} \sum_{i=1}^{n} (\hat{y}_i - y_i - \mathrm{Bias})^2}",
    (55, "slope"): r"\mathrm{Slope} = "
    r"\frac{\sum_{i=1}^{n} (y_i - \bar{y}) \, \hat{y}_i}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    (56, "rpd"): r"\mathrm{RPD} = \frac{\sigma_y}{\mathrm{SEP}}, \qquad \mathrm{RPIQ} = "
    r"\frac{\mathrm{IQR}_y}{\mathrm{RMSE}}",
}
_COLUMNS = (
    *ERRORS,
    Values("sep", "response", "sep"),
    Values("slope", "ratio", "slope"),
    Values("rpd rpiq", "column", "rpd"),
    Values("min max mean sd", "column"),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    if not study.axis:
        return {}, {}
    sets = {}
    for name, (observed, predicted) in study.outcomes.items():
        errors = {key: study.performance[name][key] for key in ("r2", "rmse", "bias")}
        sets[name] = {"n": len(observed), **errors, **calibration_figures(observed, predicted)}
    return {"Calibration": rows_by_response(study.responses, sets)}, {}


TOPIC = Topic(fill, FORMULAS, [SheetKind("Calibration", 35, "r2 rmse bias sep slope rpd", "response set", _COLUMNS)])
