"""The Checks sheet: what a reviewer would look for. A check that does not apply to a run has no row."""

from collections.abc import Iterator

import pandas as pd

from plsreport.calc.fitted import Design
from plsreport.calc.study import Study
from plsreport.intake.dataset import Dataset
from plsreport.sheets.declarations import Frames, Parameters, SheetKind, Topic, Values
from plsreport.topics.checks.columns import column_checks
from plsreport.topics.checks.finding import Finding
from plsreport.topics.checks.model import model_checks
from plsreport.topics.checks.residuals import residual_checks
from plsreport.topics.checks.rows import row_checks

FORMULAS = {
    (43, "cook"): r"D_i = \frac{(n - a - 1) \, (y_i - \hat{y}_i)^2}{(a + 1) \sum_{m=1}^{n} (y_m - \hat{y}_m)^2} "
    r"\cdot \frac{\ell_i}{(1 - \ell_i)^2}, \qquad \ell_i = \frac{1}{n} + \frac{T_i^2}{n - 1}",
}
SHEETS = (
    SheetKind(
        "Checks",
        27,
        "correlation cook",
        "check",
        (Values("check status detail variable response samples", "text"), Values("count value limit", "rough")),
        rows=(Values("overfitting", "response"),),
        is_unrounded=True,
        worded=("check", "check", "detail"),
    ),
)


def data_checks(dataset: Dataset, design: Design) -> Iterator[Finding]:
    yield from row_checks(dataset, design)
    yield from column_checks(dataset, design)


def fill(study: Study) -> tuple[Frames, Parameters]:
    findings = [*data_checks(study.dataset, study.design), *model_checks(study), *residual_checks(study)]
    sheet = pd.DataFrame(map(vars, findings), dtype=object)
    return {"Checks": sheet.astype(dict.fromkeys(("count", "value", "limit"), float))}, {}


TOPIC = Topic(fill, FORMULAS, SHEETS)
