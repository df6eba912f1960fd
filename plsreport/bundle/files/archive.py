"""A saved bundle's files, in a folder or a zip. A bundle may come from anyone, so nothing outside it is reachable."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from jinja2 import TemplateError
from python_calamine import CalamineError

from plsreport.bundle.files.checksums import digest
from plsreport.bundle.files.manifest import MANIFEST, Manifest
from plsreport.errors import InputError
from plsreport.limits import check_expansion

# A name that is absolute, climbs out of its folder, or would do either on Windows.
_ESCAPING = re.compile(r"^/|(^|/)\.\.(/|$)|[\\:\x00]")
# What libraries raise on files that are not what they claim to be.
_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, EOFError, RuntimeError, OSError),
    *(zipfile.BadZipFile, zlib.error, CalamineError, TemplateError),
)


class Archive:
    """Only names found by listing the bundle can be opened, and links are never listed."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self.name = os.fspath(path)
        self._is_zip = not self.path.is_dir()
        if not self.path.exists() or not (zipfile.is_zipfile(self.path) or (self.path / MANIFEST).exists()):
            raise InputError("not_a_bundle", path=self.name, exists=self.path.exists())
        with self.blamed():
            self._entries = self._zip_entries() if self._is_zip else self._folder_entries()
        if MANIFEST not in self._entries:
            raise InputError("not_a_bundle", path=self.name, exists=True)
        with self.blamed(MANIFEST):
            self.manifest = Manifest.parse(self.text(MANIFEST), self.name)
        for name in self.manifest.contents:
            if name not in self and _is_inside(name) and (stored := _garbled_forms(name) & self._entries.keys()):
                self._entries[name] = self._entries.pop(min(stored))

    @property
    def names(self) -> list[str]:
        return sorted(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self._entries:
            raise InputError("missing_file", path=self.name, name=name)
        if self._is_zip:
            with zipfile.ZipFile(self.path) as zipped, zipped.open(self._entries[name]) as file:
                yield file
        else:
            with Path(self._entries[name]).open("rb") as file:
                yield file

    def sha256(self, name: str) -> str:
        with self.blamed(name), self.open(name) as file:
            return digest(file)

    def size(self, name: str) -> int:
        if not self._is_zip:
            return Path(self._entries[name]).stat().st_size
        with zipfile.ZipFile(self.path) as zipped:
            return zipped.getinfo(self._entries[name]).file_size

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def text(self, name: str) -> str:
        return self.read(name).decode("utf-8-sig")

    @contextmanager
    def blamed(self, name: str | None = None) -> Iterator[None]:
        """Report a failure to make sense of the bundle, or of one of its files, as damage to it."""
        try:
            yield
        except InputError:
            raise
        except _DAMAGE as error:
            reason = f"{type(error).__name__}: {error}"[:200]
            raise InputError("damaged_bundle", path=self.name, name=name, reason=reason) from error

    def _folder_entries(self) -> dict[str, str]:
        paths = (Path(folder, name) for folder, _, names in os.walk(self.path) for name in names)
        root = self.path.resolve()
        named = {path.relative_to(self.path).as_posix(): path for path in paths if path.is_file()}
        # A link, or a file behind a Windows junction, resolves to some other place.
        return {name: str(path) for name, path in named.items() if path.resolve() == root / name and _is_inside(name)}

    def _zip_entries(self) -> dict[str, str]:
        with zipfile.ZipFile(self.path) as zipped:
            check_expansion(zipped, self.name)
            names = [entry.filename for entry in zipped.infolist() if not entry.is_dir()]
        # With two entries of one name, we might check one and the reader unpack the other.
        if len({name.casefold() for name in map(os.path.normpath, names)}) < len(names):
            raise InputError("unsafe_zip", path=self.name, name=None)
        if escaping := [name for name in names if not _is_inside(name)]:
            raise InputError("unsafe_zip", path=self.name, name=escaping[0])
        homes = [name.removesuffix(MANIFEST) for name in names if PurePosixPath(name).name == MANIFEST]
        if len(homes) != 1:
            raise InputError("not_a_bundle", path=self.name, exists=True)
        return {name.removeprefix(homes[0]): name for name in names if name.startswith(homes[0])}


def _garbled_forms(name: str) -> set[str]:
    """How a name is listed once Finder or a Chinese Windows has zipped it: with no mark of its encoding."""
    forms = {name, unicodedata.normalize("NFD", name)}  # macOS stores accents apart from their letters
    forms.add(os.fsdecode(name.encode(errors="replace")))  # as a locale that is not UTF-8 lists it
    return forms | {form.encode(code, "replace").decode("cp437") for form in forms for code in ("utf-8", "gbk")}


def _is_inside(name: str) -> bool:
    return not _ESCAPING.search(name)
