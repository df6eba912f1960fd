"""The hidden folder that a run writes in, and how it is cleared: by that run or, after a kill, by the next.

A run holds its folder's lock for as long as it lives. The system releases it however the run ends.
"""

import json
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock

from plsreport.bundle.files.checksums import CHECKSUMS, files_under
from plsreport.errors import InputError

HIDDEN = ".plsreport-*.partial"
_SECONDS_TO_START = 60
_SECONDS_TO_WAIT = 30


@dataclass(frozen=True)
class StagingFolder:
    folder: Path

    @property
    def new(self) -> Path:
        return self.folder / "new"

    @property
    def earlier(self) -> Path:
        return self.folder / "earlier"

    def claim(self, out: Path) -> None:
        """Become the only run that may change `out`. Of two that ask at once, the first by name waits for the other."""
        self._note("claim", out.name if out.parent == self.folder.parent else "")
        for other in _near(out):
            with suppress(FileNotFoundError):  # it has claimed nothing, or has just finished
                if other != self and other._claimed() == out:
                    other._clear_if_ended(_SECONDS_TO_WAIT if self.folder < other.folder else 0)
                    if (other.folder / "claim").exists():
                        raise InputError("out_busy", option="out", path=out)

    def prepare_to_undo(self, out: Path) -> None:
        """Note what is about to arrive in `out`, so that it can be told from what the user puts there."""
        names = files_under(self.new)
        folders = [name for name in sorted(folders_of(names)) if not (out / name).exists()]
        self._note("arriving", {"files": {name: _stamp(self.new / name) for name in names}, "folders": folders})

    def _note(self, name: str, value: object) -> None:
        draft = self.folder / "draft"
        draft.write_text(json.dumps(value), encoding="utf-8")
        draft.replace(self.folder / name)

    def _claimed(self) -> Path:
        name = Path(json.loads((self.folder / "claim").read_bytes())).name
        return self.folder.parent / ("" if name == ".." else name)

    def _lock(self) -> FileLock:
        return FileLock(self.folder / "lock")

    def _clear_if_ended(self, wait: float = 0) -> None:
        with suppress(OSError):  # its run is alive, or it is another user's
            # For a moment after it is made, a live run's folder is not yet locked.
            if (self.folder / "started").exists() or time.time() - self.folder.stat().st_mtime > _SECONDS_TO_START:
                with self._lock().acquire(timeout=wait):
                    self._empty()
                shutil.rmtree(self.folder)

    def _empty(self) -> None:
        """If the earlier files cannot be put back, this raises and deletes nothing."""
        if (self.folder / "arriving").exists():
            if files_under(self.new):
                self._undo(self._claimed())
            (self.folder / "arriving").unlink()
        (self.folder / "claim").unlink(missing_ok=True)
        for folder in (self.new, self.earlier):
            shutil.rmtree(folder, ignore_errors=True)

    def _undo(self, out: Path) -> None:
        arriving = json.loads((self.folder / "arriving").read_bytes())
        for name in files_under(out):
            if arriving["files"].get(name) == _stamp(out / name) and not (self.new / name).exists():
                move(out / name, self.new / name)
        remove_empty(path for path in out.rglob("*") if path.relative_to(out).as_posix() in arriving["folders"])
        names = checksums_last(files_under(self.earlier))
        if out.is_dir() and not any(os.path.lexists(out / name) for name in names):
            for name in names:
                move(self.earlier / name, out / name)
        elif names:  # where the user has since filled its place, it goes beside that
            publish_under_free_name(self.earlier, out.with_name(f"{out.name}_earlier") if out.exists() else out)


@contextmanager
def staging_folder_in(home: Path) -> Iterator[StagingFolder]:
    hidden = StagingFolder(home / HIDDEN.replace("*", secrets.token_hex(4)))
    hidden.folder.mkdir(parents=True)
    try:
        with hidden._lock():
            try:
                (hidden.folder / "started").touch()
                hidden.new.mkdir()
                yield hidden
            finally:
                hidden._empty()
    finally:
        if not (hidden.folder / "arriving").exists():
            shutil.rmtree(hidden.folder, ignore_errors=True)


def recover(out: Path) -> None:
    """Undo and clear what killed runs left in or beside `out`."""
    for hidden in _near(out):
        hidden._clear_if_ended()


def publish_under_free_name(staged: Path, wanted: Path) -> Path:
    """Two runs in the same second want the same name; the second takes `name_2`."""
    for attempt in count(1):
        out = wanted if attempt == 1 else wanted.with_name(f"{wanted.name}_{attempt}")
        try:
            if not os.path.lexists(out):
                return staged.rename(out)
        except OSError:
            if not out.exists():
                raise
    raise AssertionError


def move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)


def checksums_last(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: name == CHECKSUMS)


def folders_of(names: Iterable[str]) -> set[str]:
    return {parent.as_posix() for name in names for parent in Path(name).parents[:-1]}


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _near(out: Path) -> list[StagingFolder]:
    found = (folder for home in (out.parent, out) for folder in home.glob(HIDDEN))
    return [StagingFolder(folder) for folder in found if not folder.is_symlink()]


def _stamp(path: Path) -> list[int]:
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns]
