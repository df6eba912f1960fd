"""Write a composed report in each format that was asked for."""

import json
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from plsreport.report.claims import CLAIMS_FILE, list_claims
from plsreport.report.document import Document
from plsreport.report.formats.converters import NEED_PANDOC
from plsreport.report.formats.html import marked_page, with_figures, with_provenance
from plsreport.report.formats.latex import latex_files
from plsreport.report.formats.outline import outline_of
from plsreport.report.marks import with_html_anchors, without_claim_marks
from plsreport.spec import Spec
from plsreport.wording.words import Words


def write_reports(
    document: Document, spec: Spec, words: Words, folder: Path, time: datetime, finish_drawing: Callable[[], None]
) -> None:
    """Write each format that `spec` asks for, and `claims.json`. What needs no figure is done while they are drawn."""
    marked = {}
    if "md" in spec.format:
        marked["report.md"] = with_html_anchors(document.marked)
        _write(folder / "report.md", without_claim_marks(marked["report.md"]))
    if "html" in spec.format:
        marked["report.html"] = marked_page(document, spec, words)
    # One claim to a line, so that the file can be read and searched.
    blocks = [
        f'"{file}": [\n'
        + ",\n".join(json.dumps(claim, ensure_ascii=False) for claim in list_claims(file, text, document.claims))
        + "\n]"
        for file, text in marked.items()
    ]
    _write(folder / CLAIMS_FILE, "{\n" + ",\n".join(blocks) + "\n}\n")
    page = with_provenance(marked.get("report.html", ""), document.claims, words)
    finish_drawing()
    if page:
        _write(folder / "report.html", with_figures(page, folder, spec.dpi))
    if set(spec.format) & set(NEED_PANDOC):
        _write_through_pandoc(document, spec, words, folder, time)


def _write_through_pandoc(document: Document, spec: Spec, words: Words, folder: Path, time: datetime) -> None:
    outline = outline_of(document.structured, folder)
    if "tex" in spec.format:
        for name, text in latex_files(outline, document.works, spec, words).items():
            _write(folder / name, text)
    if "docx" in spec.format:
        from plsreport.report.formats.word import write_word  # python-docx is slow to import

        write_word(outline, spec, words, folder, time)
    if "pdf" in spec.format:
        from plsreport.report.formats.pdf import write_pdf  # typst is an extra

        write_pdf(outline, spec, words, folder, time)


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
