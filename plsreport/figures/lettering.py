"""Measure text, and make the user's names fit to print."""

import unicodedata
from functools import lru_cache

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

from plsreport.figures.style import SMALL_SIZE

LONGEST_NAME = 60  # characters; no figure has room for more
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def text_width(text: str, size: float = SMALL_SIZE) -> float:
    """In inches."""
    return width_per_point(text, tuple(rcParams["font.family"])) * size


@lru_cache(maxsize=4096)
def width_per_point(text: str, families: tuple[str, ...]) -> float:
    font = FontProperties(family=list(families), size=SMALL_SIZE)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72 / SMALL_SIZE


@lru_cache(maxsize=4096)
def has_glyph(character: str, families: tuple[str, ...]) -> bool:
    fonts = (get_font(findfont(FontProperties(family=[family], size=SMALL_SIZE))) for family in families)
    return any(font.get_char_index(ord(character)) for font in fonts)


def printable(text: str) -> str:
    """A box stands for each character that no font has, where matplotlib would warn at every drawing."""
    families = tuple(rcParams["font.family"])
    visible = (character for character in text if unicodedata.category(character) not in ("Cc", "Cf"))
    return "".join(character if has_glyph(character, families) else "□" for character in visible)


def short_name(name: object, inches: float, size: float = SMALL_SIZE) -> str:
    """The name on one line, at most `inches` wide. It loses its middle, since names often differ only at the end."""
    text = " ".join(str(name).split())
    kept = min(len(text), LONGEST_NAME)
    while True:
        tail = kept // 3
        shown = printable(text if kept == len(text) else f"{text[: kept - tail]}…{text[len(text) - tail :]}")
        width = text_width(shown, size)
        if width <= inches or kept <= 1:
            return shown
        kept = max(1, min(kept - 1, round(kept * inches / width)))


def true_minus(number: str) -> str:
    return number.replace("-", "−")


def fit_text(r2: float) -> str:
    """An R² or Q², which has no lower bound."""
    return true_minus(f"{r2:.3f}" if r2 > -10 else f"{r2:.3g}")


def power_of_ten(value: float) -> str:
    """2500000 as 2.5×10⁶."""
    digits, exponent = f"{value:.8e}".split("e")
    return true_minus(digits.rstrip("0").rstrip(".")) + "×10" + str(int(exponent)).translate(SUPERSCRIPTS)
