"""The bundled Chinese font, and whether an analysis needs it."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

CJK_FONT = Path(__file__).parent.parent / "fonts" / "PLSReportSansSC-Regular.otf"
FONT_LICENCE = CJK_FONT.with_name("OFL.txt")

# Chinese, Japanese and Korean scripts, with their punctuation and their enclosed and full-width signs.
_CJK = re.compile(
    "[\u1100-\u11ff\u2460-\u24ff\u2e80-\ud7ff\uf900-\ufaff\ufe30-\ufe6f\uff00-\uffef\U00020000-\U0003ffff]"
)
_NAMES = (("Y_Loadings", "response"), ("X_Loadings", "variable"), ("X_Scores", "sample"))


def needs_cjk(sheets: Mapping[str, pd.DataFrame], labels: Mapping[str, str]) -> bool:
    columns = [sheets[sheet][column] for sheet, column in _NAMES if column in sheets[sheet]]
    texts = [labels.values(), *(column.tolist() for column in columns if column.dtype.kind == "O")]
    return any(_CJK.search("".join(map(str, group))) for group in texts)


def font_for(sheets: Mapping[str, pd.DataFrame], labels: Mapping[str, str]) -> Path | None:
    return CJK_FONT if needs_cjk(sheets, labels) else None
