"""The stated limits on input. They are far above what people bring, and are checked before anything is loaded."""

import zipfile
from functools import partial
from pathlib import Path

from plsreport.errors import InputError

MOST_CELLS = 200_000_000
LARGEST_VALUE = 1e60  # beyond it a number is a program's mark for infinity, and its fourth power would overflow
MOST_EXPANDED_BYTES = 2 * 1024**3


def check_cells(count: int, name: object) -> None:
    if count > MOST_CELLS:
        raise InputError("too_many_cells", path=name, most=MOST_CELLS)


def check_separators(path: Path) -> None:
    """Count a text file's cells without parsing it: a cell ends at a separator, or with its line."""
    if path.stat().st_size <= MOST_CELLS:
        return
    with path.open("rb") as file:
        start = file.read(1 << 20)
        # Spaces pad columns, and commas may be decimal marks, so either counts only in the absence of the others.
        common = (sign for sign in (b"\t", b";", b"|", b",") if start.count(sign) >= max(start.count(b"\n") / 2, 1))
        separator = next(common, b" ")
        file.seek(0)
        count = 0
        for block in iter(partial(file.read, 1 << 24), b""):
            count += block.count(separator) + block.count(b"\n") - (block.count(b"  ") if separator == b" " else 0)
            check_cells(count, path.name)


def check_expansion(archive: zipfile.ZipFile, name: object) -> None:
    size = sum(entry.file_size for entry in archive.infolist())
    if size > MOST_EXPANDED_BYTES:
        raise InputError("expands_too_far", path=name, size=size / 1024**3, most=MOST_EXPANDED_BYTES // 1024**3)
