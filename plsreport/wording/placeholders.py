"""Fill the `{name}` and `{name:how}` of a sentence. It takes no compiling, and leaves a sentence no room for logic."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment

from plsreport.errors import nearest

# Braces between dollar signs are TeX's own.
_PLACEHOLDER = re.compile(r"\$[^$]*\$|\{([^{}:]*)(?::([^{}]*))?\}")


def fill(text: str, values: Mapping[str, Any], jinja: Environment, listing: Callable[[list[Any]], str]) -> str:
    """`text` with its values in it. `jinja` lends its sandbox, filters and escaping; `listing` words a list."""

    def filled(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        name, *attributes = found[1].split(".")
        if name not in values:
            hint = nearest(name, values)
            raise LookupError(f"{{{name}}} is unknown" + (f"; try {{{hint}}}" if hint else ""))
        value = values[name]
        for attribute in attributes:
            value = jinja.getattr(value, attribute)
        how = found[2]
        if how is None:
            return printed(listing(value) if isinstance(value, list) else value, jinja)
        if "|" in how:
            form = _agreeing(how.split("|"), len(value) if isinstance(value, list | tuple) else value)
            return form.replace("#", printed(value, jinja)) if "#" in form else form
        if isinstance(value, list | tuple):
            return how.join(printed(item, jinja) for item in value)
        if callable(value):
            return printed(value(*how.split(",")), jinja)
        if how in jinja.filters and how != "d":  # to Jinja, d is short for default
            return printed(jinja.filters[how](value), jinja)
        return printed(jinja.filters["number"](value, how), jinja)

    return _PLACEHOLDER.sub(filled, text)


def printed(value: Any, jinja: Environment) -> str:
    """`value` as a template of `jinja` would print it."""
    return str(jinja.finalize(value) if jinja.finalize else value)


def _agreeing(forms: list[str], count: Any) -> str:
    """The form for `count`, out of `one|many` or `none|one|many`."""
    return forms[-2] if count == 1 else forms[0] if count == 0 and len(forms) > 2 else forms[-1]
