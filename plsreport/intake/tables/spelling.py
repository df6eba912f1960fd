"""Names and labels in the forms in which they are compared."""

import re
import unicodedata

_WHOLE = re.compile(r"^(\d+)\.0+$")


def fold(name: str) -> str:
    """A name as it is matched: despite letter case, width and stray spaces, and with 900.0 the same as 900."""
    folded = " ".join(unicodedata.normalize("NFKC", name).split()).casefold()
    return _WHOLE.sub(r"\1", folded) if folded.endswith("0") and "." in folded else folded


def label_form(label: str) -> str:
    """What the labels of one series share: S7 and S12 are both S0."""
    return re.sub(r"\d+", "0", label)
