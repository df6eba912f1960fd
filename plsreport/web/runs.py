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

from plsreport.analysis import Analysis
from plsreport.bundle.write import write_bundle
from plsreport.errors import InputError
from plsreport.loading import analysis_of
from plsreport.packing import pack_case
from plsreport.verification import open_case
from plsreport.verification.case import Case

DOWNLOADS = ("word", "workbook", "figures", "bundle")


@dataclass(frozen=True)
class Runs:
    folder: Path
    scratch: Path

    def keep(self, analysis: Analysis) -> Path:
        return write_bundle(analysis.record, self.folder)

    def names(self) -> list[str]:
        """The latest first."""
        return sorted((path.parent.name for path in self.folder.glob("pls_*/manifest.json")), reverse=True)

    def cases(self) -> Iterator[tuple[str, Case]]:
        for name in self.names():
            with suppress(InputError):
                case = open_case(self.folder / name, None)
                if case.spec.y:
                    yield name, case

    def open(self, name: str, lang: str) -> tuple[Case, Analysis]:
        return _opened(self.folder / name, lang, (self.folder / name).stat().st_mtime_ns)

    def download(self, name: str, kind: str) -> tuple[str, IO[bytes]]:
        """The file's name and content."""
        case = open_case(self.folder / name, None)
        archive = case.archive
        if kind == "workbook":
            return archive.manifest.files.workbook, io.BytesIO(archive.read(archive.manifest.files.workbook))
        if kind == "word" and "report.docx" in archive:
            return f"{name}.docx", io.BytesIO(archive.read("report.docx"))
        scratch = Path(tempfile.mkdtemp(dir=self.scratch))
        if kind == "word":
            return f"{name}.docx", (analysis_of(case).save(scratch, format="docx") / "report.docx").open("rb")
        if kind == "bundle":
            return f"{name}.zip", pack_case(case, scratch / "bundle.zip", overwrite=False).open("rb")
        with zipfile.ZipFile(scratch / "figures.zip", "w") as zipped:
            for file in (file for file in archive.manifest.contents if file[:2].isdigit()):
                zipped.writestr(file, archive.read(file))
        return f"{name}_figures.zip", (scratch / "figures.zip").open("rb")


@lru_cache(maxsize=4)
def _opened(bundle: Path, lang: str, changed: int) -> tuple[Case, Analysis]:
    case = open_case(bundle, lang)
    return case, analysis_of(case)
