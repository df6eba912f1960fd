"""The report as a PDF file, set by Typst, so that no TeX is needed."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import typst

from plsreport.errors import InputError
from plsreport.report.formats.column_widths import ROWS_ON_ONE_PAGE, column_shares, fitted_rows, with_breaks
from plsreport.report.formats.outline import (
    Caption,
    Equation,
    Grid,
    Item,
    Outline,
    Picture,
    Reference,
    Table,
    cited_keys,
    link_target,
)
from plsreport.report.formats.pandoc import Node, Nodes, as_source, node, rewritten, text_of
from plsreport.spec import Spec
from plsreport.wording.templating import blaming_templates, environment
from plsreport.wording.words import Words

_ONE_LINE = 90  # characters
_BUNDLED_FONTS = Path(__file__).parents[2] / "fonts"


def write_pdf(outline: Outline, spec: Spec, words: Words, folder: Path, time: datetime) -> None:
    blocks = [node("Plain", _call("report-title", outline.title))]
    for part in outline.parts:
        for before, item, after in part.with_neighbours():
            block = _block(item, before, "svg" if "svg" in spec.figure_format else "png")
            is_lead_in = isinstance(after, Equation) and isinstance(item, dict) and len(text_of(item)) < _ONE_LINE
            blocks.append(node("Para", _call("lead-in", block["c"])) if is_lead_in and block["t"] == "Para" else block)
    body = as_source(rewritten(with_breaks(blocks), lambda each: _inline(each, outline)), "typst")
    jinja = environment(spec.templates)
    with blaming_templates(spec.templates):
        settings = {"title": _string(text_of(outline.title)), "lang": words("report.html_lang")[:2], "time": time}
        source = jinja.get_template("pdf/report.typ.j2").render(body=body, **settings)
    try:
        content = typst.compile(source.encode(), root=folder, font_paths=[_BUNDLED_FONTS])  # type: ignore[misc]
    except typst.TypstError as error:
        raise InputError("not_converted", program="Typst", reason=error) from error
    (folder / "report.pdf").write_bytes(content)


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _code(code: str) -> Node:
    return node("RawInline", ["typst", code])


def _call(function: str, content: Nodes, arguments: str = "") -> Nodes:
    return [_code(f"#{function}({arguments})["), *content, _code("]")]


def _inline(each: Node, outline: Outline) -> Nodes | None:
    """All text goes in as strings, where no character is markup, whatever this version of pandoc escapes."""
    match each["t"]:
        case "Str":
            return [_code(f"#{_string(each['c'])}")]
        case "Span" if cited_keys(each):
            return _call("citation", each["c"][1])
        case "Span":
            return [_code(f"#anchor({_string(each['c'][0][0])})"), *each["c"][1]]
        case "Link" if target := link_target(each):
            return _call("link", each["c"][1], f"label({_string(target)})") if outline.holds(target) else each["c"][1]
    return None


def _block(item: Item, before: Item | None, figure_format: str) -> Node:
    match item:
        case Equation(math, number):
            inlines = _call("numbered", [math], _string(number)) if number else [math]
        case Picture(name, caption):
            inlines = _call("picture", _caption(caption), _string(f"{name}.{figure_format}"))
        case Table(caption, grids):
            content = _call("lead-in", _call("caption", _caption(caption))) if caption else []
            content += [each for grid in grids for each in _grid(grid)]
            may_break = sum(len(grid.rows) for grid in grids) > ROWS_ON_ONE_PAGE
            inlines = _call("tables", content, str(may_break).lower())
        case Reference(key, text):
            inlines = _call("reference", text, _string(f"ref-{key}"))
        case {"t": "Header", "c": [level, _, text]}:
            inlines = _call("heading", text, f"level: {max(level - 1, 1)}")
        case {"t": "Para", "c": text} if isinstance(before, Equation):
            inlines = _call("continued", text)
        case {"t": "BlockQuote", "c": [{"t": "Para", "c": text}]}:
            inlines = _call("fitted-equation", text)
        case _:
            return item
    return node("Para", inlines)


def _caption(caption: Caption) -> Nodes:
    return [_code(f"#anchor({_string(caption.anchor)})"), node("Strong", [node("Str", caption.label)]), *caption.text]


def _grid(grid: Grid) -> Iterator[Node]:
    widths = "".join(f"{share}fr, " for share in column_shares(grid))
    yield _code(f"#three-lines(({widths}), ({''.join(f'{each}, ' for each in grid.alignments)}), ")
    for cell in (cell for row in fitted_rows(grid) for cell in row):
        yield from [_code("["), *cell, _code("], ")]
    yield _code(")")
