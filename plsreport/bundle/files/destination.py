"""Where output goes. It is written aside and moved into place, so that it appears whole or not at all."""

import json
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plsreport.bundle.files.checksums import CHECKSUMS, files_under, parse_checksums, sha256_of
from plsreport.bundle.files.manifest import MANIFEST
from plsreport.bundle.files.staging_folder import (
    HIDDEN,
    StagingFolder,
    checksums_last,
    folders_of,
    move,
    recover,
    remove_empty,
    staging_folder_in,
)
from plsreport.bundle.files.staging_folder import publish_under_free_name as publish_under_free_name
from plsreport.errors import InputError

# What file managers leave in a folder that its owner sees as empty.
CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def check_folder(out: Path, overwrite: bool) -> list[str]:
    """Refuse a folder that cannot take a bundle. Returns the earlier bundle's files that a new one would replace."""
    with _as_unwritable(out):
        recover(out.resolve())
        if out.exists() and not out.is_dir():
            raise InputError("out_is_file", option="out", path=out)
        if not out.is_dir() or all(path.name in CLUTTER or path.match(HIDDEN) for path in out.iterdir()):
            return []
        if not overwrite:
            raise InputError("out_not_empty", option="out", path=out)
        return _replaceable(out)


def check_file(out: Path, overwrite: bool) -> None:
    """Refuse a path that cannot take a new file."""
    with _as_unwritable(out):
        if out.is_dir():
            raise InputError("out_is_folder", option="out", path=out)
        if not overwrite and os.path.lexists(out):
            raise InputError("out_exists", option="out", path=out)


@contextmanager
def new_file(out: Path, overwrite: bool) -> Iterator[Path]:
    """A path to write to, which becomes `out` once it is whole."""
    check_file(out, overwrite)
    target = out.resolve()
    with staging(target) as folder:
        yield folder / out.name
        StagingFolder(folder.parent).claim(target)
        check_file(out, overwrite)
        (folder / out.name).replace(target)


@contextmanager
def staging(target: Path) -> Iterator[Path]:
    """An empty, hidden folder on the same disk as `target`. It is gone afterwards, with any move left half done."""
    target = target.resolve()
    with _as_unwritable(target), _unwinding_on_sigterm():
        recover(target)
        home = target if _is_pinned(target) else target.parent
        made = [folder for folder in (home, *home.parents) if not folder.exists()]
        try:
            with staging_folder_in(home) as hidden:
                yield hidden.new
        finally:
            remove_empty(made)


def publish(staged: Path, out: Path, overwrite: bool) -> None:
    """Put the folder that `staging` gave at `out`. Files and folders that the user added there stay."""
    hidden, out = StagingFolder(staged.parent), out.resolve()
    hidden.claim(out)
    replaced = check_folder(out, overwrite)
    if not out.exists():
        staged.rename(out)
        return
    new = files_under(staged)
    if clashes := _in_the_way(out, new, replaced):
        raise InputError("edited_files", option="out", path=out, names=clashes)
    hidden.prepare_to_undo(out)
    present = {path.relative_to(out).as_posix() for path in out.rglob("*")}
    if present <= {*replaced, *folders_of(replaced)} and not _is_pinned(out):
        shutil.copymode(out, staged)
        out.rename(hidden.earlier)
        staged.rename(out)
        return
    # The checksums leave first and arrive last, so a bundle is never taken for whole while files are moving.
    for name in reversed(checksums_last(replaced)):
        move(out / name, hidden.earlier / name)
    for name in checksums_last(new):
        move(staged / name, out / name)
    remove_empty(out / name for name in folders_of(replaced))


def _replaceable(out: Path) -> list[str]:
    """The files of the bundle in `out`, none of them edited. Anyone can write checksums, so the manifest decides."""
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
    except FileNotFoundError, ValueError:
        return []
    if not isinstance(manifest, dict) or not {"format_version", "data_sha256"} <= set(manifest):
        return []
    present = files_under(out)
    listed = parse_checksums((out / CHECKSUMS).read_text("utf-8", "replace")) if CHECKSUMS in present else {}
    written = {MANIFEST: listed.get(MANIFEST) or sha256_of(out / MANIFEST), **manifest.get("contents", listed)}
    own = [name for name in present if name in written and name != CHECKSUMS]
    edited = [name for name in own if (out / name).is_symlink() or sha256_of(out / name) != written[name]]
    if CHECKSUMS in present:
        own.append(CHECKSUMS)
        edited += [CHECKSUMS] if listed != written else []
    if edited:
        raise InputError("edited_files", option="out", path=out, names=edited)
    return own


def _in_the_way(out: Path, new: list[str], replaced: list[str]) -> list[str]:
    """What the user has where a new file or folder must go. The disk is asked, as it may ignore case."""
    files = [name for name in new if os.path.lexists(out / name)]
    folders = [name for name in folders_of(new) if (out / name).is_symlink() or (out / name).is_file()]
    return sorted({*files, *folders} - set(replaced))


def _is_pinned(folder: Path) -> bool:
    """A folder that must not be renamed: a mount point, or the one that the user's shell is in."""
    return folder.is_dir() and (os.path.ismount(folder) or Path.cwd().is_relative_to(folder))


@contextmanager
def _as_unwritable(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError("unwritable", option="out", path=target, reason=error.strerror or error) from error


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Have a request to stop clean up as Ctrl-C does, unless the calling program handles it."""
    ours = threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if ours:
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        if ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
