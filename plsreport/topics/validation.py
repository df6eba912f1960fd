"""The sheets that test the model further: nested cross-validation and the permutation test."""

import numpy as np
import pandas as pd

from plsreport.calc.learning.results import Nested, PermutationTest
from plsreport.calc.study import Study
from plsreport.topics.performance import evaluation_rows

SET_ORDER = ("train", "cv", "nested_cv", "test")


def nested_sheets(study: Study, nested: Nested, sheets: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    added = evaluation_rows(study, "nested_cv", study.y[study.design.train], nested.predicted)
    rows = pd.concat([sheets["Evaluation"], added], ignore_index=True)
    order = np.lexsort((rows["set"].map(SET_ORDER.index), rows["response"].map(study.responses.index)))
    sizes = list(map(len, study.design.outer))
    predicted = np.full(study.y.shape, np.nan)
    predicted[study.design.train] = nested.predicted
    return {
        "Predictions": sheets["Predictions"].assign(nested_predicted=predicted[study.kept].T.ravel()),
        "Evaluation": rows.iloc[order].reset_index(drop=True),
        "Nested_CV": pd.DataFrame({"fold": np.arange(1, len(sizes) + 1), "n": sizes, "components": nested.counts}),
    }


def permutation_sheets(test: PermutationTest) -> dict[str, pd.DataFrame]:
    count = len(test.null_q2)
    return {
        "Permutation_Test": pd.DataFrame(
            {"q2": [test.q2], "permutations": count, "p_value": test.p_value, "highest_null_q2": test.null_q2.max()}
        ),
        "Permutation_Null": pd.DataFrame(
            {"permutation": np.arange(1, count + 1), "components": test.null_counts, "q2": test.null_q2}
        ),
    }
