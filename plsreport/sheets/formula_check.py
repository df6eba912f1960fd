"""Formula_Check: spreadsheet formulas that recompute the main results, so that they can be audited with no Python.

A formula holds only cell addresses and this module's own text. Names are matched here, and never by the spreadsheet.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from plsreport.sheets.declarations import Formula
from plsreport.sheets.grid import cell_address, rows_held
from plsreport.wording.words import Words

COLUMNS = ["quantity", "response", "item", "formula", "stored", "recomputed", "difference", "result", "note"]
LIVE_COLUMNS = ("stored", "recomputed", "difference", "result")
OK, DIFFERS, NOT_CHECKED = "ok", "differs", "not checked"
# The most that the sheet checks of each.
LIMITS = {"responses": 10, "components": 20, "predictors": 10, "samples": 5}
_ALLOWED = "1E-7"
_METRICS = {"r2": "r2", "r2_adj": "r2_adjusted", "rmse": "rmse", "mae": "mae"}
# For each set of Evaluation: the set of its rows in Predictions, and their column.
_PREDICTED = {
    "train": ("train", "predicted"),
    "cv": ("train", "cv_predicted"),
    "nested_cv": ("train", "nested_predicted"),
    "test": ("test", "predicted"),
}


class _OutOfReachError(Exception):
    """The workbook lacks what a check needs. The argument is the key of the reason."""


@dataclass(frozen=True)
class _Recipe:
    expression: str
    note: str
    allowed: str = _ALLOWED


@dataclass(frozen=True)
class _Check:
    sheet: str
    column: str
    row: int
    formula: str
    recipe: Callable[[], _Recipe]
    response: Any = None
    item: Any = None


class _Book:
    """The addresses of the sheets' cells, by column name and row position."""

    def __init__(self, frames: Mapping[str, pd.DataFrame], parameters: Mapping[str, Any]) -> None:
        self.frames, self.parameters = frames, parameters
        self.count = int(parameters["n_components"])
        self.responses = frames["Y_Loadings"]["response"].tolist()

    def rows(self, sheet: str, column: str, value: Any) -> np.ndarray:
        return np.flatnonzero(self.frames[sheet][column] == value)

    def cell(self, sheet: str, column: str, row: int) -> str:
        return f"{sheet}!{self._address(sheet, column, row)}"

    def down(self, sheet: str, column: str, first: int, last: int) -> str:
        return f"{self.cell(sheet, column, first)}:{self._address(sheet, column, last)}"

    def components(self, sheet: str, letter: str, row: int) -> str:
        return f"{self.cell(sheet, f'{letter}1', row)}:{self._address(sheet, f'{letter}{self.count}', row)}"

    def parameter(self, name: str) -> str:
        return self.cell("Parameters", "value", self.rows("Parameters", "parameter", name)[0])

    def y_scaling(self, column: str, response: Any) -> str:
        return self.cell("Scaling", column, self.rows("Scaling", "role", "y")[self.responses.index(response)])

    def allowed(self, response: Any) -> str:
        """The difference allowed in a response's units. The second term is room for the digits that a cell drops."""
        return f"{_ALLOWED}*{self.y_scaling('sd', response)}+1E-13*ABS({self.y_scaling('mean', response)})"

    def _address(self, sheet: str, column: str, row: int) -> str:
        frame = self.frames[sheet]
        if row >= rows_held(frame):
            raise _OutOfReachError("cut_short")
        return cell_address(row, list(frame.columns).index(column))


def formula_check(
    frames: Mapping[str, pd.DataFrame], parameters: Mapping[str, Any], formulas: Mapping[str, Formula], words: Words
) -> pd.DataFrame:
    book = _Book(frames, parameters)
    checks = [*_metric_checks(book), *_variance_checks(book), *_vip_checks(book), *_prediction_checks(book)]
    rows = [_row(book, check, formulas[check.formula].number, position, words) for position, check in enumerate(checks)]
    return pd.DataFrame([*rows, *_rows_left_out(book, words)], columns=COLUMNS, dtype=object)


def _row(book: _Book, check: _Check, number: int, position: int, words: Words) -> dict[str, Any]:
    row = {"quantity": check.column, "response": check.response, "item": check.item, "formula": number}
    try:
        row["stored"] = "=" + book.cell(check.sheet, check.column, check.row)
        recipe = check.recipe()
    except _OutOfReachError as reason:
        return row | {"result": NOT_CHECKED, "note": words(f"formula_check.{reason}")}
    stored, recomputed, difference = (cell_address(position, COLUMNS.index(name)) for name in LIVE_COLUMNS[:3])
    return row | {
        "recomputed": "=" + recipe.expression,
        "difference": f"={recomputed}-{stored}",
        "result": f'=IFERROR(IF(ABS({difference})<={recipe.allowed},"{OK}","{DIFFERS}"),"{DIFFERS}")',
        "note": words(f"formula_check.{recipe.note}"),
    }


def _rows_left_out(book: _Book, words: Words) -> Iterator[dict[str, Any]]:
    totals = {
        "responses": len(book.responses),
        "components": book.count,
        "predictors": len(book.frames["VIP"]),
        "samples": len(book.frames["X_Scores"]),
    }
    for name, total in totals.items():
        if total > LIMITS[name]:
            yield {"note": words(f"formula_check.first_{name}", shown=LIMITS[name], total=total)}


def _metric_checks(book: _Book) -> Iterator[_Check]:
    evaluation = book.frames["Evaluation"]
    for response in book.responses[: LIMITS["responses"]]:
        for row in book.rows("Evaluation", "response", response).tolist():
            name = evaluation["set"].iat[row]
            for column, formula in _METRICS.items():
                if pd.notna(evaluation[column].iat[row]):
                    recipe = partial(_metric, book, column, response, name)
                    yield _Check("Evaluation", column, row, formula, recipe, response, name)


def _metric(book: _Book, metric: str, response: Any, name: str) -> _Recipe:
    if name == "cv" and float(book.parameters.get("repeats", 1)) > 1:
        raise _OutOfReachError("repeated")
    (label, source) = _PREDICTED[name]
    rows = book.rows("Predictions", "response", response)
    sets, observed, predicted = (
        book.down("Predictions", each, rows[0], rows[-1]) for each in ("set", "observed", source)
    )
    chosen, n = f'({sets}="{label}")', f'COUNTIF({sets},"{label}")'
    squares = f"SUMPRODUCT({chosen}*({observed}-{predicted})^2)"
    total = f'SUMPRODUCT({chosen}*({observed}-SUMIF({sets},"{label}",{observed})/{n})^2)'
    note = f"from_{source}"
    if metric == "r2":
        return _Recipe(f"1-{squares}/{total}", note)
    if metric == "r2_adj":
        return _Recipe(f"1-{squares}/{total}*({n}-1)/({n}-{book.parameter('n_components')}-1)", note)
    if metric == "rmse":
        return _Recipe(f"SQRT({squares}/{n})", note, book.allowed(response))
    return _Recipe(f"SUMPRODUCT({chosen}*ABS({observed}-{predicted}))/{n}", note, book.allowed(response))


def _variance_checks(book: _Book) -> Iterator[_Check]:
    for share in ("var_x", "var_y"):
        for row in range(min(book.count, LIMITS["components"])):
            recipe = partial(_cumulative, book, share, row)
            yield _Check("Explained_Variance", f"cum_{share}", row, "cumulative_variance", recipe, item=row + 1)


def _cumulative(book: _Book, share: str, row: int) -> _Recipe:
    return _Recipe(f"SUM({book.down('Explained_Variance', share, 0, row)})", "from_shares")


def _vip_checks(book: _Book) -> Iterator[_Check]:
    for row, variable in enumerate(book.frames["VIP"]["variable"].head(LIMITS["predictors"])):
        yield _Check("VIP", "vip", row, "vip", partial(_vip, book, variable), item=variable)


def _vip(book: _Book, variable: Any) -> _Recipe:
    weights = book.components("X_Weights", "w", book.rows("X_Weights", "variable", variable)[0])
    # SSY of (15) is var_y times a constant, which cancels.
    shares = book.down("Explained_Variance", "var_y", 0, book.count - 1)
    weighted = f"SUMPRODUCT(MMULT({weights}^2,{shares}))"
    return _Recipe(f"SQRT({book.parameter('n_predictors')}*{weighted}/SUM({shares}))", "from_weights")


def _prediction_checks(book: _Book) -> Iterator[_Check]:
    samples = book.frames["Predictions"]["sample"]
    for response in book.responses[: LIMITS["responses"]]:
        for position, row in enumerate(book.rows("Predictions", "response", response)[: LIMITS["samples"]].tolist()):
            recipe = partial(_prediction, book, response, position)
            yield _Check("Predictions", "predicted", row, "prediction", recipe, response, samples.iat[row])


def _prediction(book: _Book, response: Any, position: int) -> _Recipe:
    variables = book.frames["X_Weights"]["variable"]
    if book.parameters.get("preprocess", "none") != "none":
        return _from_scores(book, response, position, "scores_preprocessed")
    if not variables.isin(book.frames["Raw_Preview"].columns).all():
        return _from_scores(book, response, position, "scores_wide")
    if len(book.frames["X_Scores"]) != book.parameters["n_rows"]:
        return _from_scores(book, response, position, "scores_dropped")
    return _from_raw(book, response, position, variables.tolist())


def _from_raw(book: _Book, response: Any, position: int, variables: list[str]) -> _Recipe:
    """A term for each predictor. Raw_Preview has few columns, and so the formula is short."""
    intercept, *slopes = (
        book.cell("Coefficients", "coefficient", row) for row in book.rows("Coefficients", "response", response)
    )
    gaps = book.frames["Raw_Preview"][variables].iloc[position].isna().tolist()
    values = [
        book.cell("Scaling", "fill", row) if is_gap else book.cell("Raw_Preview", variable, position)
        for row, variable, is_gap in zip(book.rows("Scaling", "role", "x"), variables, gaps, strict=True)
    ]
    terms = [f"{value}*{slope}" for value, slope in zip(values, slopes, strict=True)]
    return _Recipe("+".join([intercept, *terms]), "from_filled" if any(gaps) else "from_raw", book.allowed(response))


def _from_scores(book: _Book, response: Any, position: int, note: str) -> _Recipe:
    scores = book.components("X_Scores", "t", position)
    loadings = book.components("Y_Loadings", "q", book.responses.index(response))
    mean, divisor = book.y_scaling("mean", response), book.y_scaling("divisor", response)
    return _Recipe(f"{mean}+{divisor}*SUMPRODUCT({scores},{loadings})", note, book.allowed(response))
