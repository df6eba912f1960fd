"""The works that a report cites, from `references.bib`. Each language's templates set the citation style."""

import re
from pathlib import Path
from typing import Any

from markupsafe import Markup

from plsreport.report.marks import anchor_mark, citation_mark
from plsreport.wording.words import Words

_ENTRY = re.compile(r"^@(\w+)\{(\w+),\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"^\s*(\w+)\s*=\s*\{(.*)\},?$", re.MULTILINE)


class Bibliography:
    """Each public method is a function that templates may call."""

    def __init__(self, folders: list[Path], words: Words, version: str) -> None:
        """An entry in an earlier folder wins. `version` is that of the software which computed the results."""
        self._words = words
        paths = filter(Path.is_file, (folder / "references.bib" for folder in reversed(folders)))
        text = "".join(path.read_text("utf-8-sig", errors="replace") + "\n" for path in paths)
        text = text.replace("@VERSION@", re.sub(r"[^0-9a-z.+]", "", version))
        self._known = {found[2]: found for found in _ENTRY.finditer(text)}
        self._cited: dict[str, dict[str, Any]] = {}

    def cite(self, *keys: str) -> Markup:
        for key in keys:
            self._cited.setdefault(key, _entry(self._known[key]) | {"order": len(self._cited) + 1})
        return citation_mark(keys, self._words("report.citation", works=[self._cited[key] for key in keys]))

    def cited_works(self) -> list[dict[str, Any]]:
        """In order of first citation."""
        return list(self._cited.values())


def _entry(found: re.Match[str]) -> dict[str, Any]:
    kind, key, body = found.groups()
    fields = {name: _plain(value) for name, value in _FIELD.findall(body)}
    names = [name.partition(", ") for name in fields["author"].split(" and ")]
    return fields | {
        "kind": kind,
        "key": key,
        "bibtex": found[0],
        "link": Markup(f"#ref-{key}"),
        "anchor": anchor_mark(f"ref-{key}"),
        "authors": [{"family": family, "initials": initials} for family, _, initials in names],
    }


def _plain(value: str) -> str:
    value = value.replace(r"\textsuperscript{T}", "ᵀ").replace("--", "–")
    return re.sub(r"[\\{}]", "", value)
