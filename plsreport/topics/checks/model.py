"""Checks of the model's size, and of the gap between its fit and its predictions."""

from collections.abc import Iterator

import numpy as np

from plsreport.calc.study import Study
from plsreport.topics.checks.finding import Finding, status, worst

# Samples for each component, and for the mean. ASTM E1655 asks for 6.
TOO_FEW, FEW = 4, 6
WIDE_GAP, GAP = 0.3, 0.2


def model_checks(study: Study) -> Iterator[Finding]:
    n_train, terms = len(study.design.train), study.count + 1
    n = study.n_groups or n_train
    grade = status(n < TOO_FEW * terms, n < FEW * terms)
    yield Finding("few_samples", grade, study.dataset.roles.group, count=n, value=study.count, limit=FEW * terms)
    if study.rule:
        asked = study.spec.max_components
        could_go_on = asked < min(len(study.variables), n_train - 2)
        yield Finding("component_limit", status(study.count == asked and could_go_on), count=study.count)
    if study.headline_set != "train":
        fitted, held_out = (study.performance[name]["rmse"] for name in ("train", study.headline_set))
        yield _gap(study, fitted, held_out, len(study.design.test))


def _gap(study: Study, fitted: np.ndarray, held_out: np.ndarray, tested: int) -> Finding:
    """Measured on the training variance, as the R² of a small test set swings with its own spread."""
    variance = study.y[study.design.train].var(axis=0)
    gaps, ratios = (held_out**2 - fitted**2) / variance, held_out / np.maximum(fitted, 1e-6 * np.sqrt(variance))
    # A small test set gives a rough error, so only the part that is beyond its standard error counts.
    sure = gaps - (held_out**2 / variance * np.sqrt(2 / tested) if tested else 0)
    is_wide = (sure > WIDE_GAP) | ((ratios > 3) & (sure > GAP / 2))
    is_clear = (gaps > GAP) | ((ratios > 2) & (gaps > 0.01))
    k = worst(1e6 * is_wide + 1e3 * is_clear + np.minimum(gaps, 100))
    grade = status(is_wide[k], is_clear[k])
    return Finding("overfitting", grade, response=study.responses[k], value=held_out[k], limit=fitted[k])
