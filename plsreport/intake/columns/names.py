"""Find the columns that an option names: by name, by first:last range or by glob."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

import numpy as np

from plsreport.errors import InputError, nearest
from plsreport.intake.tables.table import Table

_ID_NAME = re.compile(
    r"|#|unnamed: 0|(sample|specimen|obs|observation|case|row|record)s?([ _.-]?(id|no|nr|num|number|name|code|#))?\.?"
    r"|id|no\.?|nr\.?|index|.*[ _.-]id|.*(编号|序号)|(样本|样品|试样)(号|名|名称|id)?"
)
_RUN_TOGETHER_ID = re.compile(r".*[^\W\dA-Z_]I[Dd]")  # PatientID, but not Lipid or ACID
AXIS_HEADER = re.compile(r"(-?\d+(?:[.,]\d+)*(?:e[+-]?\d+)?)[ _]?(nm|μm|um|ppm|cm\^?[-−]1|1/cm)?")
_WHOLE = re.compile(r"^(\d+)\.0+$")


def fold(name: str) -> str:
    """A name as it is matched: despite letter case, width and stray spaces, and with 900.0 the same as 900."""
    folded = " ".join(unicodedata.normalize("NFKC", name).split()).casefold()
    return _WHOLE.sub(r"\1", folded) if folded.endswith("0") and "." in folded else folded


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(fold(name)))


def heads_ids(name: str) -> bool:
    """For a first column. `is_id_name` cannot grow, since the Checks of saved bundles rest on it."""
    return is_id_name(name) or bool(_RUN_TOGETHER_ID.fullmatch(name))


def axis_place(name: str) -> tuple[str, float] | None:
    """The unit, or "", and the number of a header such as 1100 nm."""
    found = AXIS_HEADER.fullmatch(fold(name))
    if found is None:
        return None
    # A comma groups thousands in 1,100 and in 1,100.5. Elsewhere it is the decimal mark.
    is_grouped = re.fullmatch(r"[1-9]\d?,\d{3}(\.\d+)?", found[1])
    number = found[1].replace(",", "" if is_grouped else ".")
    unit = "cm-1" if "cm" in (found[2] or "") else (found[2] or "").replace("μ", "u")
    return (unit, float(number)) if number.count(".") < 2 else None


def are_years(positions: np.ndarray) -> bool:
    is_modern = len(positions) < 100 and positions.min() >= 1900 and positions.max() <= 2100
    return bool(is_modern and np.median(np.abs(np.diff(positions))) == 1)


def label_form(label: str) -> str:
    """What the labels of one series share: S7 and S12 are both S0."""
    return re.sub(r"\d+", "0", label)


def asked_names(entries: Iterable[str]) -> set[str]:
    """Every name that these entries of an option might mean."""
    return {fold(name) for entry in entries for name in {entry, *re.split("[,，:：]", entry)}} - {""}


class ColumnFinder:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._folded: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(table.names):
            self._exact[name].append(index)
            self._folded[fold(name)].append(index)

    def has(self, name: str) -> bool:
        return name in self._exact or fold(name) in self._folded

    def finds(self, entry: str) -> bool:
        """Whether every name, range and glob in an entry of an option means some column."""
        return self.has(entry) or all(self._matches(part) for part in self._parts(entry))

    def known(self, *entries: str) -> list[int]:
        """The columns that these entries of an option mean, passing over what they name in vain."""
        return [index for entry in entries for part in self._parts(entry) for index in self._matches(part)]

    def one(self, name: str, option: str | None) -> int:
        found = self._exact.get(name) or self._folded.get(fold(name))
        table = self._table
        if not found:
            raise InputError("unknown_column", option, origin=table.origin, name=name, **self._hints(name))
        if len(found) > 1:
            raise InputError("duplicate_header", option, origin=table.origin, name=name, at=table.column_numbers[found])
        return found[0]

    def required(self, names: list[str], option: str | None) -> list[int]:
        """The columns that a model needs. The error names all that are absent."""
        if absent := [name for name in names if not self.has(name)]:
            origin = self._table.origin
            raise InputError("absent_columns", option, origin=origin, absent=absent, **self._hints(absent[0]))
        return [self.one(name, option) for name in names]

    def _hints(self, name: str) -> dict[str, object]:
        """Where a column that is not here may be."""
        table = self._table
        sheets = [other.origin.sheet for other in table.other_sheets() if ColumnFinder(other).finds(name)]
        is_a_row = table.kinds[0] != "empty" and fold(name) in map(fold, table.texts(0))
        return {"nearest": nearest(name, table.names), "names": table.names, "sheets": sheets, "is_a_row": is_a_row}

    def many(self, entries: Iterable[str], option: str) -> list[int]:
        parts = (part for entry in entries for part in ([entry] if entry in self._exact else self._parts(entry)))
        found = (index for part in parts for index in self._expand(part, option))
        return list(dict.fromkeys(found))

    def _parts(self, entry: str) -> list[str]:
        """Split a list at its commas, except those inside a column's own name."""
        pieces, parts = re.split("(?<=[,，])", entry), []
        while pieces:
            joined = ["".join(pieces[:size]) for size in range(1, len(pieces) + 1)]
            candidates = [text[:-1] for text in joined[:-1]] + joined[-1:]
            size = max((size for size, text in enumerate(candidates) if text and self.has(text)), default=0)
            parts.append(candidates[size])
            pieces = pieces[size + 1 :]
        return [part for part in parts if part.strip()]

    def _expand(self, part: str, option: str) -> Iterable[int]:
        if self.has(part):
            return [self.one(part, option)]
        unknown = next((end for end in re.split("[:：]", part) if not self.has(end)), part)
        return self._matches(part, option) or [self.one(unknown, option)]

    def _between(self, *ends: tuple[str, float]) -> list[int]:
        """A range of wavelengths. Its ends need no unit, and need not be columns themselves."""
        low, high = sorted(number for _, number in ends)
        units = {unit for unit, _ in ends if unit}
        places = enumerate(map(axis_place, self._table.names))
        return [j for j, at in places if at and low <= at[1] <= high and (not at[0] or units <= {at[0]})]

    def _matches(self, part: str, option: str | None = None) -> Sequence[int]:
        for colon in re.finditer("[:：]", part):
            ends = part[: colon.start()], part[colon.end() :]
            if all(map(self.has, ends)):
                first, last = sorted(self.one(end, option) for end in ends)
                return range(first, last + 1)
            if all(places := [axis_place(end) for end in ends]):
                return self._between(*(place for place in places if place))
        pattern = fold(part).replace("[", "[[]")  # brackets are common in units, and rare in globs
        if not re.search(r"[*?]", pattern):
            return self._folded.get(fold(part), [])
        return sorted(index for name, at in self._folded.items() if fnmatchcase(name, pattern) for index in at)
