"""A Dataset: the columns that an analysis uses, for every row, before anything is dropped or filled."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from plsreport.intake.columns.categories import Categories, category_key, with_indicators
from plsreport.intake.tables.table import Note


@dataclass(frozen=True)
class RoleColumns:
    """Positions in a Table."""

    responses: list[int]
    predictors: list[int]
    id: int | None
    test: int | None
    group: int | None


@dataclass(frozen=True)
class Roles:
    """Column names, exactly as `repro_inputs` and `analysis.toml` spell them."""

    responses: list[str]
    predictors: list[str]
    id: str | None = None
    test: str | None = None
    test_value: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Dataset:
    name: str
    path: Path | None
    roles: Roles
    samples: np.ndarray
    numeric: np.ndarray  # the predictors that are not text
    y: np.ndarray
    texts: dict[str, np.ndarray]  # the columns that are kept as text, verbatim
    is_test: np.ndarray
    notes: list[Note]
    companions: tuple[Path, ...] = ()  # the files of responses and of test rows

    @cached_property
    def categories(self) -> Categories:
        used = {*self.roles.responses, *self.roles.predictors, *self.texts}
        categories = {}
        for name in (name for name in self.roles.predictors if name in self.texts):
            first_spellings = {category_key(text): text for text in reversed(dict.fromkeys(self.texts[name])) if text}
            spellings = [first_spellings[key] for key in sorted(first_spellings)]
            categories[name] = {text: unused_name(f"{name}={text}", used) for text in spellings}
            used |= set(categories[name].values())
        return categories

    @property
    def variables(self) -> list[str]:
        return self._expanded[0]

    @property
    def x(self) -> np.ndarray:
        return self._expanded[1]

    @cached_property
    def _expanded(self) -> tuple[list[str], np.ndarray]:
        return with_indicators(self.roles.predictors, self.numeric, self.texts, self.categories)

    def columns(self) -> dict[str, np.ndarray]:
        """Every column used, as it was read."""
        labels = {name: cells for name, cells in self.texts.items() if name not in self.categories}
        numeric = iter(self.numeric.T)
        predictors = {name: self.texts[name] if name in self.texts else next(numeric) for name in self.roles.predictors}
        return labels | dict(zip(self.roles.responses, self.y.T, strict=True)) | predictors

    def fingerprint(self) -> str:
        """A hash of the names and values, which is the same however the file spelled them."""
        hashed = hashlib.sha256(json.dumps([self.roles.responses, self.variables]).encode())
        for block in (self.y, self.x):
            for rows in np.array_split(block, max(block.size // 1_000_000, 1)):
                # One spelling for every NaN and for zero.
                hashed.update(np.where(np.isnan(rows), np.inf, rows + 0.0).astype("<f8").tobytes())
        hashed.update(json.dumps({name: cells.tolist() for name, cells in self.texts.items()}, sort_keys=True).encode())
        return hashed.hexdigest()

    def unused_name(self, name: str) -> str:
        return unused_name(name, {*self.texts, *self.roles.responses, *self.variables})


def unused_name(name: str, used: set[str]) -> str:
    while name in used:
        name += "_"
    return name


def safe_name(stem: str) -> str:
    """A name that is safe as a file name on every system."""
    return re.sub(r"[^\w.-]+", "_", stem).strip("._")[:60] or "data"
