"""`manifest.json`, and the fixed names of a bundle's files."""

import json
import re
from dataclasses import dataclass
from datetime import datetime

from plsreport.errors import InputError
from plsreport.version import __version__

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
CONFIG = "analysis.toml"
ROW_LISTS = "repro_inputs/rows.json"
ORIGINALS = "original"


def long_table_file(sheet: str) -> str:
    return f"tables/{sheet}.csv"


@dataclass(frozen=True)
class Provenance:
    """What computed the numbers, and from which files."""

    versions: dict[str, str]
    original_name: str | None
    original_sha256: str | None
    companions: dict[str, str]  # the hash of each file of responses or test rows, by its name

    @property
    def originals(self) -> dict[str, str]:
        is_from_file = self.original_name is not None
        return ({str(self.original_name): str(self.original_sha256)} if is_from_file else {}) | self.companions


@dataclass(frozen=True)
class FileNames:
    workbook: str
    script: str
    data: str


def about_bundle(files: FileNames, provenance: Provenance) -> dict[str, object]:
    """What a report says of its bundle. It prints the script's name in a command, so that name is made harmless."""
    script = re.sub(r"[^\w.-]", "_", files.script)
    return {"workbook": files.workbook, "script": script, "versions": provenance.versions}


@dataclass(frozen=True)
class Manifest:
    created: datetime
    provenance: Provenance
    data_sha256: str
    text_columns: list[str]  # of the archived inputs; the others are numbers
    files: FileNames
    sheets: list[str]
    contents: dict[str, str]  # the hashes of the bundle's own files, other than this one and the checksums
    format_version: int = FORMAT_VERSION

    def text(self) -> str:
        fields = {
            "format_version": self.format_version,
            "created": self.created.isoformat(timespec="seconds"),
            "versions": self.provenance.versions,
            "original": {"name": self.provenance.original_name, "sha256": self.provenance.original_sha256},
            "companions": self.provenance.companions,
            "data_sha256": self.data_sha256,
            "text_columns": self.text_columns,
            "files": vars(self.files),
            "sheets": self.sheets,
            "contents": self.contents,
        }
        return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"

    @classmethod
    def parse(cls, text: str, bundle: str) -> Manifest:
        fields = json.loads(text)
        if fields["format_version"] > FORMAT_VERSION:
            version = fields["format_version"]
            raise InputError("newer_format", path=bundle, version=version, known=FORMAT_VERSION, ours=__version__)
        versions = {str(name): str(version) for name, version in fields["versions"].items()}
        name, sha256 = (fields["original"][key] and str(fields["original"][key]) for key in ("name", "sha256"))
        return cls(
            datetime.fromisoformat(fields["created"]),
            Provenance(versions, name, sha256, {str(key): str(value) for key, value in fields["companions"].items()}),
            str(fields["data_sha256"]),
            list(map(str, fields["text_columns"])),
            FileNames(**{role: str(name) for role, name in fields["files"].items()}),
            list(map(str, fields["sheets"])),
            dict(fields["contents"]),
            int(fields["format_version"]),
        )
