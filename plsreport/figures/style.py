"""How the figures look: sizes, colours, markers and fonts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.font_manager import fontManager, get_font

Tables = Mapping[str, pd.DataFrame]
Labels = Mapping[str, str]

PAGE_WIDTH, PAGE_HEIGHT = 6.3, 8.0  # inches
TEXT_SIZE, SMALL_SIZE = 9, 8  # points

# The palette of Okabe and Ito, which colour-blind readers can tell apart.
PALETTE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = PALETTE
INK, GREY, PALE = "#222222", "#777777", "#C8C8C8"

# Shape and fill differ too, for print in grey.
SET_MARKERS: dict[str, dict[str, Any]] = {
    "train": {"marker": "o", "markerfacecolor": BLUE, "markeredgecolor": "white"},
    "cv": {"marker": "^", "markerfacecolor": "none", "markeredgecolor": GREEN},
    "test": {"marker": "s", "markerfacecolor": ORANGE, "markeredgecolor": INK},
    "new": {"marker": "x", "markeredgecolor": INK},
}
REFERENCE_LINE: dict[str, Any] = {"color": INK, "linewidth": 0.8, "linestyle": (0, (4, 2.5)), "zorder": 2.5}
ZERO_LINE: dict[str, Any] = {"color": PALE, "linewidth": 0.6, "zorder": 0}

SYSTEM_CJK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Micro Hei"),
    *("Microsoft YaHei", "SimHei", "Malgun Gothic", "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS"),
)
TICK_SETTINGS = {"labelsize": SMALL_SIZE, "major.size": 3, "major.width": 0.6, "major.pad": 2.5}
RC_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,  # a column may be called $x$
    "text.hinting": "no_hinting",  # so that a text has the same width at every dpi
    "font.size": TEXT_SIZE,
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in TICK_SETTINGS.items()},
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,  # a fixed place saves matplotlib a search
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-9, 9),
    "lines.linewidth": 1.0,
    "legend.fontsize": SMALL_SIZE,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.labelspacing": 0.3,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.5,
}
# matplotlib's settings are global, so threads take turns to draw.
STYLE_LOCK = RLock()


def font_families(cjk_font: Path | None) -> list[str]:
    """matplotlib takes each character from the first of these that has it."""
    if cjk_font is None:
        return ["DejaVu Sans"]
    family = get_font(str(cjk_font)).family_name
    installed = {entry.name for entry in fontManager.ttflist}
    if family not in installed:
        fontManager.addfont(cjk_font)
    return ["DejaVu Sans", family, *(name for name in SYSTEM_CJK_FONTS if name in installed)]


@contextmanager
def figure_style(cjk_font: Path | None) -> Iterator[None]:
    """Our settings over matplotlib's defaults. The user's own come back afterwards."""
    with STYLE_LOCK, matplotlib.style.context(["default", RC_SETTINGS, {"font.family": font_families(cjk_font)}]):
        yield
