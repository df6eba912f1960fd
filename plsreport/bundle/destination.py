"""Where output goes. It is written aside and moved into place, so that it appears whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from plsreport.bundle.checksums import CHECKSUMS, files_under, parse_checksums, sha256_of
from plsreport.errors import InputError

# What file managers leave in a folder that its owner sees as empty.
CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_STAGED = ".plsreport-*.partial"


def check_folder(out: Path, overwrite: bool) -> list[str]:
    """Refuse a folder that cannot take a bundle. Returns the earlier bundle's files that a new one would replace."""
    if out.exists() and not out.is_dir():
        raise InputError("out_is_file", option="out", path=out)
    if not out.is_dir() or all(path.name in CLUTTER or path.match(_STAGED) for path in out.iterdir()):
        return []
    if not overwrite:
        raise InputError("out_not_empty", option="out", path=out)
    if not (out / CHECKSUMS).is_file():
        return []
    recorded = parse_checksums((out / CHECKSUMS).read_text(encoding="utf-8", errors="replace"))
    own = [name for name in files_under(out) if name in recorded]
    if edited := [name for name in own if (out / name).is_symlink() or sha256_of(out / name) != recorded[name]]:
        raise InputError("edited_files", option="out", path=out, names=edited)
    return [CHECKSUMS, *own]


@contextmanager
def staging(target: Path) -> Iterator[Path]:
    """A hidden folder beside `target`, and so on the same disk, that is gone afterwards whatever happens."""
    home = target if _is_pinned(target) else target.parent
    made = [folder for folder in (home, *home.parents) if not folder.exists()]
    folder = home / _STAGED.replace("*", secrets.token_hex(4))
    try:
        folder.mkdir(parents=True)
        yield folder
    except OSError as error:
        raise InputError("unwritable", option="out", path=target, reason=error.strerror or error) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        for parent in made:
            with suppress(OSError):  # it is not empty if the output arrived
                parent.rmdir()


def publish_under_free_name(staged: Path, wanted: Path) -> Path:
    """Two runs in the same second want the same name; the second takes `name_2`."""
    for attempt in count(1):
        out = wanted if attempt == 1 else wanted.with_name(f"{wanted.name}_{attempt}")
        try:
            if not out.exists():
                return staged.rename(out)
        except OSError:
            if not out.exists():
                raise
    raise AssertionError


def publish(staged: Path, out: Path, overwrite: bool) -> None:
    """Put the staged bundle at `out`. Files that the user added there stay."""
    replaced = check_folder(out, overwrite)
    if not out.exists():
        staged.rename(out)
        return
    new = files_under(staged)
    users = [name for name in files_under(out) if name not in replaced and not name.startswith(staged.name)]
    if clashes := sorted(set(users) & set(new)):
        raise InputError("edited_files", option="out", path=out, names=clashes)
    earlier = staged.with_suffix(".earlier")
    if users or _is_pinned(out):
        # The checksums leave first and arrive last, so a bundle is never taken for whole while files are moving.
        moves = [(out / name, earlier / name) for name in replaced]
        moves += [(staged / name, out / name) for name in sorted(new, key=lambda name: name == CHECKSUMS)]
    else:
        moves = [(out, earlier), (staged, out)]
    _move_all_or_none(moves)
    shutil.rmtree(earlier, ignore_errors=True)


def _is_pinned(folder: Path) -> bool:
    """A folder that must not be renamed: a mount point, or the one that the user's shell is in."""
    return folder.is_dir() and (folder.is_mount() or Path.cwd().is_relative_to(folder))


def _move_all_or_none(moves: list[tuple[Path, Path]]) -> None:
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.rename(source)
        raise


def check_file(out: Path, overwrite: bool) -> None:
    """Refuse a path that cannot take a new file."""
    if out.is_dir():
        raise InputError("out_is_folder", option="out", path=out)
    if not overwrite and (out.exists() or out.is_symlink()):
        raise InputError("out_exists", option="out", path=out)


@contextmanager
def new_file(out: Path, overwrite: bool) -> Iterator[Path]:
    """A path to write to, which becomes `out` once it is whole."""
    check_file(out, overwrite)
    with staging(out) as folder:
        yield folder / out.name
        check_file(out, overwrite)
        (folder / out.name).replace(out)
