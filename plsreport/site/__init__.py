"""`site`: verified bundles as a Material for MkDocs project, and its built pages."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from plsreport.bundle.files.destination import staging
from plsreport.bundle.verify.layers import examine, open_bundle
from plsreport.errors import InputError, NotVerified, errors_in
from plsreport.site.analysis_pages import write_analysis
from plsreport.site.entry import Entry
from plsreport.site.pages import Pages
from plsreport.site.project import build_pages, check_project, update_sources
from plsreport.site.shared_pages import write_shared
from plsreport.spec import Spec
from plsreport.wording.progress import listening, stage

PathLike = str | os.PathLike[str]


def build_site(
    bundles: Iterable[PathLike] | PathLike,
    out: PathLike,
    *,
    with_data: bool = False,
    github_pages: bool = False,
    title: str | None = None,
    lang: str | None = None,
    templates: PathLike | None = None,
) -> Path:
    """Verify the bundles, write an MkDocs project to `out`, build it in `out/site`, and return its home page.

    Unless `with_data` is on, the site names no sample and tabulates none; unlabelled scatter points remain.
    """
    paths = [bundles] if isinstance(bundles, str | os.PathLike) else bundles
    return build(paths, out, with_data, github_pages, title, lang, templates)[0]


def build(
    bundles: Iterable[PathLike],
    out: PathLike,
    with_data: bool,
    github_pages: bool,
    title: str | None,
    lang: str | None,
    templates: PathLike | None,
) -> tuple[Path, list[str]]:
    """As `build_site`, and also returns the remarks to print."""
    paths = list({Path(each).expanduser().resolve(): each for each in bundles}.values())
    project = Path(out).expanduser()
    with errors_in(lang or "en"):
        custom = Spec().with_options({"templates": templates}).templates
        if not paths:
            raise InputError("no_bundles")
        earlier = check_project(project)
        with staging(project) as staged:
            entries: list[Entry] = []
            advance = stage("publishing")
            for path in paths:
                with listening(lambda *_: None):  # one bar for the whole site
                    entries.append(_add(path, entries, staged / "new" / "docs", with_data, custom))
                advance(len(entries) / (len(paths) + 1))
            pages = Pages(lang or Counter(entry.lang for entry in entries).most_common(1)[0][0], custom)
            has_workflow = github_pages or any(name.startswith(".github/") for name in earlier)
            write_shared(entries, pages, staged / "new", title, with_data, has_workflow)
            kept = update_sources(staged / "new", project, earlier)
            build_pages(project, staged)
    remarks = [pages.words("said.with_data" if with_data else "said.public")]
    if with_data and (names := [entry.slug for entry in entries if entry.has_original]):
        remarks.append(pages.words("said.originals", names=names))
    return project / "site" / "index.html", remarks + ([pages.words("said.kept", names=kept)] if kept else [])


def _add(path: PathLike, earlier: list[Entry], docs: Path, with_data: bool, templates: Path | None) -> Entry:
    saved = open_bundle(path, None)
    if not (result := examine(saved)):
        raise NotVerified("not_verified", path=os.fspath(path), findings=result.text)
    entry = Entry.of(saved, result, {each.slug for each in earlier})
    with saved.archive.blamed():
        write_analysis(saved, entry, Pages(saved.lang, templates), docs / entry.slug, with_data)
    return entry
