"""One analysis's name, results and hashes, for the home page and the comparisons."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from plsreport.bundle.files.manifest import ORIGINALS
from plsreport.bundle.verify.outcome import Verification
from plsreport.bundle.verify.saved_bundle import SavedBundle

_RESERVED = ("assets", "search", "index", "formulas", "comparisons", "site")


@dataclass(frozen=True)
class Entry:
    slug: str  # the name of its folder
    lang: str
    title: str | None
    responses: list[str]
    parameters: dict[str, Any]
    errors: dict[tuple[str, str], dict[str, float]]  # the rows of Evaluation, by response and set
    response_hashes: dict[str, str]
    folds_hash: str | None
    test_hash: str | None
    checked: dict[str, int]  # how much each layer of `verify` checked
    has_original: bool

    @classmethod
    def of(cls, saved: SavedBundle, verified: Verification, taken: set[str]) -> Entry:
        (dataset, design), sheets = saved.inputs, saved.migrated_sheets
        parameters = sheets.parameters
        responses = dataset.roles.responses
        name = saved.archive.path.name.removesuffix(".zip")
        if re.fullmatch(r"pls_\d{8}_\d{6}(_\d+)?", name):  # which tells a visitor nothing
            name = f"{dataset.name}-{responses[0]}"
        folds = sorted(design.train[fold].tolist() for fold in design.folds)
        return cls(
            _free_slug(name, taken),
            saved.lang,
            saved.spec.title,
            responses,
            parameters,
            {(row["response"], row["set"]): row for row in sheets["Evaluation"].to_dict("records")},
            {name: _hash([np.nan_to_num(y + 0.0, nan=np.inf)]) for name, y in zip(responses, dataset.y.T, strict=True)},
            _hash(np.array([len(fold), *fold]) for fold in folds) if folds else None,
            _hash([design.test]) if len(design.test) else None,
            {layer.name: layer.checked for layer in verified.layers},
            any(name.startswith(f"{ORIGINALS}/") for name in saved.archive.manifest.contents),
        )


def comparable(entries: list[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """Analyses of a response that has the same value in every row. They may differ in their predictors."""
    groups = defaultdict(list)
    for entry in entries:
        for key in entry.response_hashes.items():
            groups[key].append(entry)
    return ((response, group) for (response, _), group in groups.items() if len(group) > 1)


def _hash(arrays: Iterable[np.ndarray]) -> str:
    return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()


def _free_slug(name: str, taken: set[str]) -> str:
    stem = re.sub(r"[\W_]+", "-", name.lower())[:60].strip("-") or "analysis"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken and slug not in _RESERVED)
