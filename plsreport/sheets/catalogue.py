"""Every sheet and figure that a bundle can hold, in order, and the formulas behind each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from plsreport.sheets.formulas import FORMULAS, Formula

Parameters = Mapping[str, Any]
Condition = Callable[[Parameters], bool]


@dataclass(frozen=True)
class SheetKind:
    name: str
    formulas: tuple[str, ...]
    # Formulas that hold only in some runs, each with its test of the Parameters sheet.
    sometimes: Mapping[str, Condition] = field(default_factory=dict)
    # Rows name samples or show their values, so a public site leaves the sheet out.
    per_sample: bool = False
    # A public report still needs it, for a scatter plot or a count, and gets it without the samples' names.
    is_summarised: bool = False
    # The column of message keys, the sections of the words that hold them, and the column that gets the wording.
    worded: tuple[str, str, str] | None = None

    def formulas_for(self, parameters: Parameters) -> list[Formula]:
        keys = [*self.formulas, *(key for key, applies in self.sometimes.items() if applies(parameters))]
        return sorted((FORMULAS[key] for key in keys), key=lambda formula: formula.number)


@dataclass(frozen=True)
class FigureKind:
    name: str
    sheet: str
    # Its place in the report. Figure numbers follow this order, not the file names.
    position: int
    applies: Condition = lambda parameters: True
    position_for_spectra: int | None = None
    # It shows rows in order, or whole, so a public site leaves it out.
    per_sample: bool = False


def _when(parameter: str, *values: str) -> Condition:
    return lambda parameters: parameters.get(parameter) in values


def _has(parameter: str) -> Condition:
    return lambda parameters: parameter in parameters


def _treated_by(step: str) -> Condition:
    return lambda parameters: step in parameters.get("preprocess", "")


_TREATED = {step: _treated_by(step) for step in ("snv", "msc", "detrend", "savgol")}
_SUMMARISED: dict[str, Any] = {"per_sample": True, "is_summarised": True}
_BOOTSTRAPPED = {"bootstrap": _when("interval", "bootstrap")}
_SCALED = {"centering": _when("scale", "center"), "pareto": _when("scale", "pareto")}

SHEETS = {
    kind.name: kind
    for kind in (
        SheetKind(
            "Parameters",
            ("dimensions", "convergence"),
            {"kennard_stone": _when("split", "kennard-stone")},
            worded=("parameter", "parameter", "meaning"),
        ),
        SheetKind("Raw_Preview", ("dimensions",), per_sample=True),
        SheetKind("Processed_Preview", ("standardize",), _SCALED | _TREATED, per_sample=True),
        SheetKind("Preprocess_Info", ("standardize",), _SCALED, **_SUMMARISED, worded=("step", "read step", "detail")),
        SheetKind("X_Scores", ("decomposition", "x_weights", "x_scores"), **_SUMMARISED),
        SheetKind("X_Loadings", ("decomposition", "loadings", "deflation")),
        SheetKind(
            "Coefficients",
            ("matrices", "rotation", "coefficients", "prediction", "original_scale"),
            {
                "standardized_coefficients": _when("scale", "center", "pareto"),
                "jackknife": _when("interval", "jackknife"),
                "selectivity_ratio": lambda parameters: "spectrum" in parameters and parameters["n_responses"] > 1,
                **_BOOTSTRAPPED,
            },
        ),
        SheetKind("VIP", ("vip",), _BOOTSTRAPPED | {"selectivity_ratio": _has("spectrum")}),
        SheetKind("Evaluation", ("r2", "rmse", "mae", "r2_adjusted", "bias"), {"nested_cv": _has("outer_folds")}),
        SheetKind("Explained_Variance", ("x_variance", "y_variance", "cumulative_variance")),
        SheetKind("Predictions", ("prediction",), {"nested_cv": _has("outer_folds")}, **_SUMMARISED),
        # Its formulas are those of its figures' sheets.
        SheetKind("Charts_Index", ()),
        SheetKind("Formula_Map", ("dimensions",)),
        SheetKind("Scaling", ("standardize",), _SCALED),
        SheetKind("X_Weights", ("x_weights",)),
        SheetKind("Y_Loadings", ("y_weights", "loadings")),
        SheetKind("Y_Scores", ("y_scores",), **_SUMMARISED),
        SheetKind("Convergence", ("convergence",)),
        SheetKind("Cross_Validation", ("rmsecv", "q2")),
        SheetKind("Component_Selection", ("q2", "pooled_error"), {"one_sigma": _when("select", "onesigma")}),
        SheetKind("Nested_CV", ("nested_cv",)),
        SheetKind("Permutation_Test", ("q2", "permutation")),
        SheetKind("Permutation_Null", ("q2", "permutation")),
        SheetKind("Outliers", ("t2", "t2_limit", "q_residual", "q_limit"), **_SUMMARISED),
        SheetKind("Prediction_Interval", ("prediction_interval",)),
        SheetKind("Categories", ("indicator",)),
        SheetKind("Checks", ("correlation", "cook"), worded=("check", "check", "detail")),
        SheetKind("Correlations", ("correlation",)),
        SheetKind("VIF", ("vif",)),
        SheetKind("Component_Q2", ("q2_h",)),
        SheetKind("Inner_Relation", ("x_scores", "y_scores", "correlation", "inner_relation")),
        SheetKind("Explanatory_Power", ("redundancy",)),
        SheetKind("OLS_Comparison", ("r2", "rmse", "ols")),
        SheetKind("OLS_Coefficients", ("original_scale", "ols")),
        SheetKind("Calibration", ("r2", "rmse", "bias", "sep", "slope", "rpd")),
        SheetKind("Bands", ("vip", "selectivity_ratio")),
        SheetKind("Pretreatment", (), _TREATED),
        SheetKind("Spectral_Ranges", ("dimensions",)),
        SheetKind("Spectral_Axis", ("dimensions",), _TREATED),
        SheetKind("Spectra", ("dimensions",), _TREATED, per_sample=True),
        # It reads the other sheets, and stays last.
        SheetKind(
            "Formula_Check",
            ("r2", "r2_adjusted", "rmse", "mae", "cumulative_variance", "vip", "prediction"),
            per_sample=True,
        ),
    )
}

FIGURES = {
    kind.name: kind
    for kind in (
        FigureKind("01_score_plot", "X_Scores", 1),
        FigureKind("02_loading_plot", "X_Loadings", 2),
        FigureKind("03_biplot", "X_Loadings", 31),
        FigureKind("04_pred_vs_actual", "Predictions", 3),
        FigureKind("05_variable_importance", "VIP", 30, position_for_spectra=6),
        FigureKind("06_true_vs_pred_line", "Predictions", 32, per_sample=True),
        FigureKind("07_residual_diagnostics", "Predictions", 4),
        FigureKind("08_cross_validation", "Cross_Validation", 10),
        FigureKind("09_permutation_test", "Permutation_Null", 11),
        FigureKind("10_influence", "Outliers", 20),
        # With one component, the score plot is t1 against u1 already.
        FigureKind("11_t1_u1", "Inner_Relation", 21, lambda parameters: parameters["n_components"] > 1),
        FigureKind("12_coefficients", "Coefficients", 22),
        FigureKind("13_spectra", "Spectra", 5, per_sample=True),
    )
}

# The formulas that give a quantity, by its column or parameter name. Sheet.name wins over the bare name, and
# r stands for r1, r2 and so on.
COLUMN_FORMULAS = {
    **dict.fromkeys(("n", "n_samples", "n_train", "n_predictors", "n_responses"), ("dimensions",)),
    **{name: (name,) for name in ("r2", "rmse", "mae", "bias", "vip", "rmsecv", "q2", "pooled_error")},
    "tolerance": ("convergence",),
    "n_important": ("vip",),
    "headline_r2": ("r2",),
    "r2_adj": ("r2_adjusted",),
    "var_x": ("x_variance",),
    "var_y": ("y_variance",),
    "cum_var_x": ("cumulative_variance",),
    "cum_var_y": ("cumulative_variance",),
    "coefficient": ("coefficients", "original_scale"),
    "standardized": ("coefficients",),
    "predicted": ("prediction",),
    "residual": ("prediction",),
    "Component_Selection.se": ("pooled_error",),
    **dict.fromkeys(("se", "lower", "upper"), ("jackknife", "bootstrap")),
    **{name: (name,) for name in ("t2", "t2_limit", "q_limit")},
    "Outliers.q": ("q_residual",),
    "p_value": ("permutation",),
    "half_width": ("prediction_interval",),
    **{name: (name,) for name in ("vif", "sep", "rpd", "selectivity_ratio")},
    "VIF.tolerance": ("vif",),
    "rpiq": ("rpd",),
    "Calibration.slope": ("slope",),
    "Correlations.r2": ("correlation",),
    **dict.fromkeys(("press", "ss_before", "q2_h", "q2_cum", "refit_q2_h"), ("q2_h",)),
    **dict.fromkeys(("r2_ols", "rmse_ols"), ("ols",)),
    "r2_pls": ("r2",),
    "rmse_pls": ("rmse",),
    "r": ("correlation",),
    **dict.fromkeys(("rd", "rd_total"), ("redundancy",)),
}
