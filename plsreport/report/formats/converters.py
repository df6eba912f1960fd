"""What Word, LaTeX and PDF need besides plsreport. Anything missing is reported before work starts."""

import re
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from plsreport.errors import InputError
from plsreport.spec import Spec

NEED_PANDOC = ("docx", "tex", "pdf")
OLDEST_PANDOC = (3, 1, 3)


def require_converters(spec: Spec) -> None:
    if formats := [name for name in spec.format if name in NEED_PANDOC]:
        version = _version_of(path) if (path := shutil.which("pandoc")) else ()
        if version < OLDEST_PANDOC:
            found, needed = (".".join(map(str, numbers)) for numbers in (version, OLDEST_PANDOC))
            raise InputError("needs_pandoc", "format", formats=formats, found=found, needed=needed, system=sys.platform)
    if "pdf" in formats and find_spec("typst") is None:
        raise InputError("needs_typst", "format", python=sys.executable)
    if "docx" in formats and spec.reference_docx and not _is_word_file(spec.reference_docx):
        path_given = spec.reference_docx
        raise InputError("bad_reference_docx", "reference_docx", path=path_given, exists=path_given.exists())


@cache
def _version_of(pandoc: str) -> tuple[int, ...]:
    try:
        printed = subprocess.run([pandoc, "--version"], capture_output=True, stdin=subprocess.DEVNULL).stdout
    except OSError:
        return ()
    found = re.search(rb"\d+(\.\d+)+", printed)
    return tuple(map(int, found[0].split(b"."))) if found else ()


def _is_word_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as zipped:
            return b"wordprocessingml.document.main" in zipped.read("[Content_Types].xml")
    except OSError, KeyError, zipfile.BadZipFile:
        return False
