"""Command-line options, derived from `Spec`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from plsreport.errors import flag_of
from plsreport.spec import OPTIONS, Spec

PATH = click.Path(path_type=Path, readable=False)
_METAVARS = {
    "columns": "COLUMNS",
    "steps": "STEPS",
    "whole": "N",
    "count_or_auto": "N|auto",
    "fraction": "FRACTION",
    "path": "PATH",
    "table": "FILE",
}

Command = Callable[..., Any]


def spec_options(*wanted: str, defaults: bool = True) -> Callable[[Command], Command]:
    """Give a command these options, or groups of them. Their values reach it unchecked; `Spec` checks them."""

    def decorate(command: Command) -> Command:
        for name, option in reversed(OPTIONS.items()):
            if name in wanted or option.group in wanted:
                default = getattr(Spec, name)
                shown = ",".join(default) if isinstance(default, tuple) else "" if default is None else str(default)
                command = click.option(
                    flag_of(name),
                    name,
                    default=None,
                    is_flag=option.kind == "flag",
                    multiple=option.kind in ("columns", "choices", "steps"),
                    metavar="|".join(option.choices) or _METAVARS.get(option.kind),
                    help=option.help + (f" [default: {shown}]" if defaults and shown and option.kind != "flag" else ""),
                )(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}
