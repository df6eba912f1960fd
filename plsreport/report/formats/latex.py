"""The report in LaTeX: `report.tex`, with `method.tex` and `results.tex`, which a thesis can also input alone."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plsreport.report.bibliography import short_names
from plsreport.report.formats.column_widths import MAY_BREAK, ROWS_ON_ONE_PAGE, column_shares, fitted_rows, with_breaks
from plsreport.report.formats.outline import (
    PORTABLE_PARTS,
    Caption,
    Equation,
    Grid,
    Item,
    Outline,
    Part,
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

# Pandoc escapes every percent sign of the text, so this line can only be ours.
_BREAK = "% ---- next part"
_NUMBERED_PARTS = (*PORTABLE_PARTS, "limitations")
_ALIGNED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
# A thesis's text font may lack these, and the mathematics font has them all.
_MATH_SIGNS = {"−": "-", "≥": r"\geq", "≤": r"\leq", "≈": r"\approx", "∞": r"\infty", "′": "'", "～": r"\sim"} | {
    letter: "\\" + (name.title() if letter.isupper() else name.lower())
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")]
}
_SIGNS = {sign: rf"\ensuremath{{{code}}}" for sign, code in _MATH_SIGNS.items()}
_SIGNS |= {'"': r"\textquotedbl{}", "`": r"\textasciigrave{}", MAY_BREAK: r"\allowbreak{}"}
_SIGN = re.compile(f"([{''.join(_SIGNS)}])")
_LIGATURES = re.compile("[\u2100-\u218f\u2460-\u24ff\u3380-\u33ff]")  # such as ℃, Ⅱ and ㎏
_CJK = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def latex_files(outline: Outline, works: list[dict[str, Any]], spec: Spec, words: Words) -> dict[str, str]:
    authors = {work["key"]: words("report.cited_as", names=short_names(work, words), **work) for work in works}
    setters = [_Setter(outline, part, f"pls{spec.chapter or ''}:", authors) for part in outline.parts]
    blocks = [node("Plain", rewritten(with_breaks(outline.title), setters[0].inline))]
    for setter in setters:
        blocks += [node("RawBlock", ["latex", _BREAK]), *setter.blocks()]
    source = as_source(blocks, "latex-smart").replace("\n\n\\begin{equation}", "\n\\begin{equation}")
    title, *texts = (text.strip() for text in re.split(f"(?m)^{_BREAK}$", source))
    parts = [{"name": part.name, "text": text} for part, text in zip(outline.parts, texts, strict=True) if text]
    jinja = environment(spec.templates, variable_start_string="<<", variable_end_string=">>", comment_start_string="<#")
    jinja.globals |= {"w": lambda key: words(key), "chapter": spec.chapter, "portable": PORTABLE_PARTS}
    has_cjk = bool(_CJK.search("".join([title, *texts])))
    with blaming_templates(spec.templates):
        files = {
            "report.tex": jinja.get_template("latex/report.tex.j2").render(title=title, parts=parts, has_cjk=has_cjk)
        }
        for part in (part for part in parts if part["name"] in PORTABLE_PARTS):
            files[f"{part['name']}.tex"] = jinja.get_template("latex/part.tex.j2").render(part, has_cjk=has_cjk)
    return files | {"references.bib": "\n\n".join(work["bibtex"] for work in works) + "\n"}


def _tex(code: str) -> Node:
    return node("RawInline", ["latex", code])


@dataclass(frozen=True)
class _Setter:
    outline: Outline
    part: Part
    prefix: str  # of the labels, so that the chapters of one thesis share none
    authors: dict[str, str]

    def blocks(self) -> Iterator[Node]:
        for before, item, after in self.part.with_neighbours():
            if isinstance(item, dict):
                block = self._text_block(item, continues=isinstance(before, Equation))
            elif isinstance(item, Reference):
                ends = (not isinstance(each, Reference) for each in (before, after))
                block = node("Plain", list(self._reference(item, *ends)))
            else:
                block = node("Plain", list(self._display(item)))
            yield from rewritten(with_breaks([block]), self.inline)

    def inline(self, each: Node) -> Nodes | None:
        match each["t"]:
            case "Str":
                return list(_safe_for_fonts(each["c"]))
            case "Span":
                return [_tex(rf"\citep{{{keys}}}")] if (keys := cited_keys(each)) else each["c"][1]
            case "Link" if target := link_target(each):
                return self._cross_reference(target, each["c"][1])
        return None

    def _cross_reference(self, target: str, shown: Nodes) -> Nodes:
        kind, _, number = target.partition("-")
        before, found, after = text_of(shown).rpartition(number)
        if kind not in ("table", "figure", "formula") or not found or not self.outline.can_refer(self.part, target):
            return shown
        return [node("Str", before.replace(" ", "\u00a0")), _tex(rf"\ref{{{self.prefix}{target}}}"), node("Str", after)]

    def _text_block(self, block: Node, continues: bool) -> Node:
        if block["t"] == "Header":
            star = "" if self.part.name in _NUMBERED_PARTS else "*"
            command = "sub" * min(max(block["c"][0] - 2, 0), 2) + "section" + star
            return node("Plain", [_tex(f"\\{command}{{"), *block["c"][2], _tex("}")])
        if block["t"] == "Para" and continues:
            return node("Para", [_tex("\\noindent "), *block["c"]])
        # Pandoc sets a list of Plain items with a command that only its own preamble defines.
        return rewritten(block, lambda each: [node("Para", each["c"])] if each["t"] == "Plain" else None)

    def _display(self, item: Item) -> Iterator[Node]:
        match item:
            case Equation(math, None):
                yield math
            case Equation(math, number):
                tag = rf"\tag{{{number}}}\label{{{self.prefix}formula-{number}}}"
                yield _tex(f"\\begin{{equation}}\n{math['c'][1]}\n{tag}\n\\end{{equation}}")
            case Picture(name, caption):
                yield _tex(f"\\begin{{figure}}[!htbp]\n\\centering\n\\plsgraphic{{{name}}}\n")
                yield from self._caption(caption)
                yield _tex("\n\\end{figure}")
            case Table(caption, [grid]) if len(grid.rows) > ROWS_ON_ONE_PAGE:
                yield from self._long_table(caption, grid)
            case Table(caption, grids):
                yield _tex("\\begin{table}[!htbp]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}\n")
                yield from self._caption(caption)
                for grid in grids:
                    yield _tex(f"\\par\\medskip\n\\begin{{tabular}}{_columns(grid)}\n")
                    yield from [*_header(grid), *_rows(fitted_rows(grid)[1:]), _tex("\\bottomrule\n\\end{tabular}\n")]
                yield _tex("\\end{table}")

    def _long_table(self, caption: Caption | None, grid: Grid) -> Iterator[Node]:
        yield _tex(f"{{\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\\begin{{longtable}}{_columns(grid)}\n")
        if caption:
            yield from [*self._caption(caption), _tex("\\\\\n")]
        yield from [*_header(grid), _tex("\\endfirsthead\n"), *_header(grid), _tex("\\endhead\n")]
        yield from [_tex("\\bottomrule\n\\endfoot\n"), *_rows(fitted_rows(grid)[1:]), _tex("\\end{longtable}}")]

    def _caption(self, caption: Caption | None) -> Nodes:
        """The list of tables or figures gets the first sentence only."""
        if caption is None:
            return []
        text = [each for each in caption.text[:1] if each["t"] != "Space"] + caption.text[1:]
        if text and text[0]["t"] == "Str":
            text[0] = node("Str", text[0]["c"].lstrip())
        label = _tex(rf"}}\label{{{self.prefix}{caption.anchor}}}")
        return [_tex("\\caption[{"), *_first_sentence(text), _tex("}]{"), *text, label]

    def _reference(self, item: Reference, is_first: bool, is_last: bool) -> Iterator[Node]:
        if is_first:
            yield _tex("\\begin{thebibliography}{99}\n")
        yield from [_tex("\\bibitem["), node("Str", self.authors.get(item.key, "")), _tex(f"]{{{item.key}}}\n")]
        first, *rest = item.text
        yield from [node("Str", re.sub(r"^\[\d+\]", "", first["c"])) if first["t"] == "Str" else first, *rest]
        if is_last:
            yield _tex("\n\\end{thebibliography}")


def _safe_for_fonts(text: str) -> Iterator[Node]:
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), re.sub("[①-⑳]", r"(\g<0>)", text))
    for piece in filter(None, _SIGN.split(text)):
        yield _tex(_SIGNS[piece]) if piece in _SIGNS else node("Str", piece)


def _first_sentence(text: Nodes) -> Iterator[Node]:
    for each in text:
        if each["t"] == "Str" and (stop := re.search("[.:;]$|[。：；]|（来源", each["c"])):
            yield node("Str", each["c"][: stop.start()])
            return
        yield each


def _columns(grid: Grid) -> str:
    specs = (
        rf">{{{_ALIGNED[alignment]}}}p{{\dimexpr {share - 0.0001:.4f}\linewidth-2\tabcolsep}}"
        for alignment, share in zip(grid.alignments, column_shares(grid), strict=True)
    )
    return "{" + "\n  ".join(specs) + "}"


def _header(grid: Grid) -> Nodes:
    return [_tex("\\toprule\n"), *_rows(fitted_rows(grid)[:1]), _tex("\\midrule\n")]


def _rows(rows: list[list[Nodes]]) -> Iterator[Node]:
    for row in rows:
        for position, cell in enumerate(row):
            yield from [_tex(" & " if position else "{}"), *cell]  # or the line break before would take a leading *
        yield _tex(" \\tabularnewline\n")
