"""The sheet of rows that are unlike the training data. They are flagged, never removed."""

import numpy as np
import pandas as pd

from plsreport.calc.statistics.outliers import distances, flags, new_t2_limit, q_limit, training_t2_limit
from plsreport.calc.study import Study


def outlier_sheets(study: Study) -> dict[str, pd.DataFrame]:
    kept, n = study.kept, len(study.design.train)
    t2, q = (values[kept] for values in distances(study.model, study.x))
    is_training = study.sets[kept] == "train"
    limits = {
        "t2_limit": np.where(is_training, training_t2_limit(n, study.count), new_t2_limit(n, study.count)),
        "q_limit": np.full(len(q), q_limit(q[is_training])),
    }
    columns = {"sample": study.samples[kept], "set": study.sets[kept], "t2": t2, "q": q, **limits}
    return {"Outliers": pd.DataFrame({**columns, "flag": flags(t2, q, *limits.values())}).replace({"flag": {"": None}})}
