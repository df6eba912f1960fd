"""The texts of each language, from the TOML files in `templates/<lang>/`."""

import tomllib
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, Template
from markupsafe import Markup

from plsreport.errors import InputError, errors_in, flag_of, nearest
from plsreport.wording.contract import check_contract
from plsreport.wording.placeholders import fill, printed
from plsreport.wording.templating import BUILT_IN, blaming_templates, compiled, environment, template_folders

FALLBACK = "en"
FILES = ("words.toml", "figures.toml", "report.toml", "commands.toml", "checks.toml")
# Both the workbook and the report print these. A template that no language owns chooses their sentences.
_CHOSEN_BY = {"caption": "report/caption.j2", "check": "report/check.j2"}


class Words:
    """The texts of one language by dotted key. English fills any gap.

    A text has placeholders, such as `{count}`. One with `{{` or `{%` is a Jinja template instead.
    """

    def __init__(
        self,
        lang: str,
        templates: Path | None = None,
        *,
        files: tuple[str, ...] = FILES,
        jinja: Environment | None = None,
    ) -> None:
        templates = Path(templates).expanduser() if templates else None
        folders = template_folders(templates)
        known = languages(templates)
        if templates:
            with errors_in(lang):
                check_contract(templates, known)
                _check_keys(templates, dict.fromkeys([FALLBACK, lang]))
        if lang not in known:
            raise InputError("bad_choice", option="lang", value=lang, choices=known)
        self.lang = lang
        self.templates = templates
        self._jinja = jinja or environment(templates)
        self._jinja.globals |= {"w": self.say, "passage": self.passage, "caption": self.caption}
        self._mark = Markup if self._jinja.autoescape else str
        self._compiled: dict[str, Template] = {}
        self._texts: dict[str, tuple[str, Path]] = {}
        for language in dict.fromkeys([FALLBACK, lang]):
            for path in (folder / language / file for folder in reversed(folders) for file in files):
                if path.is_file():
                    self._texts |= {key: (text, path) for key, text in _read_texts(path).items()}

    def __call__(self, key: str, /, **arguments: Any) -> str:
        section, _, name = key.partition(".")
        if section in _CHOSEN_BY:
            with blaming_templates(self.templates):
                template = self._jinja.get_template(_CHOSEN_BY[section])
                return template.render(arguments, name=name, sentences=partial(self.sentences, **arguments)).strip("\n")
        text, path = self._texts[key]
        if "{" not in text:
            return text
        try:
            if "{{" not in text and "{%" not in text:
                listing = self.listing if "report.listing" in self else str  # an error quotes a list as it was given
                return fill(text, ChainMap(arguments, self._jinja.globals), self._jinja, listing)
            if key not in self._compiled:
                self._compiled[key] = compiled(self._jinja, text)
            return self._compiled[key].render(arguments)
        except Exception as error:
            if isinstance(error, InputError) or path.is_relative_to(BUILT_IN):
                raise
            raise InputError("bad_words", option="templates", file=path, name=key, reason=error) from error

    def say(self, section: str, /, *parts: Any, **arguments: Any) -> str:
        """The text `section.part_part`, to print in a template. A part is a word or a cell; false ones drop out."""
        name = "_".join(getattr(part, "value", part) for part in parts if part)
        return self._mark(self(f"{section}.{name}" if name else section, **arguments))

    def sentences(self, section: str, /, **shared: Any) -> Callable[..., str]:
        """`say` for one section, whose sentences all see `shared`."""
        return partial(self.say, section, **shared)

    def passage(self, *sentences: Any) -> str:
        """The sentences that are not false or empty, in a row."""
        return self._mark(self("report.space").join(filter(None, sentences)))

    def caption(self, *sentences: Any) -> str:
        """A passage without its last stop."""
        return self.passage(*sentences).rstrip(self("report.stops"))

    def listing(self, items: list[Any], most: int | None = 6) -> str:
        """The items as "a, b and c", or the first few "and others" if there are more than `most`."""
        if most and len(items) > most:
            return self.say("report.among_others", items=items[: most - 1])
        if len(items) > 1:
            return self.say("report.listing", others=items[:-1], last=items[-1])
        return self._mark(printed(items[0], self._jinja) if items else "")

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def first_of(self, keys: Iterable[str]) -> str:
        """The first of these keys that has a text, or else the last."""
        *others, last = keys
        return next(filter(self.__contains__, others), last)

    def section(self, name: str) -> dict[str, str]:
        """The texts under `[name]`, as written."""
        prefix = name + "."
        return {key.removeprefix(prefix): text for key, (text, _) in self._texts.items() if key.startswith(prefix)}


def languages(templates: Path | None = None) -> list[str]:
    files = (path for folder in template_folders(templates) for path in folder.glob("*/*.toml"))
    return sorted({path.parent.name for path in files if path.name in (*FILES, "prose.toml")})


def error_message(error: InputError) -> str:
    """The cause, the place and the remedy, in the error's language if we have it."""
    words = _errors(error.lang if (BUILT_IN / error.lang / "errors.toml").is_file() else FALLBACK)
    origin = error.arguments.get("origin")
    shared = {
        "option": error.option,
        "flag": flag_of(error.option or ""),
        "where": origin and words("place", origin=origin),
    }
    return words(error.key, **shared | error.arguments)


@cache
def _errors(lang: str) -> Words:
    return Words(lang, files=("errors.toml",))


def _check_keys(folder: Path, langs: Iterable[str]) -> None:
    """Raise InputError for a key that nothing would print. The table `[own]` is for the user's own templates."""
    for path in (path for lang in langs for path in sorted((folder / lang).glob("[!.]*.toml"))):
        known = {key for ours in BUILT_IN.glob(f"*/{path.name}") for key in _read_texts(ours)}
        for key in _read_texts(path):
            if key not in known and not key.startswith("own."):
                raise InputError("unknown_key", option="templates", file=path, name=key, nearest=nearest(key, known))


def _read_texts(path: Path) -> dict[str, str]:
    try:
        return _parse(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError("bad_toml", option="templates", file=path, reason=error) from error


@cache
def _parse(source: str) -> dict[str, str]:
    return dict(_flatten(tomllib.loads(source)))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)
