"""Find the columns that an option names: by name, by first:last range or by glob."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from plsreport.errors import InputError, nearest
from plsreport.intake.columns.spectrum import axis_place
from plsreport.intake.tables.spelling import fold
from plsreport.intake.tables.table import Table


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

    def named_outright(self, entries: Iterable[str]) -> set[int]:
        """The columns given by their own names or as a range's ends, and not swept in by a glob or between the ends."""
        names = {name for entry in entries for part in self._parts(entry) for name in (part, *re.split("[:：]", part))}
        return {index for name in names for index in self._folded.get(fold(name), [])}

    def many(self, entries: Iterable[str], option: str) -> list[int]:
        found = (index for entry in entries for part in self._parts(entry) for index in self._expand(part, option))
        return list(dict.fromkeys(found))

    def _parts(self, entry: str) -> list[str]:
        """Split a list at its commas, except those inside a column's own name."""
        if entry in self._exact:
            return [entry]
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
