"""The folder of finished runs. Each is an ordinary bundle, and a request can only pick one of those listed."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO

from plsreport.analysis.loading import analysis_of
from plsreport.analysis.result import Analysis
from plsreport.bundle.packing import pack_saved
from plsreport.bundle.verify.layers import open_bundle
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.errors import InputError

DOWNLOADS = ("word", "workbook", "figures", "bundle")


@dataclass(frozen=True)
class Runs:
    folder: Path
    scratch: Path

    def names(self) -> list[str]:
        """The latest first."""
        return sorted((path.parent.name for path in self.folder.glob("pls_*/manifest.json")), reverse=True)

    def bundles(self) -> Iterator[tuple[str, SavedBundle]]:
        for name in self.names():
            with suppress(InputError):
                saved = open_bundle(self.folder / name, None)
                if saved.spec.y:
                    yield name, saved

    def open(self, name: str, lang: str) -> tuple[SavedBundle, Analysis]:
        return _opened(self.folder / name, lang, (self.folder / name).stat().st_mtime_ns)

    def download(self, name: str, kind: str) -> tuple[str, IO[bytes]]:
        """The file's name and content."""
        saved = open_bundle(self.folder / name, None)
        archive = saved.archive
        if kind == "workbook":
            return archive.manifest.files.workbook, io.BytesIO(archive.read(archive.manifest.files.workbook))
        if kind == "word" and "report.docx" in archive:
            return f"{name}.docx", io.BytesIO(archive.read("report.docx"))
        scratch = Path(tempfile.mkdtemp(dir=self.scratch))
        if kind == "word":
            return f"{name}.docx", (analysis_of(saved).save(scratch, format="docx") / "report.docx").open("rb")
        if kind == "bundle":
            return f"{name}.zip", pack_saved(saved, scratch / "bundle.zip", overwrite=False).open("rb")
        with zipfile.ZipFile(scratch / "figures.zip", "w") as zipped:
            for file in (file for file in archive.manifest.contents if file[:2].isdigit()):
                zipped.writestr(file, archive.read(file))
        return f"{name}_figures.zip", (scratch / "figures.zip").open("rb")


@lru_cache(maxsize=4)
def _opened(bundle: Path, lang: str, changed: int) -> tuple[SavedBundle, Analysis]:
    saved = open_bundle(bundle, lang)
    return saved, analysis_of(saved)
