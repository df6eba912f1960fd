"""The sheets of predictors that are a spectrum: its axis, its pretreatment, some spectra, and the important bands."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array
from plsreport.calc.learning.pretreatment import DETREND_DEGREE
from plsreport.calc.learning.scaling import fill_gaps
from plsreport.calc.statistics.spectroscopy import important_bands, selectivity_ratios
from plsreport.calc.study import Predictors, Study
from plsreport.intake.columns.axis import Axis
from plsreport.intake.dataset import Dataset
from plsreport.sheets.collection import Frames
from plsreport.topics.model import by_component, by_response

SHOWN_SPECTRA, SHOWN_POINTS = 12, 1000


def spectrum_sheets(
    dataset: Dataset, study: Study, predictors: Predictors, axis: Axis, sheets: Frames
) -> tuple[Frames, dict[str, Any]]:
    """The new sheets, those that gain the selectivity ratio, and the rows for Parameters."""
    treatment, ratios = predictors.treatment, selectivity_ratios(study.model)
    places = pd.DataFrame({"variable": dataset.variables, "position": axis.positions, "segment": axis.segments})
    learned = {"fill": predictors.fill, "msc_reference": treatment.reference} if treatment.steps else {}
    highest = pd.Series(ratios.max(axis=1), index=study.variables)
    added = {
        "Spectral_Axis": places.assign(**{name: values for name, values in learned.items() if values is not None}),
        "Spectral_Ranges": _ranges(places),
        "Spectra": _some_spectra(dataset, study, predictors, places),
        "VIP": sheets["VIP"].assign(selectivity_ratio=highest[sheets["VIP"]["variable"]].to_numpy()),
    }
    if len(study.responses) > 1:
        added["Coefficients"] = sheets["Coefficients"].assign(selectivity_ratio=by_response(ratios))
    if treatment.steps:
        added["Pretreatment"] = pd.DataFrame(map(_described, treatment.steps)).astype({"window": float})
    if bands := list(_bands(places[predictors.varying], study.model.vip, highest.to_numpy())):
        ranked = pd.DataFrame(bands).sort_values("vip", key=lambda vip: -vip.round(10), kind="stable")
        added["Bands"] = ranked.reset_index(drop=True).rename(lambda row: row + 1).reset_index(names="rank")
    facts = {"spectrum": axis.unit, "preprocess": ", ".join(treatment.steps) or "none", "n_bands": len(bands)}
    return added, facts | {"n_spectra_shown": min(SHOWN_SPECTRA, len(study.design.train))}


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


def _some_spectra(dataset: Dataset, study: Study, predictors: Predictors, places: pd.DataFrame) -> pd.DataFrame:
    """Training spectra from the lowest value of the first response to the highest."""

    def spread(total: int, most: int) -> np.ndarray:
        return np.linspace(0, total - 1, min(total, most)).round().astype(int)

    train = study.design.train
    rows = train[np.argsort(study.y[train, 0], kind="stable")[spread(len(train), SHOWN_SPECTRA)]]
    raw, points = dataset.x[rows], spread(len(places), SHOWN_POINTS)
    columns = by_component("raw", raw.T[points])
    if predictors.treatment.steps:
        columns |= by_component("treated", predictors.treatment.apply(fill_gaps(raw, predictors.fill)).T[points])
    return places.iloc[points].reset_index(drop=True).assign(**columns)


def _bands(places: pd.DataFrame, vip: Array, ratios: Array) -> Iterator[dict[str, Any]]:
    for members in important_bands(vip, places.index.to_numpy(), places["segment"].to_numpy()):
        peak = members[vip[members].round(10).argmax()]
        at_peak = {"peak": places["position"].iat[peak], "variable": places["variable"].iat[peak], "vip": vip[peak]}
        yield _extent(places.iloc[members]) | at_peak | {"selectivity_ratio": ratios[peak]}
