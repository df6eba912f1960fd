"""The pages of one analysis, made afresh from its sheets. Nothing that the bundle rendered is used."""

import html
import re
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from plsreport.bundle.files.csv_files import write_for_spreadsheets
from plsreport.bundle.files.manifest import about_bundle
from plsreport.bundle.packing import pack_saved
from plsreport.bundle.verify.saved_bundle import SavedBundle
from plsreport.figures import Order, save_figures
from plsreport.report.document import compose
from plsreport.report.formats.html import body_html, printed_size, with_provenance
from plsreport.report.marks import without_claim_marks
from plsreport.sheets.collection import Sheets
from plsreport.site.entry import Entry
from plsreport.site.pages import Pages
from plsreport.spec import Spec

DPI = 170
SHOWN_ROWS, SHOWN_COLUMNS = 30, 14


def write_analysis(saved: SavedBundle, entry: Entry, pages: Pages, folder: Path, with_data: bool) -> None:
    spec = replace(saved.spec, lang=saved.lang, templates=pages.templates, dpi=DPI, figure_format=())
    sheets = saved.migrated_sheets.worded(pages.words, spec.chapter)
    sheets = sheets if with_data else sheets.for_the_public(pages.words, spec.chapter)
    kinds = sheets.catalogue.sheets
    # Formula_Check holds spreadsheet formulas, which mean nothing outside the workbook.
    listed = [name for name in sheets if (with_data or not kinds[name].per_sample) and name != "Formula_Check"]
    (folder / "sheets").mkdir(parents=True)
    save_figures(Order.of(sheets, pages.words, folder, spec))
    for name in listed:
        with (folder / "sheets" / f"{name}.csv").open("wb") as file:
            write_for_spreadsheets(sheets[name], file)
    if with_data:
        pack_saved(saved, folder / "bundle.zip", overwrite=False)

    manifest = saved.archive.manifest
    about = about_bundle(manifest.files, manifest.provenance)
    title, sections = _report(sheets, spec, about, pages, folder)
    shared = {"entry": entry, "title": title, "with_data": with_data}
    pages.write("report.md", folder / "index.md", sections=sections, **shared)
    figures = [
        row | {"size": Markup(printed_size(folder / row["file"], DPI)), "cited": sheets.formulas(row["sheet"])}
        for row in sheets["Charts_Index"].to_dict("records")
    ]
    pages.write("figures.md", folder / "figures.md", figures=figures, listed=listed, **shared)
    tables = [
        {"name": name, "formulas": sheets.formulas(name), "shape": sheets[name].shape}
        | sheets[name].iloc[:SHOWN_ROWS, :SHOWN_COLUMNS].to_dict("split")
        for name in listed
    ]
    pages.write("sheets.md", folder / "sheets.md", tables=tables, **shared)
    options = {name: value for name, value in saved.spec.portable().items() if name not in ("x", "test_rows")}
    pages.write("reproduce.md", folder / "reproduce.md", options=options, manifest=manifest, **about, **shared)


def _report(
    sheets: Sheets, spec: Spec, about: dict[str, object], pages: Pages, folder: Path
) -> tuple[str, list[dict[str, object]]]:
    """The title, and the HTML under each heading. Headings stay Markdown, for the contents and the search."""
    document = compose(sheets, spec, about)
    body = body_html(document, lambda name: f'{printed_size(folder / name, DPI)} src="{name}" loading="lazy"')
    body = body.replace('href="#formula-', 'href="../formulas.html#formula-')
    body = body.replace("<math", "<math data-search-exclude")
    title, sections = "", []
    for level, text, content in re.findall(r"(?s)(?:<h(\d)>(.*?)</h\d>|^)(.*?)(?=<h\d>|\Z)", body):
        text = html.unescape(re.sub("<.*?>", "", without_claim_marks(text)))
        if level == "1" and not title:
            title, level = text, ""
        marked = Markup(with_provenance(content.strip(), document.claims, pages.words))
        sections.append({"level": int(level or 0), "heading": text, "html": marked})
    return title or spec.title or "", sections
