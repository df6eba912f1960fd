"""The MkDocs project on disk: which files are ours to replace, and building its pages."""

import json
import subprocess
from pathlib import Path

from plsreport.bundle.files.checksums import files_under, hashes_under, sha256_of
from plsreport.bundle.files.destination import CLUTTER
from plsreport.bundle.files.staging_folder import HIDDEN, folders_of, move, remove_empty
from plsreport.bundle.interpreter import PYTHON, child_environment
from plsreport.errors import InputError

LEDGER = "generated.json"  # the hash of each file as we wrote it


def check_project(project: Path) -> dict[str, str]:
    """Refuse a folder that is neither empty nor one of our sites. Returns what an earlier build generated."""
    if project.exists() and not project.is_dir():
        raise InputError("out_is_file", option="out", path=project)
    try:
        return dict(json.loads((project / LEDGER).read_bytes())["plsreport_site"])
    except OSError, ValueError, LookupError, TypeError:
        # A repository that was cloned to hold the site may have files of its own.
        names = {path.name for path in project.glob("*") if path.name not in CLUTTER and not path.match(HIDDEN)}
        if any(not name.startswith((".git", "README", "LICENSE")) for name in names):
            raise InputError("not_a_site", option="out", path=project) from None
        return {}


def update_sources(new: Path, project: Path, earlier: dict[str, str]) -> list[str]:
    """Replace or remove our own unedited files. Returns the files that stay because the user has changed them."""
    fresh = hashes_under(new)
    # Only files that are really there are touched, whatever the ledger says.
    present = [f"{top}/{name}" for top in ("docs", ".github") for name in files_under(project / top)] + ["mkdocs.yml"]
    now = {name: sha256_of(project / name) for name in {*present} & {*fresh, *earlier} if (project / name).is_file()}
    edited = {name for name in now if now[name] not in (earlier.get(name), fresh.get(name))}
    # An analysis has its bundle beside it exactly where it was published with its data.
    gone = earlier.keys() - fresh
    withdrawn = tuple(name.removesuffix("bundle.zip") for name in gone if name.endswith("/bundle.zip"))
    if exposed := sorted(name for name in edited if name.startswith(withdrawn)):
        raise InputError("edited_with_data", path=project, names=exposed)
    stale = sorted(now.keys() - fresh.keys() - edited)
    for name in stale:
        (project / name).unlink()
    remove_empty(project / name for name in folders_of(stale))
    for name in fresh.keys() - edited:
        (project / name).unlink(missing_ok=True)
        move(new / name, project / name)
    ledger = {name: earlier[name] for name in edited & earlier.keys()} | fresh
    text = json.dumps({"plsreport_site": ledger}, ensure_ascii=False, indent=1, sort_keys=True)
    (project / LEDGER).write_text(text + "\n", encoding="utf-8", newline="\n")
    return sorted(edited - {"mkdocs.yml"})


def build_pages(project: Path, scratch: Path) -> None:
    """In a process of its own, since MkDocs takes over the logging of the one that it runs in."""
    built, site = scratch / "site", project / "site"
    command = [*PYTHON, "-m", "mkdocs", "build", "--site-dir", str(built)]
    quiet = child_environment(NO_MKDOCS_2_WARNING="1")
    result = subprocess.run(command, cwd=project, env=quiet, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise InputError("site_not_built", path=project, reason=result.stderr.strip()[-600:])
    (built / "404.html").unlink(missing_ok=True)  # its links start at the server's root, which we do not know
    earlier = scratch / "earlier"
    if site.exists():
        site.rename(earlier)
    try:
        built.rename(site)
    finally:
        if not site.exists():
            earlier.rename(site)
    for own in earlier.glob(".*"):  # such as .git, which MkDocs too would keep
        if not (site / own.name).exists():
            own.rename(site / own.name)
