"""`pack`: a bundle as one zip file, fit for a data repository."""

import os
import shutil
import zipfile
from pathlib import Path

from plsreport.bundle.files.checksums import CHECKSUMS, checksums_text
from plsreport.bundle.files.destination import new_file
from plsreport.bundle.verify.files import ZIP_README, faulty_files, listed_hashes, own_files
from plsreport.bundle.verify.layers import open_bundle
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.errors import InputError, errors_in
from plsreport.report.formats.zips import SteadyZip
from plsreport.wording.words import FALLBACK, Words


def pack(bundle: str | os.PathLike[str], out: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
    """Write the bundle's own files, and a README, to the zip file `out`. Files that were added to it stay out."""
    return pack_saved(open_bundle(bundle, None), Path(out).expanduser(), overwrite)


def pack_saved(saved: SavedBundle, out: Path, overwrite: bool) -> Path:
    archive, created = saved.archive, saved.archive.manifest.created
    names, home = own_files(archive), created.strftime("pls_%Y%m%d_%H%M%S")
    with errors_in(saved.lang):
        if out.suffix.lower() != ".zip":
            raise InputError("out_suffix", option="out", path=out, suffixes=[".zip"])
        if faulty := [name for name, _ in faulty_files(archive, names)]:
            raise InputError("changed_files", path=archive.name, names=faulty)
        with new_file(out, overwrite) as staged, SteadyZip(staged, created) as zipped:
            zipped.writestr(f"{home}/{ZIP_README}", _readme(saved))
            for name in names:
                entry = zipfile.ZipInfo(f"{home}/{name}")
                entry.file_size = archive.size(name)
                entry.compress_type = zipfile.ZIP_STORED if name.endswith(".xlsx") else zipfile.ZIP_DEFLATED
                with archive.open(name) as source, zipped.open(entry, "w") as file:
                    shutil.copyfileobj(source, file, 1 << 20)
            hashes = listed_hashes(archive)
            zipped.writestr(f"{home}/{CHECKSUMS}", checksums_text({name: hashes[name] for name in names}))
    return out


def _readme(saved: SavedBundle) -> str:
    """In the bundle's language, and in English for whoever else finds it."""
    manifest = saved.archive.manifest
    facts = {
        "title": saved.spec.title,
        "responses": saved.spec.y,
        "date": manifest.created.date().isoformat(),
        "version": manifest.provenance.versions.get("plsreport"),
        "reports": [name for name in manifest.contents if name.startswith("report.")],
        **vars(manifest.files),
    }
    languages = dict.fromkeys([saved.lang, FALLBACK])
    texts = (Words(lang, files=("verify.toml",))("pack.readme", **facts) for lang in languages)
    return "\n\n".join(texts) + "\n"
