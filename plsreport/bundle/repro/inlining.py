"""Making a program stand alone: what it imports from plsreport is copied in, and nothing that it does not use."""

import ast
import sys
from collections import defaultdict
from functools import cache
from itertools import groupby
from pathlib import Path

SOURCES = Path(__file__).parents[3]
IMPORTS_MARK, CODE_MARK = "\n# IMPORTS\n", "\n# CODE\n"  # users' text is in literals, and so never a line of its own
_ANNOTATIONS = ("annotation", "returns", "type_params")


class _Module:
    def __init__(self, source: str, name: str = "") -> None:
        self.name = name
        self.lines = source.split("\n")
        self.tree = ast.parse(source)
        self.definitions: dict[str, ast.stmt] = {}
        self.ours: dict[str, str] = {}  # the module that each name comes from
        self.outside: dict[str, list[tuple[str, str]]] = defaultdict(list)  # for each name, (from, import)
        for node in self.tree.body:
            match node:
                case ast.ImportFrom(str(origin), names) if origin.startswith("plsreport."):
                    self.ours |= {alias.name: origin for alias in names}
                case ast.Import(names) | ast.ImportFrom(_, names):
                    for alias in names:
                        bound = alias.asname or alias.name.partition(".")[0]
                        self.outside[bound].append((getattr(node, "module", ""), ast.unparse(alias)))
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    self.definitions[name] = node
                case ast.Assign([target]) | ast.AnnAssign(target) | ast.TypeAlias(target):
                    self.definitions |= {each.id: node for each in ast.walk(target) if isinstance(each, ast.Name)}

    def span(self, node: ast.stmt) -> range:
        """A statement's lines, with its decorators, the comments above it, and one blank line above those."""
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]) - 1
        while self.lines[start - 1].lstrip().startswith("#"):
            start -= 1
        return range(start - (not self.lines[start - 1]), node.end_lineno or start)


@cache
def _module(name: str) -> _Module:
    return _Module(SOURCES.joinpath(*name.split(".")).with_suffix(".py").read_text(encoding="utf-8"), name)


class _Reach:
    """All that a program reaches. A method counts as reached once any attribute of its name is."""

    def __init__(self, program: _Module) -> None:
        self.statements: dict[ast.stmt, _Module] = {}
        self.unused_methods: dict[ast.FunctionDef, _Module] = {}
        self.outside = {("typing", "Any")}
        self.names: dict[bool, set[str]] = {True: set(), False: set()}  # ours, by whether they stand in an annotation
        self._program = program
        self._attributes: set[str] = set()
        self._follow(program, program.tree)
        while used := [each for each in self.unused_methods if each.name in self._attributes or each.name[:2] == "__"]:
            for method in used:
                self._follow(self.unused_methods.pop(method), method)

    def _follow(self, home: _Module, node: ast.AST, annotates: bool = False) -> None:
        if isinstance(node, ast.Name):
            return self._resolve(home, node.id, annotates)
        if isinstance(node, ast.Attribute):
            self._attributes.add(node.attr)
        # A library may call the methods of a class that extends one of its own.
        is_our_class = isinstance(node, ast.ClassDef) and not any(
            ast.unparse(base) in home.outside for base in node.bases
        )
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if is_our_class and isinstance(child, ast.FunctionDef):
                    self.unused_methods[child] = home
                elif isinstance(child, ast.AST):
                    self._follow(home, child, annotates or field in _ANNOTATIONS)
        return None

    def _resolve(self, home: _Module, name: str, annotates: bool) -> None:
        if name in home.ours:
            self._resolve(_module(home.ours[name]), name, annotates)
        elif name in home.outside:
            self.outside.update(home.outside[name])
        elif name in home.definitions and home is not self._program:
            self.names[annotates].add(name)
            if not annotates and (node := home.definitions[name]) not in self.statements:
                self.statements[node] = home
                self._follow(home, node)


def inlined(source: str) -> str:
    """The program with its outside imports at one mark, and the code of ours that it needs at the other."""
    program = _Module(source)
    reach = _Reach(program)
    imports = (node for node in program.tree.body if isinstance(node, ast.Import | ast.ImportFrom))
    dropped = {number for node in imports for number in range(node.lineno - 1, node.end_lineno or 0)}
    text = "\n".join(line for number, line in enumerate(program.lines) if number not in dropped)
    only_annotating = sorted(reach.names[True] - reach.names[False])
    types = f"\n# These only name types.\n{' = '.join([*only_annotating, 'Any'])}\n" if only_annotating else ""
    sections = (
        _section(module, reach)
        for module in _after_their_imports(program, {home.name for home in reach.statements.values()})
    )
    return text.replace(IMPORTS_MARK, _import_lines(reach.outside), 1).replace(CODE_MARK, types + "".join(sections), 1)


def _after_their_imports(importer: _Module, wanted: set[str]) -> list[_Module]:
    """The wanted modules in the order in which Python would finish importing them. Each leaves `wanted`."""
    ordered = []
    for name in importer.ours.values():
        if name in wanted:
            wanted.remove(name)
            ordered += [*_after_their_imports(_module(name), wanted), _module(name)]
    return ordered


def _section(module: _Module, reach: _Reach) -> str:
    skipped = {
        number for method, home in reach.unused_methods.items() if home is module for number in module.span(method)
    }
    lines = ["", "# ---- " + str(ast.get_docstring(module.tree)).partition("\n")[0]]
    for node in filter(reach.statements.__contains__, module.tree.body):
        lines += [module.lines[number] for number in module.span(node) if number not in skipped]
        lines += ["    pass"] if lines[-1].endswith(":") else []
    return "\n".join(lines) + "\n"


def _import_lines(outside: set[tuple[str, str]]) -> str:
    """Each import once: the standard library's, then the others."""
    standard, others = ["", "from __future__ import annotations", ""], [""]
    for origin, pairs in groupby(sorted(outside), lambda pair: pair[0]):
        names = [name for _, name in pairs]
        for line in [f"from {origin} import {', '.join(names)}"] if origin else [f"import {name}" for name in names]:
            is_standard = line.split()[1].partition(".")[0] in sys.stdlib_module_names
            (standard if is_standard else others).append(line)
    return "\n".join([*standard, *others, ""])
