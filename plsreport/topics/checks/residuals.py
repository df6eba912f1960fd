"""Checks of the training residuals. To warn, a pattern must be both too strong to ignore and too clear for chance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array
from plsreport.calc.statistics.diagnostics import Measure, curvature, fanning, influence, serial_correlation, skewness
from plsreport.calc.study import Study
from plsreport.topics.checks.columns import CLASSES_UP_TO
from plsreport.topics.checks.finding import NOTE_BELOW, WARN_BELOW, Finding, listed, status, worst

FEWEST_FREE_ROWS = 6
STRONG = {"residual_skew": 1.0, "residual_curvature": 0.3, "residual_spread": 0.3, "residual_order": 0.3}


def residual_checks(study: Study) -> Iterator[Finding]:
    train, groups = study.design.train, study.resampler.data.groups
    observed, fitted, scores = study.y[train], study.predicted[train], study.scores[train]
    # The residuals of an exact fit are rounding error.
    inexact = np.flatnonzero((observed - fitted).std(axis=0) > 1e-6 * observed.std(axis=0))
    if not len(inexact) or len(train) - study.count <= FEWEST_FREE_ROWS:
        return
    yield _influence(study, (observed - fitted)[:, inexact], study.distances[0][train])
    judged = [k for k in inexact if len(np.unique(observed[:, k])) > CLASSES_UP_TO]
    if groups is not None:  # replicates are one piece of evidence
        observed, fitted, scores = (
            pd.DataFrame(a).groupby(groups).mean().to_numpy() for a in (observed, fitted, scores)
        )
    if not judged or len(observed) - study.count <= FEWEST_FREE_ROWS:
        return
    measured = [_measures(observed[:, k], fitted[:, k], scores) for k in judged]
    for check, measures in zip(STRONG, zip(*measured, strict=True), strict=True):
        sizes, chances = np.array(measures).T
        is_strong = (sizes if check == "residual_order" else np.abs(sizes)) > STRONG[check]
        is_grave, is_notable = (is_strong & (chances * len(judged) < level) for level in (WARN_BELOW, NOTE_BELOW))
        k = worst(1e3 * is_grave + 1e3 * is_notable + np.abs(sizes))
        yield Finding(check, status(is_grave[k], is_notable[k]), response=study.responses[judged[k]], value=sizes[k])


def _measures(observed: Array, fitted: Array, scores: Array) -> tuple[Measure, ...]:
    residuals = observed - fitted
    return (
        skewness(residuals),
        curvature(residuals, fitted, scores),
        fanning(residuals, fitted),
        serial_correlation(residuals, observed),
    )


def _influence(study: Study, residuals: Array, t2: Array) -> Finding:
    cook, chance = influence(residuals, t2, study.count)
    is_unlikely = chance < WARN_BELOW
    # In a large table even a wild row moves nothing.
    is_grave = is_unlikely & ((cook > 0.1) | (t2 > len(t2) / 2))
    rows = np.flatnonzero(is_grave if is_grave.any() else is_unlikely | (cook > 1))
    rows = rows[np.argsort(-cook[rows].round(8), kind="stable")]
    samples = listed(study.samples[study.design.train[rows]])
    grade = status(is_grave.any(), len(rows))
    return Finding("influential_rows", grade, count=len(rows), value=cook.max(), samples=samples)
