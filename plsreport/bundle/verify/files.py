"""The first layer: the files match their hashes."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from plsreport.bundle.files.archive import Archive
from plsreport.bundle.files.checksums import CHECKSUMS, parse_checksums
from plsreport.bundle.files.destination import CLUTTER
from plsreport.bundle.files.manifest import MANIFEST
from plsreport.bundle.verify.outcome import Layer
from plsreport.bundle.verify.saved_bundle import SavedBundle

ZIP_README = "README.txt"


def check_files(saved: SavedBundle, layer: Layer) -> None:
    archive = saved.archive
    # Whatever else SHA256SUMS lists is checked too, as `sha256sum -c` would.
    names = sorted({*own_files(archive), *filter(_is_evidence, listed_hashes(archive))})
    layer.checked = len(names)
    layer.findings += [saved.finding(name, fault) for name, fault in faulty_files(archive, names)]
    if others := other_files(archive):
        layer.notes.append(saved.words("note.other_files", names=others))


def own_files(archive: Archive) -> list[str]:
    """The files that the bundle was written with, other than the checksums."""
    manifest = archive.manifest
    return sorted({MANIFEST, *manifest.contents, *vars(manifest.files).values()})


def other_files(archive: Archive) -> list[str]:
    """Files that someone has added."""
    expected = {*own_files(archive), ZIP_README}
    return [name for name in archive.names if name not in expected and _is_evidence(name)]


def faulty_files(archive: Archive, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each of these files that fails its hash, and how."""
    hashes = listed_hashes(archive)
    for name in names:
        if name not in archive:
            yield name, "file_missing"
        elif name not in hashes:
            yield name, "file_unlisted"
        elif archive.sha256(name) != hashes[name]:
            yield name, "file_changed"


def listed_hashes(archive: Archive) -> dict[str, str]:
    with archive.blamed(CHECKSUMS):
        return parse_checksums(archive.text(CHECKSUMS))


def _is_evidence(name: str) -> bool:
    return not (name == CHECKSUMS or name.startswith("repro_output/") or PurePosixPath(name).name in CLUTTER)
