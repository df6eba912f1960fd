"""Checks of the rows, which need no model: duplicates, replicates, and rows that were lost."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from plsreport.calc.arrays import Array, Mask, Rows
from plsreport.calc.fitted import Design
from plsreport.calc.learning.splitting import identical_rows
from plsreport.intake.dataset import Dataset
from plsreport.intake.tables.spelling import fold
from plsreport.topics.checks.finding import Finding, listed, status

MOST_LOST_QUIETLY = 0.05
FEWEST_SETS = 4
# S01_2, S01-rep2, S01 (2), S01b. Not S01, and not the month 2020-02.
_REPLICATE = re.compile(
    r"(?!(?:19|20)\d\d[-/._]\d)(.+?)(?:[-_. #]*(?:rep(?:licate)?|scan|重复|平行)[-_. ]*\d\d?"
    r"|[-_. #]+r?(?:\d\d?|[a-f])| ?\(\d\d?\)|(?<=\d)(?:[a-f]|r\d))"
)


def row_checks(dataset: Dataset, design: Design) -> Iterator[Finding]:
    units = identical_rows(dataset.x, dataset.y)
    used = np.union1d(design.train, design.test)
    is_repeat = pd.Series(units[used]).duplicated().to_numpy()
    yield from _duplicates(dataset, design, units, used, is_repeat)
    if dataset.roles.group is None:
        yield _replicates(dataset, design, used[~is_repeat])
    elif len(design.test):
        yield _groups_across_split(dataset, design, dataset.texts[dataset.roles.group])
    has_response = ~np.isnan(dataset.y).all(axis=1)
    lost = np.setdiff1d(np.flatnonzero(has_response), np.concatenate([design.train, design.test]))
    share = len(lost) / has_response.sum()
    grade = status(share > MOST_LOST_QUIETLY and len(lost) > 1, len(lost))
    yield Finding("rows_lost", grade, count=len(lost), value=share, samples=listed(dataset.samples[lost]))


def _duplicates(dataset: Dataset, design: Design, units: Rows, used: Rows, is_repeat: Mask) -> Iterator[Finding]:
    repeats = used[is_repeat]
    is_telling = len(repeats) and _is_fine_grained(dataset, used[~is_repeat])
    twins = used[np.isin(units[used], units[repeats])]
    twins = twins[np.argsort(units[twins], kind="stable")]
    grade = status(is_telling, len(repeats))
    yield Finding("duplicate_rows", grade, count=len(repeats), samples=listed(dataset.samples[twins]))
    if len(design.test):
        seen = design.test[np.isin(units[design.test], units[design.train])]
        grade = status(is_telling and len(seen), len(seen))
        yield Finding("duplicates_across_split", grade, count=len(seen), samples=listed(dataset.samples[seen]))


def _is_fine_grained(dataset: Dataset, rows: Rows) -> bool:
    """Whether these distinct rows leave no room for two samples to agree by chance, as answers to a survey may."""
    values = np.hstack([dataset.y[rows[:2000]], dataset.x[rows[:2000], :50]])
    shares = [np.unique(column, return_counts=True)[1] / len(column) for column in values.T]
    # Columns are correlated, so each is credited with only half of its power to tell rows apart.
    chance = np.prod([np.sqrt(share @ share) for share in shares])
    return bool(chance * len(rows) ** 2 / 2 < 0.05 or sum(2 * len(share) > len(values) for share in shares) >= 3)


def _replicates(dataset: Dataset, design: Design, used: Rows) -> Finding:
    """`used` lacks the exact duplicates, which have a check of their own."""
    # A given test set often numbers its rows from 1 again.
    rows = np.intersect1d(design.train, used) if dataset.is_test.any() and dataset.samples.dtype.kind == "i" else used
    if dataset.roles.id is not None:
        codes, distinct = pd.factorize(dataset.texts[dataset.roles.id][rows])
        labels = np.array([fold(label) for label in distinct], dtype=object)
        stems = np.array([found[1] if (found := _REPLICATE.fullmatch(label)) else label for label in labels], object)
        for names, is_exact in ((stems[codes], False), (labels[codes], True)):
            units = np.where(names == "", len(rows) + np.arange(len(rows)), pd.factorize(names)[0])
            sizes = np.bincount(units)[units]
            sets = len(np.unique(units[sizes > 1]))
            # Few long series, as in, are more often varieties than replicates.
            is_plain = sets >= FEWEST_SETS and np.median(sizes[sizes > 1]) <= 6
            if is_plain or (sets and (is_exact or _are_alike(dataset.y[rows][sizes > 1], units[sizes > 1]))):
                shown = listed(dataset.samples[rows[sizes > 1][np.argsort(units[sizes > 1], kind="stable")]])
                return Finding("replicates", status(sets > 1, True), dataset.roles.id, count=sets, samples=shown)
    return _runs_of_one_response(dataset, used)


def _are_alike(y: Array, units: Rows) -> bool:
    within = y - pd.DataFrame(y).groupby(units).transform("mean").to_numpy()
    return len(set(units)) >= FEWEST_SETS and bool((within.var(axis=0) <= 0.01 * y.var(axis=0)).all())


def _runs_of_one_response(dataset: Dataset, rows: Rows) -> Finding:
    """Scans of one sample follow each other, and share its reference value."""
    y = dataset.y[rows]
    starts = np.flatnonzero(np.r_[True, (y[1:] != y[:-1]).any(axis=1)])
    sizes, steps = np.diff(np.r_[starts, len(y)]), np.diff(y[starts, 0])
    is_sorted = (steps >= 0).all() or (steps <= 0).all()
    is_regular = np.mean(sizes > 1) > 0.8 and 2 * len(np.unique(y[starts], axis=0)) > len(starts)
    if len(starts) > 2 * FEWEST_SETS and is_regular and not is_sorted:
        shown = listed(dataset.samples[rows[np.repeat(sizes > 1, sizes)]])
        return Finding("replicates", "warning", count=int(np.sum(sizes > 1)), samples=shown)
    return Finding("replicates", "ok")


def _groups_across_split(dataset: Dataset, design: Design, texts: np.ndarray) -> Finding:
    trained = set(map(fold, set(texts[design.train])))
    seen = design.test[[fold(text) in trained for text in texts[design.test]]]
    samples = listed(dataset.samples[seen])
    return Finding("groups_across_split", status(len(seen)), dataset.roles.group, count=len(seen), samples=samples)
