"""Marked Markdown as one HTML file that needs no network and no JavaScript."""

import base64
import html
import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from plsreport.report.cells import Claim
from plsreport.report.document import Document
from plsreport.report.marks import ANCHOR, CLAIM, EQUATION_TAG, with_html_anchors, without_claim_marks
from plsreport.spec import Spec
from plsreport.wording.templating import blaming_templates, environment, template_file
from plsreport.wording.words import Words

_FIGURE = re.compile(rf'<p><img src="(\w+\.png)" alt="(.*?)" /></p>\n<p>{ANCHOR.pattern}(.*?)</p>')
_TABLES = re.compile(rf"(?:<p>{ANCHOR.pattern}(.*)</p>\n)?((?:<table>(?s:.*?)</table>\n)+)")
_HEADING = re.compile(r"<h([23])>(.*?)</h\1>")
_CSS_PIXELS_PER_INCH = 96
_CONVERTER = LatexToMathML(continue_on_error=True)


def marked_page(document: Document, spec: Spec, words: Words) -> str:
    """The page, with its numbers still marked and its figures not yet embedded."""
    with blaming_templates(spec.templates):
        body = body_html(document, lambda name: f'src="{name}"')
        title, _, body = body.partition("</h1>\n") if body.startswith("<h1>") else ("", "", body)
        contents: list[dict[str, Any]] = []

        def numbered(heading: re.Match[str]) -> str:
            name = f"section-{len(contents) + 1}"
            contents.append({"level": int(heading[1]), "id": name, "text": Markup(without_claim_marks(heading[2]))})
            return f'<h{heading[1]} id="{name}">{heading[2]}</h{heading[1]}>'

        body = _HEADING.sub(numbered, body)
        page = environment(spec.templates, autoescape=True).get_template("html/report.html.j2")
        return page.render(
            title=Markup(without_claim_marks(title.removeprefix("<h1>"))),
            body=Markup(body),
            contents=contents,
            w=lambda key: words(key),
            font=lambda name: _data_url(template_file(f"html/fonts/{Path(name).name}", spec.templates), "font/woff2"),
        )


def mathml(tex: str, is_displayed: bool = True) -> str:
    return _CONVERTER.convert_with_local_state(tex, displaystyle=is_displayed)


def body_html(document: Document, image_attributes: Callable[[str], str]) -> str:
    def inline_math(_: object, tokens: Any, index: int, *__: object) -> str:
        return mathml(tokens[index].content, is_displayed=False)

    def displayed_math(_: object, tokens: Any, index: int, *__: object) -> str:
        tex, tag = tokens[index].content, EQUATION_TAG.search(tokens[index].content)
        math = mathml(EQUATION_TAG.sub("", tex))
        if tag is None or tag[1] not in document.cited_by:
            return f'<div class="equation">{math}</div>\n'
        cited_by = document.cited_by[tag[1]]
        links = " ".join(f'<a href="#{anchor}">{html.escape(label)}</a>' for anchor, label in cited_by.items())
        return (
            f'<div class="equation" id="formula-{tag[1]}"><div class="math">{math}</div>'
            f'<span class="tag">({tag[1]})</span> <span class="cited-by">{links}</span></div>\n'
        )

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, allow_labels=False)
    parser.add_render_rule("math_inline", inline_math)
    parser.add_render_rule("math_block", displayed_math)
    body = re.sub("<p>\ue003formula-\\d+\ue004</p>\n", "", parser.render(document.marked))
    body = _FIGURE.sub(
        lambda found: (
            f'<figure id="{found[3]}"><img {image_attributes(found[1])} alt="{found[2]}">\n'
            f"<figcaption>{found[4]}</figcaption></figure>"
        ),
        body,
    )
    return with_html_anchors(_TABLES.sub(_captioned_tables, body))


def with_provenance(marked: str, claims: list[Claim], words: Words) -> str:
    """Make each number show its sheet, cell and formula on hover."""

    def span(found: re.Match[str]) -> str:
        source = words("report.provenance", **vars(claims[int(found[1])]))
        return f'<span class="cell" title="{html.escape(source)}">{found[2]}</span>'

    return CLAIM.sub(span, marked)


def _captioned_tables(found: re.Match[str]) -> str:
    anchor, caption, tables = found.groups()
    head = (
        f'<figure class="table" id="{anchor}"><figcaption>{caption}</figcaption>'
        if anchor
        else '<figure class="table">'
    )
    return f'{head}\n<div class="scroll">\n{tables}</div></figure>\n'


def with_figures(page: str, folder: Path, dpi: int) -> str:
    def embedded(found: re.Match[str]) -> str:
        path = folder / found[1]
        return f'<img {printed_size(path, dpi)} src="{_data_url(path, "image/png")}"' if path.is_file() else found[0]

    return re.sub(r'<img src="(\w+\.png)"', embedded, page)


def printed_size(path: Path, dpi: int) -> str:
    """The attributes that show a figure at its printed size, so that text is as large in each."""
    with path.open("rb") as file:
        pixels = struct.unpack(">16xII", file.read(24))
    width, height = (round(side / dpi * _CSS_PIXELS_PER_INCH) for side in pixels)
    return f'width="{width}" height="{height}"'


def _data_url(path: Path, media_type: str) -> Markup:
    return Markup(f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}")
