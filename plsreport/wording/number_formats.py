"""How a number is written in a report, and how one is recognised there.

Saved bundles name these formats in `claims.json`, so the output of a format never changes.
"""

import re

MINUS = "−"
# d: a whole number. f, %: that many decimals. s: that many significant digits.
# A leading + writes a term of a sum, sign and all; a comma groups the thousands.
FORMAT = re.compile(r"(\+?)(,?)(?:d|\.(\d)([fs%]))")
NUMBER = re.compile(r"(?:[−+] ?|(?<!\w)-)?\.?\d+(?:[.,]\d+)*(?:[eE][-+−]?\d+| × 10[⁻⁰¹²³⁴-⁹]+)?%?")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: float, spec: str) -> str:
    found = FORMAT.fullmatch(spec)
    if found is None:
        raise ValueError(f"{spec!r} is not a number format; use d, .3f, .1% or .4s")
    as_term, comma, digits, kind = found.groups()
    size = abs(float(f"{value:.16g}"))  # the digits that the workbook stores
    text = _significant(size, int(digits)) if kind == "s" else format(size, f"{comma}.{digits or 0}{kind or 'f'}")
    negative = value < 0 and bool(text.strip("0.%"))
    if as_term:
        return f"{MINUS if negative else '+'} {text}"
    return MINUS + text if negative else text


def probability_format(p: float) -> str:
    """Three decimals, unless they would print a p of 0, or round one up to the 0.05 that it is below."""
    return ".1s" if p < 0.001 else ".5f" if 0.0495 <= p < 0.05 else ".3f"


def _significant(size: float, digits: int) -> str:
    if size == 0:
        return "0"
    mantissa, power = f"{size:.{max(digits, 1) - 1}e}".split("e")
    exponent = int(power)
    if -4 <= exponent < 7:
        return f"{size:.{max(digits - 1 - exponent, 0)}f}"
    return f"{mantissa} × 10{str(exponent).translate(_SUPERSCRIPT)}"
