"""Assemble the repro script from the package's own modules, so that it is the code that ran and not a copy of it."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pprint import pformat
from typing import Any

from plsreport.figures import SEVEN_MODULES
from plsreport.wording.templating import blaming_templates, environment

PACKAGE = Path(__file__).parents[2]
# The script's modules, in reading order. They import nothing of ours but one another, and share no top-level name.
INLINED = (
    "calc/arrays",
    "calc/learning/scaling",
    "calc/learning/pretreatment",
    "calc/learning/nipals",
    "calc/learning/model",
    "calc/statistics/metrics",
    "calc/learning/validation",
    "calc/study",
    "intake/columns/sample_labels",
    "sheets/importance",
    "intake/columns/categories",
    "topics/model",
    "topics/performance",
    *(f"figures/{name}" for name in SEVEN_MODULES),
    "bundle/files/tables",
    "sheets/comparison",
    "bundle/repro/replay",
)
SCRIPT_LIBRARIES = ("matplotlib", "numpy", "openpyxl", "pandas")
# A module's docstring, imports and blank lines, up to its first statement.
_PREAMBLE = re.compile(r'""".*?"""\n(?:\n|(?:import|from) [^(\n]*(?:\([^)]*\))?\n)*', re.DOTALL)


@dataclass(frozen=True)
class Section:
    heading: list[str]
    code: str


def script_text(settings: Mapping[str, Any], versions: Mapping[str, str], templates: Path | None) -> str:
    sections, imports = [], []
    for name in INLINED:
        source = (PACKAGE / f"{name}.py").read_text(encoding="utf-8")
        preamble = _PREAMBLE.match(source)
        assert preamble, f"{name} needs a docstring"
        tree = ast.parse(preamble[0])
        imports += tree.body[1:]
        sections.append(Section((ast.get_docstring(tree) or "").splitlines(), source[preamble.end() :].strip()))
    jinja = environment(templates)
    # A Python literal, whatever the text holds.
    jinja.filters["literal"] = lambda value: pformat(value, width=110, sort_dicts=False)
    with blaming_templates(templates):
        return jinja.get_template("repro/script.py.j2").render(
            settings=settings,
            requirements=[f"{name}=={re.sub(r'[^0-9a-z.+]', '', versions[name])}" for name in SCRIPT_LIBRARIES],
            imports=_merged(imports),
            sections=sections,
        )


def _merged(imports: list[ast.stmt]) -> list[list[str]]:
    """Each outside import once: the standard library's, then the others."""
    lines: dict[str, str] = {}
    names: dict[str, set[str]] = defaultdict(set)
    for node in imports:
        if isinstance(node, ast.Import):
            lines[ast.unparse(node)] = node.names[0].name
        elif isinstance(node, ast.ImportFrom) and node.module:
            package, *path = node.module.split(".")
            if package != "plsreport":
                names[node.module] |= {ast.unparse(alias) for alias in node.names}
            elif "/".join(path) not in INLINED:
                raise ImportError(f"A module of the repro script imports {node.module}. Add that to INLINED.")
    lines = dict(sorted(lines.items()))
    lines |= {f"from {module} import {', '.join(sorted(names[module]))}": module for module in sorted(names)}
    standard = [line for line, module in lines.items() if module.partition(".")[0] in sys.stdlib_module_names]
    return [standard, [line for line in lines if line not in standard]]
