"""Marked Markdown, the one source of every report format.

It is plain Markdown with marks, in private-use characters: around each number that comes from a cell, each anchor and
each citation, and before each part. Each format turns the marks into its own markup.
"""

import re
from collections.abc import Iterable

from markupsafe import Markup

CLAIM = re.compile("\ue000(\\d+)\ue001(.*?)\ue002")
ANCHOR = re.compile("\ue003([\\w-]+)\ue004")
CITATION = re.compile("\ue006([^\ue007]*)\ue007(.*?)\ue008")
PART = re.compile("\ue009(\\w+)\n\n?")
EQUATION_TAG = re.compile(r"\s*\\tag\{(\d+)\}\s*")
_KEPT_SPACE = "\ue005"
# Stands for a sentence that a language leaves empty, whose line would otherwise end the paragraph.
UNSAID = Markup("\ue00a")

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "\\`*_[]{}#|$~^@!"}
    | {"<": "&lt;", ">": "&gt;", "&": "&amp;", " ": _KEPT_SPACE}
    | dict.fromkeys(map(chr, range(0xE000, 0xE00B)), "\ufffd")
)
_STARTS_A_BLOCK = re.compile(rf"^(\d+(?=[.)](?:{_KEPT_SPACE}|$))|(?=[-+=:]))")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f\ufffe\uffff]+")  # no format can hold a control character
_WIDE_STOPS = "\u3000-\u303f\uff01-\uff20"
_WIDE = f"\u2e80-\u9fff{_WIDE_STOPS}"
# Chinese has no space between its own characters, nor on either side of its punctuation.
_IDLE_SPACE = re.compile(
    f"(?<=[{_WIDE}]) +(?=\\[?[{_WIDE}])|(?<=[{_WIDE_STOPS}]) +(?!\\|)|(?<![|#-]) +(?=[{_WIDE_STOPS}])"
)


def claim_mark(index: int, text: str) -> Markup:
    return Markup(f"\ue000{index}\ue001{text}\ue002")


def anchor_mark(name: str) -> Markup:
    return Markup(f"\ue003{name}\ue004")


def citation_mark(keys: Iterable[str], text: str) -> Markup:
    return Markup(f"\ue006{','.join(keys)}\ue007{text}\ue008")


def part_mark(name: str) -> Markup:
    return Markup(f"\n\n\ue009{name}\n\n")


def escape(text: str) -> Markup:
    """Text that Markdown shows as it is."""
    return Markup(_STARTS_A_BLOCK.sub(r"\1\\", _SPACES.sub(" ", text).translate(_ESCAPES)))


def reflow(text: str) -> str:
    """Templates put each sentence on a line of its own; join them into paragraphs."""
    lines = [""]
    verbatim = open_paragraph = False
    said = re.sub(f"(?m)^(?:- |#+ )?{UNSAID}\n|{UNSAID}", "", text)
    for line in map(str.strip, said.splitlines()):
        if line == "$$" or line.startswith("```"):
            verbatim, open_paragraph = not verbatim, False
            lines.append(line)
        elif verbatim:
            lines.append(line)
        elif open_paragraph and line and not line.startswith(("|", "#", "- ")):
            lines[-1] += " " + line
        else:
            open_paragraph = bool(line) and not line.startswith(("|", "#"))
            if line or lines[-1]:
                lines.append(line)
    return _IDLE_SPACE.sub("", "\n".join(lines)).replace(_KEPT_SPACE, " ").strip() + "\n"


def without_structure_marks(marked: str) -> str:
    return CITATION.sub(r"\2", PART.sub("", marked))


def with_html_anchors(marked: str) -> str:
    return ANCHOR.sub(r'<a id="\1"></a>', marked)


def without_claim_marks(marked: str) -> str:
    return CLAIM.sub(r"\2", marked)
