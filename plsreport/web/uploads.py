"""The files that the user has dropped. They live in a temporary folder, and requests know them by a random id."""

import os
import re
import secrets
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from plsreport.analysis.inspection import Inspection, inspect

MOST_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Upload:
    id: str
    path: Path
    _inspections: dict[str, Inspection] = field(default_factory=dict)

    def inspected(self, **options: Any) -> Inspection:
        key = repr(sorted(options.items()))
        if key not in self._inspections:
            self._inspections[key] = inspect(self.path, **options)
        return self._inspections[key]


class Uploads:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.by_id: dict[str, Upload] = {}

    def add(self, name: str, content: IO[bytes]) -> Upload:
        upload = Upload(secrets.token_hex(8), Path(tempfile.mkdtemp(dir=self._scratch), _file_name(name)))
        with upload.path.open("wb") as file:
            shutil.copyfileobj(content, file)
        self.by_id[upload.id] = upload
        return upload

    def without_folders(self, message: str) -> str:
        """A message that names an upload as the user knows it."""
        return re.sub(re.escape(f"{self._scratch}{os.sep}") + r"\w+" + re.escape(os.sep), "", message)


def _file_name(name: str) -> str:
    """An upload's name, safe on every system. Little is changed, since the reader goes by its ending."""
    plain = PureWindowsPath(re.sub(r'[\x00-\x1f<>:"|?*\ud800-\udfff]', "_", name))
    is_device = re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", plain.stem)
    return "_" * bool(is_device) + (plain.stem[:55].strip(". ") or "data") + plain.suffix[:9].rstrip(". ")
