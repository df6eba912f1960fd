"""Write figures as SVG or PDF, with the same bytes every time."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def save_vector(figure: Figure, stem: Path, kind: str, has_cjk: bool) -> None:
    # Publishers ask for embedded TrueType (42), but matplotlib can embed the Chinese font's outlines only as type 3.
    with matplotlib.rc_context({"svg.hashsalt": "plsreport", "pdf.fonttype": 3 if has_cjk else 42}):
        figure.savefig(stem.with_suffix(f".{kind}"), metadata=_UNDATED[kind])
