"""The Checks sheet: what a reviewer would look for. A check that does not apply to a run has no row."""

from collections.abc import Iterator

import pandas as pd

from plsreport.calc.arrays import Rows
from plsreport.calc.study import Design, Study
from plsreport.intake.dataset import Dataset
from plsreport.sheets.collection import Sheets
from plsreport.topics.checks.columns import column_checks
from plsreport.topics.checks.finding import Finding
from plsreport.topics.checks.model import model_checks
from plsreport.topics.checks.residuals import residual_checks
from plsreport.topics.checks.rows import row_checks


def data_checks(dataset: Dataset, design: Design) -> Iterator[Finding]:
    yield from row_checks(dataset, design)
    yield from column_checks(dataset, design)


def check_sheets(
    dataset: Dataset, study: Study, groups: Rows | None, max_components: int, sheets: dict[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    parameters = Sheets(sheets).parameters
    findings = [
        *data_checks(dataset, study.design),
        *model_checks(study, parameters, sheets["Evaluation"], max_components),
        *residual_checks(study, groups, sheets["Outliers"]),
    ]
    sheet = pd.DataFrame(map(vars, findings), dtype=object)
    return {"Checks": sheet.astype(dict.fromkeys(("count", "value", "limit"), float))}
