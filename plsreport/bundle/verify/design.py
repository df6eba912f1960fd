"""Whether a bundle's saved sets and folds are such as its options allow."""

import numpy as np

from plsreport.calc.arrays import Rows
from plsreport.calc.fitted import Design
from plsreport.intake.dataset import Dataset
from plsreport.intake.rows import groups_of, usable_rows
from plsreport.spec import Spec


def design_fault(dataset: Dataset, design: Design, spec: Spec) -> str | None:
    """What is wrong, if anything, with saved row lists: a row left out, used twice, or on the wrong side."""
    usable, new = usable_rows(dataset, spec)
    train, test = design.train, design.test
    if not (np.array_equal(np.setdiff1d(usable, test), train) and np.array_equal(np.intersect1d(usable, test), test)):
        return "sets_differ"
    if spec.test_size is None:
        is_as_asked = np.array_equal(test, usable[dataset.is_test[usable]])
    else:
        is_as_asked = _keeps_together(groups_of(dataset, usable), [np.searchsorted(usable, test)])
    if not (is_as_asked and np.array_equal(new, design.new)):
        return "sets_differ"
    groups = groups_of(dataset, train)
    for folds, times in ((design.folds, 0 if spec.cv == "none" else spec.repeats), (design.outer, bool(design.outer))):
        held_out = np.concatenate([*folds, np.empty(0, dtype=np.intp)])
        passes = np.split(held_out, range(len(train), len(held_out), len(train))) if folds else []
        is_whole = len(passes) == times and all(np.array_equal(np.sort(rows), np.arange(len(train))) for rows in passes)
        if not (is_whole and _keeps_together(groups, folds)):
            return "folds_differ"
    return None


def _keeps_together(groups: Rows | None, parts: list[Rows]) -> bool:
    if groups is None:
        return True
    sizes = np.bincount(groups)
    return all(sizes[np.unique(groups[part])].sum() == len(part) for part in parts)
