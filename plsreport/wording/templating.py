"""Find templates, the user's before ours, and run them in Jinja's sandbox."""

import hashlib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, FunctionLoader, StrictUndefined, Template, TemplateSyntaxError
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.sandbox import SandboxedEnvironment
from platformdirs import user_cache_dir

from plsreport.errors import InputError
from plsreport.version import __version__
from plsreport.wording.number_formats import format_number

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the templates inside the package; a checkout holds them beside it.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


def template_folders(custom: Path | None) -> list[Path]:
    if custom is not None and not custom.is_dir():
        raise InputError("no_templates", option="templates", path=custom)
    return [custom, BUILT_IN] if custom else [BUILT_IN]


def template_file(name: str, custom: Path | None) -> Path:
    return next((folder / name for folder in template_folders(custom) if (folder / name).is_file()), BUILT_IN / name)


class _Loader(FileSystemLoader):
    def get_source(self, environment: Environment, template: str) -> Any:
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            file = Path(self.searchpath[0], template)
            raise InputError("template_encoding", option="templates", file=file, line=line) from error


class _Compiled(FileSystemBytecodeCache):
    """Compiling the templates would be a fifth of a small run. A cache that cannot be written is done without."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(mode=0o700, parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def compiled(jinja: Environment, text: str) -> Template:
    """`from_string`, through the cache."""
    return FunctionLoader(lambda _: text).load(
        jinja, hashlib.sha256(text.encode()).hexdigest(), jinja.make_globals(None)
    )


def environment(custom: Path | None, **settings: Any) -> SandboxedEnvironment:
    jinja = SandboxedEnvironment(
        loader=_Loader(template_folders(custom), encoding="utf-8-sig"),
        # The settings change what a template compiles to.
        bytecode_cache=_Compiled(user_cache_dir("plsreport", False, __version__), "-".join([*settings, "%s"])),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **settings,
    )
    jinja.filters["number"] = format_number  # reports replace it with one that records the number's cell
    return jinja


@contextmanager
def blaming_templates(custom: Path | None) -> Iterator[None]:
    """Report a failure inside one of the user's templates with its file and line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        places: list[tuple[str | None, int | None]]
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, TemplateSyntaxError):
            places.append((error.filename, error.lineno))
        in_templates = [(Path(file), line) for file, line in places if file and file.endswith((".j2", ".css"))]
        if custom is None or not in_templates:
            raise
        # One of ours can fail too, when it calls a macro that the user's template no longer defines.
        file, line = ([place for place in in_templates if not place[0].is_relative_to(BUILT_IN)] or in_templates)[-1]
        raise InputError("bad_template", option="templates", file=file, line=line, reason=error) from error
