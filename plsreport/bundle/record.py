"""A Record: all that a bundle is written from, and all that loading one gives back."""

import os
import platform
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from plsreport.bundle.checksums import sha256_of
from plsreport.calc.study import Design
from plsreport.intake.dataset import Dataset
from plsreport.sheets import Sheets
from plsreport.spec import Spec
from plsreport.version import __version__

LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "openpyxl")


@dataclass(frozen=True)
class Provenance:
    """What computed the numbers, and from which file."""

    versions: dict[str, str]
    original_name: str | None
    original_sha256: str | None


@dataclass(frozen=True)
class Record:
    sheets: Sheets
    spec: Spec
    dataset: Dataset
    design: Design
    provenance: Provenance


def fresh_provenance(dataset: Dataset) -> Provenance:
    versions = {"plsreport": __version__, "python": platform.python_version(), **library_versions()}
    path = dataset.path
    return Provenance(versions, path.name if path else None, sha256_of(path) if path else None)


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


def now() -> datetime:
    """The local time, or the time that SOURCE_DATE_EPOCH fixes."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    return datetime.fromtimestamp(int(epoch), UTC) if epoch.isdigit() else datetime.now().astimezone()
