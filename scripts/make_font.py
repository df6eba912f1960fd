"""Make the bundled Chinese font: Noto Sans CJK SC, cut down to the common characters and renamed.

Usage: python scripts/make_font.py NotoSansCJK-Regular.ttc    (Debian has it in fonts-noto-cjk)
"""

import sys
from contextlib import suppress

from fontTools import subset
from fontTools.ttLib import TTCollection, TTFont

from plsreport.figures.fonts import CJK_FONT

SOURCE_FAMILY = "Noto Sans CJK SC"
FAMILY = "PLSReport Sans SC"
BLOCKS = (
    (0x0020, 0x007E),  # ASCII
    (0x2460, 0x24FF),  # enclosed numbers and letters
    (0x3000, 0x30FF),  # punctuation and kana
    (0x3380, 0x33DF),  # units
    (0xFF01, 0xFF9F),  # full-width forms and half-width kana
)


def decodable(encoding: str, first: int, last: int) -> set[int]:
    """The characters with two-byte codes from `first` to `last`."""
    found: set[int] = set()
    for code in range(first, last + 1):
        with suppress(UnicodeDecodeError):
            found.update(map(ord, code.to_bytes(2).decode(encoding)))
    return found


def wanted_characters() -> set[int]:
    simplified = decodable("gb2312", 0xA1A1, 0xF7FE)
    common_traditional = decodable("big5", 0xA440, 0xC67E)
    common_kanji = decodable("euc_jp", 0xB0A1, 0xCFD3)
    signs = {code for first, last in BLOCKS for code in range(first, last + 1)}
    return simplified | common_traditional | common_kanji | signs


def rename(font: TTFont) -> None:
    """A name of its own, so that it is never taken for the whole font."""
    postscript = CJK_FONT.stem
    for name_id, text in {1: FAMILY, 3: postscript, 4: FAMILY, 6: postscript}.items():
        font["name"].removeNames(nameID=name_id)
        font["name"].setName(text, name_id, platformID=3, platEncID=1, langID=0x409)
    outlines = font["CFF "].cff
    outlines.fontNames = [postscript]
    outlines.topDictIndex[0].FamilyName = outlines.topDictIndex[0].FullName = FAMILY


def main(source: str) -> None:
    fonts = TTCollection(source, recalcTimestamp=False).fonts
    font = next(font for font in fonts if font["name"].getDebugName(1) == SOURCE_FAMILY)
    # Names 0, 13 and 14 are the copyright and the licence. Hints do nothing at print resolution.
    options = subset.Options(layout_features=[], hinting=False, name_IDs=[0, 1, 2, 3, 4, 5, 6, 13, 14])
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=wanted_characters())
    subsetter.subset(font)
    rename(font)
    font.save(CJK_FONT)
    print(f"{CJK_FONT.name}: {len(font.getBestCmap())} characters, {CJK_FONT.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
