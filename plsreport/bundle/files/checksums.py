"""`SHA256SUMS`, in the form that `sha256sum -c` reads."""

import hashlib
import re
from pathlib import Path
from typing import Any

CHECKSUMS = "SHA256SUMS"


def digest(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return digest(file)


def files_under(folder: Path) -> list[str]:
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_symlink() or path.is_file()
    )


def hashes_under(folder: Path) -> dict[str, str]:
    return {name: sha256_of(folder / name) for name in files_under(folder)}


def checksums_text(hashes: dict[str, str]) -> str:
    return "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes))


def write_checksums(folder: Path, hashes: dict[str, str]) -> None:
    (folder / CHECKSUMS).write_text(checksums_text(hashes), encoding="utf-8", newline="\n")


def parse_checksums(text: str) -> dict[str, str]:
    """The hash of each file by its name."""
    return {name: hashed.lower() for hashed, name in re.findall(r"(?m)^([0-9a-fA-F]{64}) [ *](?:\./)?(.+?)\r?$", text)}
