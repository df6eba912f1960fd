"""Predictors that are a spectrum: its axis, its pretreatment, some spectra, and the important bands."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array
from plsreport.calc.learning.pretreatment import DETREND_DEGREE, PRETREATMENTS
from plsreport.calc.statistics.spectroscopy import important_bands, selectivity_ratios
from plsreport.calc.study import Study
from plsreport.sheets.declarations import Condition, FigureKind, Frames, Parameters, SheetKind, Topic, Values
from plsreport.topics.frames import by_component

SHOWN_SPECTRA, SHOWN_POINTS = 12, 1000

FORMULAS = {
    (49, "snv"): r"z_{ij} = \frac{x_{ij} - \bar{x}_i}{s_i}",
    (50, "msc"): r"x_{ij} = \alpha_i + \gamma_i m_j + e_{ij}, \qquad z_{ij} = \frac{x_{ij} - \alpha_i}{\gamma_i}",
    (51, "detrend"): r"z_{ij} = x_{ij} - (d_{i0} + d_{i1} \lambda_j + d_{i2} \lambda_j^2)",
    (52, "savgol"): r"z_{ij} = \sum_{l=-v}^{v} g_l \, x_{i, j + l}",
    (57, "selectivity_ratio"): r"\mathrm{SR}_j = \frac{r^2(x_j, \hat{y})}{1 - r^2(x_j, \hat{y})}",
}


def _treated_by(step: str) -> Condition:
    return lambda parameters: step in parameters.get("preprocess", "")


TREATED = {step: _treated_by(step) for step in PRETREATMENTS}
_PLACES = Values("variable", "text"), Values("position", "column"), Values("segment", "count")
_EXTENT = Values("first last", "text"), Values("start end", "column"), Values("n", "count")
_PEAK = Values("peak", "column"), *(Values(name, "ratio", name) for name in ("vip", "selectivity_ratio"))
_SETTINGS = Values("window order derivative", "column")
_LEARNED = Values("fill msc_reference", "column")
_SHOWN = Values("raw treated", "column")
SHEETS = (
    SheetKind("Bands", 36, "vip selectivity_ratio", "rank", (Values("rank", "count"), *_EXTENT, _PLACES[0], *_PEAK)),
    SheetKind("Pretreatment", 37, "", "method", (Values("method", "text"), _SETTINGS), TREATED),
    SheetKind("Spectral_Ranges", 38, "dimensions", "segment", (Values("segment", "count"), *_EXTENT)),
    SheetKind("Spectral_Axis", 39, "dimensions", "variable", (*_PLACES, _LEARNED), TREATED),
    SheetKind("Spectra", 40, "dimensions", "variable", (*_PLACES, _SHOWN), TREATED, per_sample=True),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    axis, prepared, steps = study.axis, study.prepared, study.spec.preprocess
    if not axis:
        return {}, {}
    places = pd.DataFrame({"variable": study.dataset.variables, "position": axis.positions, "segment": axis.segments})
    sheets = {"Spectral_Axis": places, "Spectral_Ranges": _ranges(places), "Spectra": _some_spectra(study, places)}
    if steps:
        sheets["Spectral_Axis"] = places.assign(**{"fill": prepared.fill, **prepared.transforms.saved()})
        sheets["Pretreatment"] = pd.DataFrame(map(_described, steps)).astype({"window": float})
    if bands := list(_bands(places[prepared.varying], study.model.vip, selectivity_ratios(study.model).max(axis=1))):
        ranked = pd.DataFrame(bands).sort_values("vip", key=lambda vip: -vip.round(10), kind="stable")
        sheets["Bands"] = ranked.reset_index(drop=True).rename(lambda row: row + 1).reset_index(names="rank")
    return sheets, {
        "spectrum": axis.unit,
        "preprocess": ", ".join(steps) or "none",
        "n_bands": len(bands),
        "n_spectra_shown": min(SHOWN_SPECTRA, len(study.design.train)),
    }


def _described(step: str) -> dict[str, Any]:
    name, *settings = step.split(":")
    window, order, derivative = (
        map(int, settings) if settings else (None, DETREND_DEGREE if name == "detrend" else None, None)
    )
    numbers = {"window": window, "order": order, "derivative": derivative}
    return {"method": name} | {key: np.nan if value is None else value for key, value in numbers.items()}


def _extent(places: pd.DataFrame) -> dict[str, Any]:
    low, high = (places.loc[find] for find in (places["position"].idxmin(), places["position"].idxmax()))
    ends = {"start": low["position"], "end": high["position"], "first": low["variable"], "last": high["variable"]}
    return ends | {"n": len(places)}


def _ranges(places: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"segment": number, **_extent(part)} for number, part in places.groupby("segment"))


def _some_spectra(study: Study, places: pd.DataFrame) -> pd.DataFrame:
    """Training spectra from the lowest value of the first response to the highest."""

    def spread(total: int, most: int) -> np.ndarray:
        return np.linspace(0, total - 1, min(total, most)).round().astype(int)

    train = study.design.train
    rows = train[np.argsort(study.y[train, 0], kind="stable")[spread(len(train), SHOWN_SPECTRA)]]
    raw, points = study.dataset.x[rows], spread(len(places), SHOWN_POINTS)
    columns = by_component("raw", raw.T[points])
    if study.spec.preprocess:
        columns |= by_component("treated", study.prepared.transforms.apply(raw).T[points])
    return places.iloc[points].reset_index(drop=True).assign(**columns)


def _bands(places: pd.DataFrame, vip: Array, ratios: Array) -> Iterator[dict[str, Any]]:
    for members in important_bands(vip, places.index.to_numpy(), places["segment"].to_numpy()):
        peak = members[vip[members].round(10).argmax()]
        at_peak = {"peak": places["position"].iat[peak], "variable": places["variable"].iat[peak], "vip": vip[peak]}
        yield _extent(places.iloc[members]) | at_peak | {"selectivity_ratio": ratios[peak]}


TOPIC = Topic(fill, FORMULAS, SHEETS, [FigureKind("13_spectra", "Spectra", 5, per_sample=True)])
