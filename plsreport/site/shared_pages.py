"""The pages and files that all the analyses of a site share."""

from pathlib import Path

from plsreport.site.entry import Entry, comparable
from plsreport.site.pages import Pages
from plsreport.topics.catalogue import CATALOGUE
from plsreport.wording.contract import without_statement
from plsreport.wording.templating import template_file

ASSETS = (
    *(f"site/assets/{name}" for name in ("site.css", "sort.js", "iframe-worker.js", "iframe-worker.LICENSE.txt")),
    *(f"html/fonts/{name}" for name in ("stix-two-math-latin-400-normal.woff2", "OFL.txt")),
)


def write_shared(
    entries: list[Entry], pages: Pages, project: Path, title: str | None, with_data: bool, has_workflow: bool
) -> None:
    docs = project / "docs"
    groups = list(comparable(entries))
    name = title or pages.words("site.name")
    pages.write("mkdocs.yml", project / "mkdocs.yml", name=name)
    pages.write("home.md", docs / "index.md", name=name, entries=entries, groups=groups, with_data=with_data)
    pages.write("formulas.md", docs / "formulas.md", formulas=list(CATALOGUE.formulas.values()))
    if groups:
        pages.write("comparisons.md", docs / "comparisons.md", groups=groups)
    if has_workflow:
        pages.write("pages.yml", project / ".github" / "workflows" / "pages.yml")
    (docs / "assets" / "plsreport").mkdir(parents=True, exist_ok=True)
    for asset in ASSETS:
        source = template_file(asset, pages.templates)
        (docs / "assets" / "plsreport" / source.name).write_bytes(without_statement(source))
