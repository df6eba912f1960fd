"""Refuse a user's templates that were written for another release, whose report could be false for this one."""

import re
from collections.abc import Iterator
from pathlib import Path

from plsreport.errors import InputError
from plsreport.wording.templating import BUILT_IN

# Raise it when a template written for the last one could fail, or say something false.
CONTRACT = 1
_STATEMENT = re.compile(rb"(?m)^\W*template contract (\d+)\b.*\n?")


def check_contract(folder: Path, languages: list[str]) -> None:
    """Raise InputError if a template in `folder` states another contract or none, or would never be read."""
    stale = [path.relative_to(folder).as_posix() for path in _stale_files(folder, languages)]
    if stale:
        raise InputError("old_templates", option="templates", path=folder, names=stale, contract=CONTRACT)


def contract_of(path: Path) -> int | None:
    found = _STATEMENT.search(path.read_bytes())
    return int(found[1]) if found else None


def without_statement(path: Path) -> bytes:
    """The content of a file that is copied to the output as it is."""
    return _STATEMENT.sub(b"", path.read_bytes(), count=1)


def _stale_files(folder: Path, languages: list[str]) -> Iterator[Path]:
    places = {path.relative_to(BUILT_IN) for path, _, _ in BUILT_IN.walk()} | set(map(Path, languages))
    for place in sorted(places):
        for path in sorted((folder / place).glob("[!.]*")):
            ours = BUILT_IN / place / path.name
            if place.name in languages:
                is_read = any(BUILT_IN.glob(f"*/{path.stem}.toml")) and path.suffix == ".toml"
                is_stale = contract_of(path) != CONTRACT if is_read else path.suffix in (".j2", ".toml")
            else:
                is_template = path.suffix == ".j2" or (ours.is_file() and contract_of(ours) is not None)
                is_stale = is_template and contract_of(path) != CONTRACT
            if is_stale:
                yield path
