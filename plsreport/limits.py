"""The stated limits on input. They are far above what people bring, and are checked before anything is loaded."""

import zipfile

from plsreport.errors import InputError

MOST_EXPANDED_BYTES = 2 * 1024**3


def check_expansion(archive: zipfile.ZipFile, name: object) -> None:
    size = sum(entry.file_size for entry in archive.infolist())
    if size > MOST_EXPANDED_BYTES:
        raise InputError("expands_too_far", path=name, size=size / 1024**3, most=MOST_EXPANDED_BYTES // 1024**3)
