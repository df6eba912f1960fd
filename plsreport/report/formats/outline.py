"""The marked Markdown as parts, equations, tables and figures, for Word, LaTeX and PDF each to set in its own way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plsreport.report.formats.pandoc import Node, Nodes, node, nodes_in, parse, rewritten, text_of
from plsreport.report.marks import ANCHOR, CITATION, CLAIM, EQUATION_TAG, PART, without_claim_marks

# The parts that people take into a thesis singly.
PORTABLE_PARTS = ("method", "results")
# A line does not break within "Q² = 0.5", nor within the term "− 0.5 × x".
_HELD_TOGETHER = re.compile(rf"(?:(?<=\$) = )?{CLAIM.pattern}(?: × )?")
_RAISED, _LOWERED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ", "₀₁₂₃₄₅₆₇₈₉"
_LEVELLED = str.maketrans(_RAISED + _LOWERED, "−0123456789T0123456789")


@dataclass(frozen=True)
class Caption:
    anchor: str  # such as table-3-1
    label: str  # such as "Table 3-1.", or empty where the template sets none in bold
    text: Nodes  # all that follows the label

    @property
    def number(self) -> str:
        return self.anchor.partition("-")[2]


@dataclass(frozen=True)
class Equation:
    math: Node
    number: str | None


@dataclass(frozen=True)
class Grid:
    alignments: list[str]  # left, center or right
    rows: list[list[Nodes]]  # the header first


@dataclass(frozen=True)
class Table:
    caption: Caption | None
    grids: list[Grid]


@dataclass(frozen=True)
class Picture:
    name: str
    caption: Caption


@dataclass(frozen=True)
class Reference:
    key: str
    text: Nodes


Item = Equation | Table | Picture | Reference | Node


@dataclass(frozen=True)
class Part:
    name: str
    items: list[Item] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)

    def with_neighbours(self) -> Iterator[tuple[Item | None, Item, Item | None]]:
        return zip([None, *self.items], self.items, [*self.items[1:], None], strict=False)


@dataclass(frozen=True)
class Outline:
    title: Nodes
    parts: list[Part]

    def holds(self, anchor: str) -> bool:
        return any(anchor in part.anchors for part in self.parts)

    def can_refer(self, part: Part, anchor: str) -> bool:
        """Whether a live reference would still work after the part has been taken into a thesis alone."""
        return anchor in part.anchors if part.name in PORTABLE_PARTS else self.holds(anchor)


def outline_of(structured: str, figures: Path) -> Outline:
    markdown = _HELD_TOGETHER.sub(lambda found: found[0].replace(" ", "\u00a0"), structured)
    markdown = without_claim_marks(markdown)
    markdown = ANCHOR.sub(
        r"[]{#\1}", CITATION.sub(r'[\2]{.citation keys="\1"}', PART.sub(r"[]{#part-\1}\n\n", markdown))
    )
    blocks = parse(markdown)
    has_title = bool(blocks) and blocks[0]["t"] == "Header" and blocks[0]["c"][0] == 1
    blocks = rewritten(blocks, lambda each: _made_plain(each, figures))
    parts, rest = [Part("")], blocks[has_title:]
    while rest:
        anchor = _leading_anchor(rest[0])
        if anchor.startswith("part-"):
            parts.append(Part(anchor.removeprefix("part-")))
            used = 1
        else:
            item, used = _next_item(rest, anchor)
            parts[-1].items.append(item)
            parts[-1].anchors.update(each["c"][0][0] for each in nodes_in(rest[:used]) if each["t"] == "Span")
        rest = rest[used:]
    return Outline(blocks[0]["c"][2] if has_title else [], parts)


def link_target(link: Node) -> str | None:
    """The anchor that a link within the report points to."""
    address = link["c"][2][0]
    return address[1:] if address.startswith("#") else None


def cited_keys(span: Node) -> str | None:
    return dict(span["c"][0][2]).get("keys")


def _made_plain(each: Node, figures: Path) -> Nodes | None:
    """Nothing but our own figures is ever read from disk, and no glyph is left that common fonts lack."""
    match each["t"]:
        case "Image" if not (re.fullmatch(r"\w+\.png", each["c"][2][0]) and (figures / each["c"][2][0]).is_file()):
            return each["c"][1]
        case "RawInline":
            return [node("Str", each["c"][1])]
        case "RawBlock":
            return [node("Para", [node("Str", each["c"][1])])]
        case "Str":
            return list(_with_levels(each["c"]))
    return None


def _with_levels(text: str) -> Iterator[Node]:
    for run in filter(None, re.split(f"([{_RAISED}]+|[{_LOWERED}]+)", text)):
        plain = node("Str", run.translate(_LEVELLED))
        yield plain if plain["c"] == run else node("Superscript" if run[0] in _RAISED else "Subscript", [plain])


def _next_item(blocks: Nodes, anchor: str) -> tuple[Item, int]:
    """The item that these blocks start with, and how many of them it takes."""
    first, second = blocks[0], blocks[1] if len(blocks) > 1 else {"t": ""}
    if anchor.startswith("formula-") and (equation := _equation(second)):
        return equation, 2
    if equation := _equation(first):
        return equation, 1
    if anchor.startswith("ref-"):
        return Reference(anchor.removeprefix("ref-"), first["c"][1:]), 1
    if (image := _alone(first, "Image")) and _leading_anchor(second).startswith("figure-"):
        return Picture(image["c"][2][0].removesuffix(".png"), _caption(second)), 2
    start = end = int(anchor.startswith("table-"))
    while end < len(blocks) and blocks[end]["t"] == "Table":
        end += 1
    if end > start:
        return Table(_caption(first) if start else None, list(map(_grid, blocks[start:end]))), end
    return first, 1


def _alone(block: Node, kind: str) -> Node | None:
    return block["c"][0] if block["t"] == "Para" and [each["t"] for each in block["c"]] == [kind] else None


def _leading_anchor(block: Node) -> str:
    return block["c"][0]["c"][0][0] if block["t"] == "Para" and block["c"][0]["t"] == "Span" else ""


def _equation(block: Node) -> Equation | None:
    math = _alone(block, "Math")
    if math is None or math["c"][0]["t"] != "DisplayMath":
        return None
    tag = EQUATION_TAG.search(math["c"][1])
    return Equation(node("Math", [math["c"][0], EQUATION_TAG.sub("", math["c"][1]).strip()]), tag[1] if tag else None)


def _caption(block: Node) -> Caption:
    inlines = block["c"][1:]
    has_label = bool(inlines) and inlines[0]["t"] == "Strong"
    return Caption(_leading_anchor(block), text_of(inlines[:has_label]), inlines[has_label:])


def _grid(table: Node) -> Grid:
    _, _, columns, head, bodies, _ = table["c"]
    rows = [*head[1], *(row for body in bodies for row in body[3])]
    alignments = [each["t"].removeprefix("Align").lower().replace("default", "left") for each, _ in columns]
    return Grid(alignments, [[cell[4][0]["c"] if cell[4] else [] for cell in cells] for _, cells in rows])
