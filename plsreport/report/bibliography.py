"""The works that a report cites, from `references.bib`. Each language's texts set the citation style."""

import logging
import re
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.library import Library
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Entry
from markupsafe import Markup
from pylatexenc.latex2text import LatexNodes2Text

from plsreport.errors import InputError, nearest
from plsreport.report.marks import anchor_mark, citation_mark
from plsreport.wording.words import Words

type Work = dict[str, Any]

_SOURCES = ("journal", "booktitle", "publisher", "school", "institution", "howpublished", "url")
_ORDINALS = {"1": "st", "2": "nd", "3": "rd"}
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # what it would log becomes an InputError


class Bibliography:
    """Each public method is a function that templates may call."""

    def __init__(self, folders: list[Path], words: Words, version: str) -> None:
        """An entry in an earlier folder wins. `version` is that of the software which computed the results."""
        self._words = words
        self._known: dict[str, tuple[Entry, Library, Path]] = {}
        self._cited: dict[str, Work] = {}
        for path in filter(Path.is_file, (folder / "references.bib" for folder in reversed(folders))):
            text = path.read_text("utf-8-sig", errors="replace")
            library = parse_string(text.replace("@VERSION@", re.sub(r"[^0-9a-z.+]", "", version)))
            for block in library.failed_blocks:
                raise InputError("bad_bibtex", option="templates", file=path, line=(block.start_line or 0) + 1)
            self._known |= {entry.key: (entry, library, path) for entry in library.entries}

    def cite(self, *keys: str) -> Markup:
        for key in keys:
            if key not in self._known:
                raise LookupError(f"references.bib has no {key}; try {nearest(key, self._known) or 'adding it'}")
            if key not in self._cited:
                self._cited[key] = _work(*self._known[key]) | {"order": len(self._cited) + 1}
        works = [self._cited[key] for key in keys]
        by_author = sorted(works, key=lambda work: work["author"].lower())
        text = self._words(
            "report.citation",
            works=[self._words.say("report.cited", names=short_names(work, self._words), **work) for work in by_author],
            numbers=sorted(work["order"] for work in works),
            link=works[0]["link"],
        )
        return citation_mark((work["key"] for work in works), text)

    def cited_works(self) -> list[Work]:
        """In order of first citation."""
        return list(self._cited.values())


def short_names(work: Work, words: Words) -> str:
    """The authors as a citation names them: one, two, or the first "et al."."""
    names = [author["family"] for author in work["authors"]]
    count = {1: "one", 2: "two"}.get(len(names), "many")
    return words.say("report", "names", count, first=names[0], last=names[-1])


def _work(entry: Entry, library: Library, path: Path) -> Work:
    """An entry's fields as plain text, with the other forms of them that a citation style may want."""
    raw = {field.key.lower(): str(field.value) for field in entry.fields if field.value}
    fields = {name: text if name in ("doi", "url") else _plain(text) for name, text in raw.items()}
    people = split_multiple_persons_names(raw.get("author") or raw.get("editor", ""))
    year = fields.get("year") or fields.get("date", "")[:4]
    if not (people and year and "title" in fields):
        raise InputError("short_bibtex", option="templates", file=path, name=entry.key)
    if (edition := fields.get("edition", "")).isdigit():
        fields["edition"] += _ORDINALS.get(edition, "th")
    if "journaltitle" in fields:
        fields["journal"] = fields["journaltitle"]
    authors = list(map(_author, people))
    key = re.sub(r"[^\w-]", "-", entry.key)  # it becomes an anchor
    bibtex = (entry.raw or "").replace(entry.key, key, 1)
    abbreviations = [f"{string.raw}\n" for string in library.strings if string.key in bibtex]
    return fields | {
        "kind": entry.entry_type,
        "key": key,
        "bibtex": "".join([*abbreviations, bibtex]),
        "link": Markup(f"#ref-{key}"),
        "anchor": anchor_mark(f"ref-{key}"),
        "year": year,
        "authors": authors,
        "author": " and ".join(f"{each['family']}, {each['initials']}" for each in authors),
        "source": next((fields[name] for name in _SOURCES if name in fields), ""),
        "slashed_number": fields.get("number", "").replace("–", "/"),
        "bare_pages": fields.get("pages", "").replace("–", "-").removeprefix("Article "),
    }


def _author(name: str) -> dict[str, str]:
    parts = parse_single_name_into_parts(name, strict=False)
    initials = re.sub(r"(\w)\w*\.?", r"\1.", _plain(" ".join(parts.first)))
    return {
        "family": _plain(" ".join(parts.von + parts.last)),
        "initials": initials,
        "bare_initials": initials.replace(".", "").replace("-", " "),
    }


def _plain(text: str) -> str:
    if "\\" in text:
        # A bare % or & means itself in a reference, but not to LaTeX.
        text = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", text.replace(r"\textsuperscript{T}", "ᵀ"))
        text = LatexNodes2Text().latex_to_text(text)
    return " ".join(re.sub("[{}]", "", text).replace("--", "–").split())
