"""Which rows of a Dataset can be used, and which belong to one group."""

import numpy as np
import pandas as pd

from plsreport.errors import InputError
from plsreport.intake.dataset import Dataset
from plsreport.intake.tables.spelling import fold
from plsreport.spec import Spec

MOST_LOST_UNASKED = 0.2


def groups_of(dataset: Dataset, rows: np.ndarray) -> np.ndarray | None:
    return None if dataset.roles.group is None else number_groups(dataset.texts[dataset.roles.group][rows])


def number_groups(labels: np.ndarray) -> np.ndarray:
    """Each row's group, from 0 in order of appearance. Labels match despite letter case and stray spaces."""
    codes, distinct = pd.factorize(labels)
    return pd.factorize(np.array([fold(label) for label in distinct], dtype=object))[0][codes]


def usable_rows(dataset: Dataset, spec: Spec) -> tuple[np.ndarray, np.ndarray]:
    """The rows that can be fitted or tested, and those that can only be predicted."""
    y_gaps, x_gaps = np.isnan(dataset.y), np.isnan(dataset.x)
    for name, empty in zip(dataset.roles.responses, y_gaps.all(axis=0), strict=True):
        if empty:
            raise InputError("empty_response", option="y", column=name)
    predictable = ~(x_gaps.all(axis=1) if spec.missing in ("mean", "median") else x_gaps.any(axis=1))
    answered = ~y_gaps.any(axis=1)
    if spec.missing is None:
        _refuse_heavy_loss(dataset, ~y_gaps.all(axis=1), predictable & answered, np.hstack([y_gaps, x_gaps]))
    return np.flatnonzero(predictable & answered), np.flatnonzero(predictable & ~answered)


def _refuse_heavy_loss(dataset: Dataset, has_response: np.ndarray, usable: np.ndarray, gaps: np.ndarray) -> None:
    lost = has_response & ~usable
    if lost.sum() > MOST_LOST_UNASKED * has_response.sum():
        counts = gaps[lost].sum(axis=0)
        names = [*dataset.roles.responses, *dataset.variables]
        worst = [(names[j], int(counts[j])) for j in np.argsort(-counts, kind="stable")[:5] if counts[j]]
        raise InputError("heavy_loss", option="missing", lost=lost.sum(), rows=has_response.sum(), columns=worst)
