"""The report as a Word document. Captions and cross-references are fields, so they renumber in a thesis."""

import io
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count, groupby
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import docx
from docx.document import Document
from docx.opc.pkgwriter import PackageWriter
from markupsafe import escape

from plsreport.report.formats.outline import (
    Caption,
    Equation,
    Grid,
    Outline,
    Part,
    Picture,
    Reference,
    Table,
    cited_keys,
    link_target,
)
from plsreport.report.formats.pandoc import NO_ATTRIBUTES, Node, Nodes, as_json, node, rewritten, run_pandoc, text_of
from plsreport.report.formats.word_math import for_word
from plsreport.report.formats.word_styles import reference_document
from plsreport.report.formats.word_tables import set_tables
from plsreport.report.formats.zips import SteadyZip
from plsreport.spec import Spec
from plsreport.wording.words import Words


def write_word(outline: Outline, spec: Spec, words: Words, folder: Path, time: datetime) -> None:
    setter = _Setter(outline, spec.chapter, raises_citations=words("report.html_lang").startswith("zh"))
    source = as_json(list(setter.blocks()))
    with tempfile.TemporaryDirectory(prefix="plsreport-") as scratch:
        reference = Path(scratch, "reference.docx")
        _save(reference_document(spec, words), reference, time)
        arguments = "--from", "json", "--to", "docx", "--output", "-", "--reference-doc"
        content = run_pandoc(*arguments, reference, source=source, folder=folder, epoch=int(time.timestamp()))
    document = docx.Document(io.BytesIO(content))
    set_tables(document, setter.grids)
    document.core_properties.title = text_of(outline.title)[:255]
    _save(document, folder / "report.docx", time)


def _save(document: Document, path: Path, time: datetime) -> None:
    """`document.save` would date each entry by the clock or by SOURCE_DATE_EPOCH, and fail before 1980."""
    package = document.part.package
    with SteadyZip(path, time, level=1) as zipped:
        entries: Any = SimpleNamespace(write=lambda uri, content: zipped.writestr(uri.membername, content))
        PackageWriter._write_content_types_stream(entries, package.parts)  # type: ignore[no-untyped-call]
        PackageWriter._write_pkg_rels(entries, package.rels)  # type: ignore[no-untyped-call]
        PackageWriter._write_parts(entries, package.parts)


def _xml(code: str) -> Node:
    return node("RawInline", ["openxml", code])


def _styled(style: str, inlines: Nodes) -> Node:
    return node("Div", [["", [], [["custom-style", style]]], [node("Para", inlines)]])


def _field(instruction: str, shown: Node, is_bold: bool = False) -> Nodes:
    run = "<w:r><w:rPr><w:b/></w:rPr>" if is_bold else "<w:r>"

    def mark(kind: str) -> str:
        return f'{run}<w:fldChar w:fldCharType="{kind}"/></w:r>'

    code = f'{run}<w:instrText xml:space="preserve"> {escape(instruction)} </w:instrText></w:r>'
    return [_xml(mark("begin") + code + mark("separate")), shown, _xml(mark("end"))]


@dataclass(frozen=True)
class _Setter:
    outline: Outline
    chapter: int | None
    raises_citations: bool
    # Of each table in the document, in order. None is a table without lines that holds equations and their numbers.
    grids: list[Grid | None] = field(default_factory=list)
    bookmark_ids: Iterator[int] = field(default_factory=lambda: count(10_000))  # clear of pandoc's own

    def blocks(self) -> Iterator[Node]:
        # As a chapter, the title is the first-level heading at which the numbers of captions start again.
        title = self.outline.title
        yield node("Header", [1, NO_ATTRIBUTES, title]) if self.chapter else _styled("Title", title)
        for part in self.outline.parts:
            yield from rewritten(list(self._blocks_of(part)), lambda each, part=part: self._inline(each, part))  # type: ignore[misc]

    def _blocks_of(self, part: Part) -> Iterator[Node]:
        style = "Body Text"
        for is_equation, run in groupby(part.items, lambda item: isinstance(item, Equation)):
            if is_equation:
                yield self._table(None, [self._equation_row(item) for item in run if isinstance(item, Equation)])
                style = "After Equation"
                continue
            for item in run:
                match item:
                    case Picture(name, caption):
                        described = [node("Str", text_of(caption.text).strip())]
                        yield _styled("Figure", [node("Image", [NO_ATTRIBUTES, described, [f"{name}.png", ""]])])
                        yield _styled("Image Caption", self._caption(caption))
                    case Table(caption, grids):
                        yield from [_styled("Table Caption", self._caption(caption))] if caption else []
                        yield from (self._table(grid, grid.rows) for grid in grids)
                    case Reference(_, text):
                        yield _styled("Bibliography", text)
                    case {"t": "Header", "c": [level, _, text]}:
                        yield node("Header", [max(level - (not self.chapter), 1), NO_ATTRIBUTES, text])
                    case {"t": "Para", "c": text}:
                        yield _styled(style, text)
                    case dict():
                        yield item
                style = "After Table" if isinstance(item, Table) else "Body Text"

    def _inline(self, each: Node, part: Part) -> Nodes | None:
        if each["t"] == "Math":
            return [node("Math", [each["c"][0], for_word(each["c"][1])])]
        if each["t"] == "Span":
            return [node("Superscript", each["c"][1])] if self.raises_citations and cited_keys(each) else each["c"][1]
        if each["t"] != "Link" or not (target := link_target(each)):
            return None
        if target.startswith(("table-", "figure-", "formula-")) and self.outline.can_refer(part, target):
            return _field(rf"REF {self._bookmark_name(target)} \h \* MERGEFORMAT", node("Str", text_of(each["c"][1])))
        return each["c"][1]

    def _bookmark_name(self, anchor: str) -> str:
        return f"_Ref_pls{self.chapter or ''}_{anchor.replace('-', '_')}"

    def _bookmarked(self, anchor: str, inlines: Nodes) -> Nodes:
        number = next(self.bookmark_ids)
        start = f'<w:bookmarkStart w:id="{number}" w:name="{escape(self._bookmark_name(anchor))}"/>'
        return [_xml(start), *inlines, _xml(f'<w:bookmarkEnd w:id="{number}"/>')]

    def _caption(self, caption: Caption) -> Nodes:
        word, found, stop = caption.label.rpartition(caption.number)
        if not found:
            return self._bookmarked(caption.anchor, [node("Str", caption.label)]) + caption.text
        prefix, number = re.split(r"(?<!\d)(?=\d+$)", caption.number)
        # Word's own captions count in a sequence that is named for their label. The appendix counts apart.
        sequence = re.sub(r"\W", "", word) + ("_A" if prefix == "A" else "")
        restart = r" \s 1" if prefix.endswith("-") else ""
        label = [node("Str", word + prefix), *_field(rf"SEQ {sequence} \* ARABIC{restart}", node("Str", number), True)]
        return [node("Strong", [*self._bookmarked(caption.anchor, label), node("Str", stop)]), *caption.text]

    def _equation_row(self, equation: Equation) -> list[Nodes]:
        number = [node("Str", f"({equation.number})")]
        return [[], [equation.math], self._bookmarked(f"formula-{equation.number}", number) if equation.number else []]

    def _table(self, grid: Grid | None, rows: list[list[Nodes]]) -> Node:
        """A table without lines or widths. `set_tables` adds them later, from `grid`."""
        self.grids.append(grid)
        align = {"t": "AlignDefault"}
        cells = [[NO_ATTRIBUTES, [[NO_ATTRIBUTES, align, 1, 1, [node("Plain", cell)]] for cell in row]] for row in rows]
        columns = [[align, node("ColWidth", 1 / len(rows[0]))]] * len(rows[0])
        head, body = ([], cells) if grid is None else (cells[:1], cells[1:])
        parts = [NO_ATTRIBUTES, head], [[NO_ATTRIBUTES, 0, [], body]], [NO_ATTRIBUTES, []]
        return node("Table", [NO_ATTRIBUTES, [None, []], columns, *parts])
