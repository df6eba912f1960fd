"""A Record: all that a bundle is written from, and all that loading one gives back."""

import os
import platform
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import IO

from plsreport.bundle.files.checksums import sha256_of
from plsreport.bundle.files.manifest import Provenance
from plsreport.calc.fitted import Design
from plsreport.errors import InputError
from plsreport.intake.dataset import Dataset
from plsreport.sheets.collection import Sheets
from plsreport.spec import Spec
from plsreport.version import __version__

LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "openpyxl")


@dataclass(frozen=True)
class Record:
    sheets: Sheets
    spec: Spec
    provenance: Provenance
    # Functions, so that predicting from a saved bundle does not wait for its inputs to be read.
    inputs: Callable[[], tuple[Dataset, Design]]
    # Opens a file that `provenance` names.
    open_original: Callable[[str], AbstractContextManager[IO[bytes]]] | None


def fresh_record(sheets: Sheets, spec: Spec, dataset: Dataset, design: Design) -> Record:
    versions = {"plsreport": __version__, "python": platform.python_version(), **library_versions()}
    paths: dict[str, Path] = {}
    for path in filter(None, [dataset.path, *dataset.companions]):
        paths[f"{len(paths) + 1}_{path.name}" if path.name in paths else path.name] = path.absolute()
    hashes = {name: sha256_of(path) for name, path in paths.items()}
    name = dataset.path.name if dataset.path else None
    provenance = Provenance(versions, name, hashes.pop(name) if name else None, hashes)
    opener = partial(_open_bytes, paths) if paths else None
    return Record(sheets, spec, provenance, partial(_in_memory, dataset, design), opener)


def _open_bytes(paths: dict[str, Path], name: str) -> IO[bytes]:
    return paths[name].open("rb")


def _in_memory(dataset: Dataset, design: Design) -> tuple[Dataset, Design]:
    return dataset, design


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


def now() -> datetime:
    """The local time, or the time that SOURCE_DATE_EPOCH fixes."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch.isdigit() else datetime.now().astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise InputError("bad_epoch", value=epoch) from error
