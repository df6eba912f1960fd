"""Running pandoc, and the nodes of its syntax tree. Users' text is only ever in Str nodes, which no format runs."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from plsreport.errors import InputError

Node = dict[str, Any]
Nodes = list[Node]

_API_VERSION = [1, 23]
NO_ATTRIBUTES: list[Any] = ["", [], []]


def run_pandoc(*arguments: str | Path, source: str = "", folder: Path | None = None, epoch: int = 0) -> bytes:
    """TeX that pandoc cannot parse would be left as text, with a warning, so a warning is an error."""
    result = subprocess.run(
        ["pandoc", "--fail-if-warnings", *arguments],
        input=source.encode(),
        capture_output=True,
        cwd=folder,
        env=os.environ | {"SOURCE_DATE_EPOCH": str(epoch)},
    )
    if result.returncode:
        raise InputError("not_converted", program="pandoc", reason=result.stderr.decode(errors="replace").strip()[:500])
    return result.stdout


def parse(markdown: str) -> Nodes:
    dialect = "commonmark+pipe_tables+tex_math_dollars+bracketed_spans"
    return json.loads(run_pandoc("--from", dialect, "--to", "json", source=markdown))["blocks"]


def as_json(blocks: Nodes) -> str:
    return json.dumps({"pandoc-api-version": _API_VERSION, "meta": {}, "blocks": blocks})


def as_source(blocks: Nodes, language: str) -> str:
    """The blocks in LaTeX or Typst."""
    written = run_pandoc("--from", "json", "--to", language, "--wrap", "none", "--eol", "lf", source=as_json(blocks))
    return written.decode()


def node(kind: str, content: Any) -> Node:
    return {"t": kind, "c": content}


def rewritten(tree: Any, change: Callable[[Node], Nodes | None]) -> Any:
    """A copy in which `change` has replaced nodes, innermost first. It returns None to keep one."""
    if isinstance(tree, dict):
        return {name: rewritten(value, change) for name, value in tree.items()}
    if not isinstance(tree, list):
        return tree
    copy: list[Any] = []
    for item in (rewritten(each, change) for each in tree):
        changed = change(item) if isinstance(item, dict) else None
        copy += [item] if changed is None else changed
    return copy


def nodes_in(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        yield from nodes_in(tree.get("c"))
    elif isinstance(tree, list):
        for each in tree:
            yield from nodes_in(each)


def text_of(tree: Any) -> str:
    return "".join({"Str": each.get("c"), "Space": " "}.get(each["t"]) or "" for each in nodes_in(tree))
