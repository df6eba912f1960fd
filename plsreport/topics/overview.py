"""The sizes and settings of a run, and the sheets that index and check the others."""

from plsreport.calc.learning.nipals import MAX_ITERATIONS, TOLERANCE
from plsreport.calc.study import Study
from plsreport.sheets.declarations import Frames, Parameters, SheetKind, Topic, Values, when
from plsreport.sheets.importance import is_important

FORMULAS = {
    (1, "dimensions"): r"X \in \mathbb{R}^{n \times p}, \quad Y \in \mathbb{R}^{n \times q}",
    (53, "kennard_stone"): r"i^{*} = \operatorname{argmax}_{i \notin S} \; \min_{l \in S} \lVert x_i - x_l \rVert_2",
}
SHEETS = (
    SheetKind(
        "Parameters",
        1,
        "dimensions convergence",
        "parameter",
        (Values("parameter meaning", "text"), Values("value", "own")),
        {"kennard_stone": when("split", "kennard-stone")},
        rows=(
            Values("n_samples n_train n_predictors n_responses", "own", "dimensions"),
            Values("tolerance", "own", "convergence"),
            Values("n_important", "own", "vip"),
            Values("headline_r2", "ratio", "r2"),
        ),
        is_unrounded=True,
        worded=("parameter", "parameter", "meaning"),
    ),
    # Sheets.worded fills these three. Formula_Check reads the other sheets, and stays last.
    SheetKind(
        "Charts_Index", 12, "", "file", (Values("figure", "count"), Values("file caption sheet formulas", "text"))
    ),
    SheetKind(
        "Formula_Map",
        13,
        "dimensions",
        "sheet formula",
        (Values("formula", "count"), Values("sheet tex meaning contents", "text")),
    ),
    SheetKind(
        "Formula_Check",
        999,
        "r2 r2_adjusted rmse mae cumulative_variance vip prediction",
        "quantity response item",
        (Values("formula", "count"), Values("quantity response item stored recomputed difference result note", "text")),
        per_sample=True,
    ),
)


def fill(study: Study) -> tuple[Frames, Parameters]:
    return {}, _sizes(study) | _settings(study) | {"group": study.dataset.roles.group, "n_groups": study.n_groups}


def _sizes(study: Study) -> Parameters:
    design, dataset = study.design, study.dataset
    return {
        "data": dataset.name,
        "n_rows": len(study.y),
        "n_samples": len(design.train) + len(design.test),
        "n_train": len(design.train),
        "n_test": len(design.test),
        "n_new": len(design.new),
        "n_dropped": len(study.y) - len(study.kept),
        "n_imputed": int(study.gap_counts[study.prepared.varying].sum()),
        "n_predictors": len(study.variables),
        "n_constant": len(dataset.variables) - len(study.variables),
        "n_responses": len(study.responses),
        "n_components": study.count,
        "n_important": int(is_important(study.model.vip).sum()),
    }


def _settings(study: Study) -> Parameters:
    spec, cv = study.spec, study.cv
    return {
        "missing": spec.missing or "drop",
        "scale": spec.scale,
        "algorithm": "nipals" if study.model.components.iterations.all() else "kernel",
        "tolerance": TOLERANCE,
        "max_iterations": MAX_ITERATIONS,
        "select": study.rule or "fixed",
        "rule_components": study.preferred_count,
        "min_components": int(cv.curve.choose("min")) if cv else None,
        "max_components": study.most_components,
        "cv": spec.cv_design(len(study.design.train)),
        "folds": len(study.design.folds) // len(cv.held_out) if cv else None,
        "repeats": spec.repeats if cv else None,
        "outer_folds": len(study.design.outer) or None,
        "permutations": spec.permutations if cv else 0,
        "split": (spec.split if spec.test_size else "given") if len(study.design.test) else "none",
        "seed": spec.seed,
    }


TOPIC = Topic(fill, FORMULAS, SHEETS)
