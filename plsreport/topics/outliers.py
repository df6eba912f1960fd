"""Rows that are unlike the training data. They are flagged, never removed."""

import numpy as np
import pandas as pd

from plsreport.calc.statistics.outliers import flags, new_t2_limit, q_limit, training_t2_limit
from plsreport.calc.study import Study
from plsreport.sheets.declarations import FigureKind, Frames, Parameters, SheetKind, Topic, Values

FORMULAS = {
    (36, "t2"): r"T_i^2 = \sum_{h=1}^{a} \frac{t_{ih}^2}{s_h^2}, \qquad s_h^2 = \frac{t_h^{\top} t_h}{n - 1}",
    (37, "t2_limit"): r"T^2_{\mathrm{train}} = \frac{(n - 1)^2}{n} \, \mathrm{Beta}_{0.95} "
    r"\left( \frac{a}{2}, \frac{n - a - 1}{2} \right), \qquad "
    r"T^2_{\mathrm{new}} = \frac{a (n - 1)}{n - a} \, F_{0.95} (a, n - a)",
    (38, "q_residual"): r"Q_i = \sum_{j=1}^{p} \left( \tilde{x}_{ij} - \sum_{h=1}^{a} t_{ih} \, p_{jh} \right)^2",
    (39, "q_limit"): r"Q_{\mathrm{lim}} = \frac{\bar{Q}}{\nu} \, \chi^2_{0.95} (\nu), \qquad "
    r"\nu = \frac{2 \bar{Q}^2}{\operatorname{var} (Q_i)}",
}
_COLUMNS = (
    Values("sample set flag", "text"),
    Values("t2", "ratio", "t2"),
    Values("q", "column", "q_residual"),
    *(Values(name, "column", name) for name in ("t2_limit", "q_limit")),
)
SHEETS = (
    SheetKind(
        "Outliers", 24, "t2 t2_limit q_residual q_limit", "sample", _COLUMNS, per_sample=True, is_summarised=True
    ),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    kept, n = study.kept, len(study.design.train)
    t2, q = (values[kept] for values in study.distances)
    is_training = study.sets[kept] == "train"
    t2_limits = np.where(is_training, training_t2_limit(n, study.count), new_t2_limit(n, study.count))
    q_limits = np.full(len(q), q_limit(q[is_training]))
    flag = flags(t2, q, t2_limits, q_limits)
    columns = {"t2": t2, "q": q, "t2_limit": t2_limits, "q_limit": q_limits, "flag": flag}
    sheet = pd.DataFrame({"sample": study.samples[kept], "set": study.sets[kept], **columns})
    return {"Outliers": sheet.replace({"flag": {"": None}})}, {
        "t2_ellipse": float(training_t2_limit(n, 2)) if study.count > 1 and n > 3 else None,
        "n_over_t2": int((is_training & (t2 > t2_limits)).sum()),
        "n_over_q": int((is_training & (q > q_limits)).sum()),
        "n_flagged_others": int((~is_training & (flag != "")).sum()),
    }


TOPIC = Topic(fill, FORMULAS, SHEETS, [FigureKind("10_influence", "Outliers", 20)])
