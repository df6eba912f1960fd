"""What a cell's text is: a number in one of its many spellings, a mark for a missing value, a date, or other text."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Kind:
    """In rising order: nothing, numbers, numbers that cannot be trusted, and the rest.

    Plain integers, because NumPy widens a whole array of bytes to compare it with an enum.
    """

    BLANK = 0
    MISSING = 1
    NUMBER = 2  # whatever the decimal mark
    POINT = 3  # a number only if the decimal mark is a point
    COMMA = 4
    POINT_OR_GROUP = 5  # 1.234
    COMMA_OR_GROUP = 6  # 1,234
    AMBIGUOUS = 7  # one of the last two, in a file that does not settle it
    OTHER_MARK = 8  # written with the mark that the rest of the file does not use
    OTHER_SCALE = 9  # without the percent sign that the rest of its column has, or the reverse
    FAULT = 10  # stands for a number, and is none: <0.01, #DIV/0!
    DATE = 11
    TEXT = 12


MISSING = ("na", "n/a", "n.a.", "n.a", "nan", "#n/a", "<na>", "null", "-", "–", "—", "/", ".", "?", "缺失")

_WITH_POINT = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+|%)?|[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d*)?%?|inf)$"
_WITH_COMMA = r"^[+-]?((\d+,?\d*|,\d+)([eE][+-]?\d+|%)?|[1-9]\d{0,2}(\.\d{3})+(,\d*)?%?|inf)$"
# Not NFKC, which would turn 10² into 102.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "−–‒‐‑﹣"), "-")
    | dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ")
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\ufeff$€£¥￥"))
    | {ord("。"): "."}
)
_WORDS = {"true": "1", "false": "0", "infinity": "inf", "-infinity": "-inf", "∞": "inf", "-∞": "-inf"}
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_IDLE = re.compile(r"^'|(?<=^[+-]) | (?=%$)")
_GROUPED = re.compile(r"[+-]?\d{1,3}([ '’]\d{3})+([.,]\d+)?%?")
_RULE = re.compile(r"[-=_—:+]{2,}")
_FAULT = re.compile(r"[<>≤≥~≈]?=? ?[+-]?[\d.,]+\**|#[a-z/0]+[!?]|err:\d+|n\.?d\.?|< ?lo[dq]|未检出")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?([-/.月]\d\d?日?|月)|(19|20)\d\d-[01]\d|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    rf"|\d\d?[- ]{_MONTH}([- ,]+\d+)?|{_MONTH}[- ]\d+(, \d+)?)([ t]\d\d?:.*)?|\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
)


def is_number(kinds: np.ndarray) -> np.ndarray:
    return (kinds >= Kind.NUMBER) & (kinds < Kind.FAULT)


def parse(texts: pa.Array, mark: str = ".") -> tuple[np.ndarray, np.ndarray]:
    """Each text's number, or NaN, and its Kind. One that fits both decimal marks is read with `mark`."""
    texts = pc.utf8_trim_whitespace(texts.fill_null(""))
    numbers, kinds = _parse_plain(texts, mark)
    if len(odd := np.flatnonzero(kinds == Kind.TEXT)):
        distinct = texts.take(odd).dictionary_encode()
        spellings = [text.translate(_PLAIN).strip().lower() for text in distinct.dictionary.to_pylist()]
        odd_numbers, odd_kinds = _parse_plain(pa.array(map(_as_plain_number, spellings), pa.string()), mark)
        for index in np.flatnonzero(odd_kinds == Kind.TEXT):
            odd_kinds[index] = _other_kind(spellings[index])
        codes = distinct.indices.to_numpy()
        numbers[odd], kinds[odd] = odd_numbers[codes], odd_kinds[codes]
    return numbers, kinds


def _parse_plain(texts: pa.Array, mark: str) -> tuple[np.ndarray, np.ndarray]:
    point_at = np.asarray(pc.find_substring(texts, "."))
    has_comma = np.asarray(pc.find_substring(texts, ",")) >= 0
    has_point = point_at >= 0
    lengths = np.asarray(pc.binary_length(texts))
    by_point = np.asarray(pc.match_substring_regex(texts, _WITH_POINT))
    # Patterns are slow. A number with no mark fits both; with a point, it fits the second only as 1.234 or 1.234%.
    by_comma = by_point & ~has_point & ~has_comma
    is_open = has_comma | has_point & (point_at <= 4) & (~by_point | np.isin(lengths - point_at, (4, 5)))
    by_comma[is_open] = np.asarray(pc.match_substring_regex(texts.filter(is_open), _WITH_COMMA))
    both = by_point & by_comma
    kinds = np.select(
        [both & has_point, both & has_comma, both, by_point, by_comma, lengths == 0],
        [Kind.POINT_OR_GROUP, Kind.COMMA_OR_GROUP, Kind.NUMBER, Kind.POINT, Kind.COMMA, Kind.BLANK],
        Kind.TEXT,
    ).astype(np.uint8)
    numbers = np.full(len(texts), np.nan)
    as_point = by_point if mark == "." else by_point & ~by_comma
    for chosen, group, decimal in ((as_point, ",", "."), (by_comma & ~as_point, ".", ",")):
        if not chosen.any():
            continue
        digits = texts.filter(chosen)
        content = digits.buffers()[2].to_pybytes()
        for old, new in ((group, ""), (decimal, "."), ("%", "e-2")):
            if old != new and old.encode() in content:
                digits = pc.replace_substring(digits, old, new)
        numbers[chosen] = digits.cast(pa.float64()).to_numpy()
    return numbers, kinds


def _as_plain_number(text: str) -> str:
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2]).strip()
    text = _IDLE.sub("", _WORDS.get(text, text))
    return re.sub("[ '’]", "", text) if _GROUPED.fullmatch(text) else text


def _other_kind(text: str) -> int:
    if text in MISSING or _RULE.fullmatch(text):
        return Kind.MISSING
    return Kind.DATE if _DATE.fullmatch(text) else Kind.FAULT if _FAULT.fullmatch(text) else Kind.TEXT
