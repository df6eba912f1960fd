"""TeX rewritten so that pandoc makes well-formed Word equations of it. The formula stays the same."""

import re

_REWRITES = (
    # Word's brackets are pairs. Left single, one would be all that a sum or a power applied to.
    (r"(?<!\\left)(\(|\[)", r"\\left\1"),
    (r"(?<!\\right)(\)|\])", r"\\right\1"),
    (r"\\lvert", r"\\left|"),
    (r"\\rvert", r"\\right|"),
    # LibreOffice sets these in italics, or drops them, unless they are text.
    (r"\\(?:mathrm|operatorname)\{", r"\\text{"),
    (r"\\mathbb\{R\}", r"\\text{ℝ}"),
    (r"\^\{\*\}", r"^{\\text{*}}"),
    (r"\\qquad|\\quad", r"\\text{~~~~}"),
)


def for_word(tex: str) -> str:
    is_paired = tex.count("(") + tex.count("[") == tex.count(")") + tex.count("]") and r"\sqrt[" not in tex
    for pattern, replacement in _REWRITES[0 if is_paired else 2 :]:
        tex = re.sub(pattern, replacement, tex)
    return tex
