"""Short texts in each language, from the TOML files in `templates/<lang>/`."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, Template

from plsreport.errors import InputError, flag_of
from plsreport.wording.templating import BUILT_IN, compiled, environment, template_folders

FALLBACK = "en"
FILES = ("words.toml", "figures.toml", "report.toml", "commands.toml", "checks.toml")


class Words:
    """The texts of one language by dotted key. Each is a small Jinja template; English fills any gap."""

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
        if lang not in (known := languages(templates)):
            raise InputError("bad_choice", option="lang", value=lang, choices=known)
        self.lang, self.templates = lang, templates
        self._jinja = jinja or environment(None)
        self._jinja.globals.setdefault("w", lambda key, **arguments: self(key, **arguments))
        self._compiled: dict[str, Template] = {}
        self._texts: dict[str, tuple[str, Path]] = {}
        for language in dict.fromkeys([FALLBACK, lang]):
            for path in (folder / language / file for folder in reversed(folders) for file in files):
                if path.is_file():
                    self._texts |= {key: (text, path) for key, text in _read_texts(path).items()}

    def __call__(self, key: str, /, **arguments: Any) -> str:
        text, path = self._texts[key]
        if "{" not in text:
            return text
        try:
            if key not in self._compiled:
                self._compiled[key] = compiled(self._jinja, text)
            return self._compiled[key].render(arguments)
        except Exception as error:
            if isinstance(error, InputError) or path.is_relative_to(BUILT_IN):
                raise
            raise InputError("bad_words", option="templates", file=path, name=key, reason=error) from error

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
    return sorted({path.parent.name for folder in template_folders(templates) for path in folder.glob("*/words.toml")})


def error_message(error: InputError) -> str:
    """The cause, the place and the remedy, in the error's language if we have it."""
    words = _errors(error.lang if (BUILT_IN / error.lang / "errors.toml").is_file() else FALLBACK)
    return words(error.key, **{"option": error.option, "flag": flag_of(error.option or ""), **error.arguments})


@cache
def _errors(lang: str) -> Words:
    return Words(lang, files=("errors.toml",))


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
