"""Find the columns that an option names: by name, by first:last range or by glob."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase

from plsreport.errors import InputError, nearest
from plsreport.intake.table import Table


def fold(name: str) -> str:
    """A name as it is matched: despite letter case and stray spaces, and with 900.0 the same as 900."""
    return re.sub(r"^(\d+)\.0+$", r"\1", " ".join(name.split()).casefold())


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

    def one(self, name: str, option: str | None) -> int:
        found = self._exact.get(name) or self._folded.get(fold(name))
        table = self._table
        if not found:
            hint = nearest(name, table.names)
            raise InputError("unknown_column", option, origin=table.origin, name=name, nearest=hint, names=table.names)
        if len(found) > 1:
            raise InputError("duplicate_header", option, origin=table.origin, name=name, at=[i + 1 for i in found])
        return found[0]

    def many(self, entries: Iterable[str], option: str) -> list[int]:
        found = (index for entry in entries for part in self._parts(entry) for index in self._expand(part, option))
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
        for colon in re.finditer("[:：]", part):
            ends = part[: colon.start()], part[colon.end() :]
            if all(map(self.has, ends)):
                first, last = sorted(self.one(end, option) for end in ends)
                return range(first, last + 1)
        pattern = fold(part).replace("[", "[[]")  # brackets are common in units, and rare in globs
        matches = [index for index, name in enumerate(self._table.names) if fnmatchcase(fold(name), pattern)]
        unknown = next((end for end in re.split("[:：]", part) if not self.has(end)), part)
        return matches or [self.one(unknown, option)]
