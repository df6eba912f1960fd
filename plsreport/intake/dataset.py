"""A Dataset: the columns that an analysis uses, for every row, before anything is dropped or filled."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Note:
    """One thing that was decided while reading. It becomes a row of Preprocess_Info."""

    step: str
    column: str | None = None
    sample: str | None = None
    count: int | None = None
    setting: str | None = None  # such as the encoding or the sheet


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
    variables: list[str]
    x: np.ndarray
    y: np.ndarray
    texts: dict[str, np.ndarray]  # the columns that are kept as text, verbatim
    is_test: np.ndarray
    notes: list[Note]

    def columns(self) -> dict[str, np.ndarray]:
        """Every column used, as it was read."""
        numeric = zip([*self.roles.responses, *self.variables], [*self.y.T, *self.x.T], strict=True)
        return self.texts | dict(numeric)

    def fingerprint(self) -> str:
        """A hash of the names and values, which is the same however the file spelled them."""
        hashed = hashlib.sha256(json.dumps([self.roles.responses, self.variables]).encode())
        for block in (self.y, self.x):
            for rows in np.array_split(block, max(block.size // 1_000_000, 1)):
                # One spelling for every NaN and for zero.
                hashed.update(np.where(np.isnan(rows), np.inf, rows + 0.0).astype("<f8").tobytes())
        hashed.update(json.dumps({name: cells.tolist() for name, cells in self.texts.items()}).encode())
        return hashed.hexdigest()

    @staticmethod
    def safe_name(stem: str) -> str:
        """A name that is safe as a file name on every system."""
        return re.sub(r"[^\w.-]+", "_", stem).strip("._")[:60] or "data"

    def unused_name(self, name: str) -> str:
        return unused_name(name, {*self.texts, *self.roles.responses, *self.variables})


def unused_name(name: str, used: set[str]) -> str:
    while name in used:
        name += "_"
    return name
