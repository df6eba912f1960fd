"""Writing a page of the site from its template. Users' text reaches a page only as escaped HTML, never as Markdown."""

import json
import math
import re
from pathlib import Path
from typing import Any

from markupsafe import Markup

from plsreport.report.formats.html import mathml
from plsreport.wording.number_formats import format_number
from plsreport.wording.templating import blaming_templates, environment
from plsreport.wording.words import FILES, Words

# MkDocs themes print a title as HTML, so it gets look-alikes of the signs that HTML would act on.
_LOOK_ALIKES = str.maketrans("<>&\"'", "‹›＆”’")


class Pages:
    def __init__(self, lang: str, templates: Path | None) -> None:
        self.templates = templates
        self.words = Words(lang, templates, files=(*FILES, "site.toml"))
        self._jinja = environment(templates, autoescape=True)
        self._jinja.globals["w"] = lambda *key, **arguments: self.words(".".join(key), **arguments)
        self._jinja.globals["lang"] = self.words("report.html_lang")
        self._jinja.filters |= {"heading": heading, "yaml_title": _yaml_title, "cell": _cell}
        self._jinja.filters["math"] = lambda tex: Markup(mathml(tex))

    def write(self, template: str, path: Path, **arguments: Any) -> None:
        with blaming_templates(self.templates):
            text = self._jinja.get_template(f"site/{template}.j2").render(arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


def heading(text: str) -> Markup:
    """Text for a Markdown heading, with every sign as a character reference."""
    return Markup(re.sub(r"[!-+/:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", " ".join(text.split())))


def _yaml_title(text: str) -> Markup:
    printable = "".join(filter(str.isprintable, " ".join(text.split())))
    return Markup(json.dumps(printable.translate(_LOOK_ALIKES), ensure_ascii=False))


def _cell(value: Any, spec: str | None = None) -> str:
    if isinstance(value, str):
        return value
    if value is None or not math.isfinite(value):
        return "–"
    return format_number(value, spec or ("d" if value % 1 == 0 else ".4s"))
