"""Every option, once. The command line, `analysis.toml` and the Python keywords all derive from `Spec`."""

import numbers
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from plsreport.errors import InputError, nearest

LOO_UP_TO = 100  # training rows

# table: a path or, from Python, the data itself.
Kind = Literal[
    "columns", "text", "choice", "choices", "steps", "whole", "count_or_auto", "fraction", "flag", "path", "table"
]
# reading: how to read this one file. joining: where its responses are. analysis: what changes the numbers.
# presentation: how they are shown.
Group = Literal["reading", "joining", "analysis", "presentation", "output"]


@dataclass(frozen=True)
class Option:
    kind: Kind
    group: Group
    help: str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] = (1, 1_000_000)

    @property
    def is_portable(self) -> bool:
        """Whether a bundle keeps it. It keeps nothing about the original file's form, and no path."""
        return self.group in ("analysis", "presentation") and not self.is_path

    @property
    def is_path(self) -> bool:
        return self.kind in ("path", "table")


def _option(default: Any, kind: Kind, group: Group, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"option": Option(kind, group, help, **limits)})


@dataclass(frozen=True)
class Spec:
    y: tuple[str, ...] = _option((), "columns", "analysis", "The response columns.")
    x: tuple[str, ...] = _option(
        (),
        "columns",
        "analysis",
        "The predictors: names, globs, or ranges such as a:d and 1100:1800. Default: the numeric columns.",
    )
    exclude: tuple[str, ...] = _option((), "columns", "analysis", "Columns to leave out: names, ranges or globs.")
    id: str | None = _option(None, "text", "analysis", "The column of sample labels.")

    sheet: str | None = _option(None, "text", "reading", "The worksheet, by name or by number from 1.")
    header_row: int | None = _option(
        None, "whole", "reading", "The row of column names, from 1; 0 if there is none.", bounds=(0, 1_000_000)
    )
    encoding: str | None = _option(None, "text", "reading", "The encoding of a text file, such as gbk or cp1252.")
    decimal: str | None = _option(None, "choice", "reading", "The decimal mark.", choices=(".", ","))
    transpose: bool = _option(False, "flag", "reading", "The samples are in columns, and the variables in rows.")
    y_file: Any = _option(None, "table", "joining", "The file that holds the responses.")
    y_sheet: str | None = _option(None, "text", "joining", "The worksheet that holds the responses.")

    missing: str | None = _option(
        None,
        "choice",
        "analysis",
        "Drop rows that lack a predictor (the default), or fill the gaps with the training mean or median.",
        choices=("drop", "mean", "median"),
    )
    scale: str = _option(
        "autoscale", "choice", "analysis", "How X and Y are scaled.", choices=("autoscale", "center", "pareto")
    )
    preprocess: tuple[str, ...] = _option(
        (), "steps", "analysis", "For spectra, in order, any of: snv, msc, detrend, savgol:WINDOW:ORDER:DERIVATIVE."
    )
    axis_unit: str | None = _option(
        None,
        "choice",
        "analysis",
        "The unit of a spectrum whose headers give none.",
        choices=("nm", "um", "cm-1", "ppm"),
    )
    components: int | str = _option(
        "auto", "count_or_auto", "analysis", "The number of components, or auto to choose it by cross-validation."
    )
    max_components: int = _option(20, "whole", "analysis", "The most components that cross-validation tries.")
    select: str = _option(
        "onesigma",
        "choice",
        "analysis",
        "The rule that chooses the component count. q2 is the textbooks' Q²_h ≥ 0.0975.",
        choices=("onesigma", "min", "q2"),
    )
    algorithm: str = _option(
        "auto",
        "choice",
        "analysis",
        "How the final model is computed; it is the same model. auto is nipals up to 5 million cells.",
        choices=("auto", "nipals", "kernel"),
    )
    cv: str = _option(
        "auto",
        "choice",
        "analysis",
        "The cross-validation design. auto is loo up to 100 rows, else kfold.",
        choices=("auto", "loo", "kfold", "consecutive", "interleaved", "none"),
    )
    folds: int = _option(10, "whole", "analysis", "The number of folds.", bounds=(2, 1_000_000))
    repeats: int = _option(1, "whole", "analysis", "How often to repeat kfold, with new folds.", bounds=(1, 1000))
    group: str | None = _option(None, "text", "analysis", "The column that marks replicates, which stay together.")
    seed: int = _option(0, "whole", "analysis", "The seed of every random draw.", bounds=(0, 2**32 - 1))
    test_size: float | None = _option(None, "fraction", "analysis", "The fraction of rows to hold out as a test set.")
    split: str = _option(
        "random", "choice", "analysis", "How test_size draws the test set.", choices=("random", "kennard-stone")
    )
    test_rows: str | None = _option(None, "text", "analysis", "The test set, as COLUMN=VALUE.")
    test_file: Any = _option(None, "table", "analysis", "The test set, as a file with the same columns.")
    permutations: int = _option(
        999, "whole", "analysis", "The permutations in the test of Q², or 0 for no test.", bounds=(0, 100_000)
    )
    bootstrap: int = _option(
        0,
        "whole",
        "analysis",
        "Resamples for bootstrap intervals; 0 for the jackknife.",
        bounds=(0, 100_000),
    )

    lang: str = _option("en", "text", "presentation", "The language of reports and messages: en or zh.")
    format: tuple[str, ...] = _option(
        ("md", "html"),
        "choices",
        "presentation",
        "The report formats. docx, tex and pdf need pandoc.",
        choices=("md", "html", "docx", "tex", "pdf"),
    )
    title: str | None = _option(None, "text", "presentation", "The report's title.")
    chapter: int | None = _option(
        None, "whole", "presentation", "The thesis chapter: 3 numbers tables and figures 3-1, 3-2.", bounds=(1, 99)
    )
    dpi: int = _option(300, "whole", "presentation", "The resolution of the PNG figures.", bounds=(50, 1200))
    figure_format: tuple[str, ...] = _option(
        ("png",), "choices", "presentation", "Vector figures, besides the PNG files.", choices=("png", "svg", "pdf")
    )
    reference_docx: Path | None = _option(
        None, "path", "presentation", "A Word file whose styles and page layout the Word report takes."
    )
    templates: Path | None = _option(None, "path", "presentation", "A folder of templates that override ours.")

    out: Path | None = _option(None, "path", "output", "The folder to write. Default: pls_<date>_<time>.")
    overwrite: bool = _option(False, "flag", "output", "Replace an earlier bundle's own, unedited files.")
    keep_original: bool = _option(False, "flag", "output", "Also archive the data files, byte for byte.")

    def with_options(self, options: Mapping[str, Any], groups: Iterable[Group] | None = None) -> Spec:
        """A copy with `options` checked and applied. None restores an option's default."""
        allowed = options_in(*groups) if groups else OPTIONS
        values = {name: getattr(self, name) for name in OPTIONS}
        for name, value in options.items():
            if name not in allowed:
                key = "fixed_option" if name in OPTIONS else "unknown_option"
                raise InputError(key, name=name, nearest=nearest(name, allowed))
            values[name] = getattr(Spec, name) if value is None else _checked(name, value)
        if options.get("reference_docx") and not options.get("format"):
            values["format"] = tuple(dict.fromkeys([*values["format"], "docx"]))
        spec = Spec(**values)
        spec._check_combination()
        return spec

    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        pairs = ((name, getattr(self, name), getattr(Spec, name)) for name in OPTIONS)
        return {name: own for name, own, default in pairs if (own is not None if default is None else own != default)}

    def portable(self) -> dict[str, Any]:
        """What `analysis.toml` keeps."""
        values = {name: getattr(self, name) for name, option in OPTIONS.items() if option.is_portable}
        return {name: value for name, value in values.items() if value is not None}

    def cv_design(self, n_train: int) -> str:
        """`cv`, with auto decided."""
        return self.cv if self.cv != "auto" else "loo" if n_train <= LOO_UP_TO and self.repeats == 1 else "kfold"

    def _check_combination(self) -> None:
        test_sets = [name for name in ("test_size", "test_rows", "test_file") if getattr(self, name) is not None]
        if len(test_sets) > 1:
            raise InputError("two_test_sets", option=test_sets[1], names=test_sets)
        if self.test_rows is not None and "=" not in self.test_rows:
            raise InputError("test_rows_form", option="test_rows", value=self.test_rows)
        if self.split != "random" and not test_sets:
            raise InputError("needs_test_size", option="test_size", split=self.split)
        if self.cv == "none" and self.components == "auto":
            raise InputError("needs_components", option="components")
        if self.repeats > 1 and self.cv not in ("auto", "kfold"):
            raise InputError("repeats_need_kfold", option="repeats", cv=self.cv)
        if self.bootstrap == 1:
            raise InputError("bad_whole", "bootstrap", value=1, low=2, high=OPTIONS["bootstrap"].bounds[1])


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Spec)}


def options_in(*groups: Group) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if option.group in groups}


def read_config(path: Path) -> dict[str, Any]:
    """The options in a TOML file, and its `data`. Paths count from the file's own folder."""
    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError("unreadable", path=path, reason=error.strerror) from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError("bad_toml", file=path, reason=error) from error
    paths = {"data", *(name for name, option in OPTIONS.items() if option.is_path)}
    return {name: path.parent / Path(str(own)).expanduser() if name in paths else own for name, own in config.items()}


def _checked(name: str, value: Any) -> Any:
    option = OPTIONS[name]
    match option.kind:
        case "columns":
            return tuple(str(each) for each in _as_list(value))
        case "text" if name == "encoding":
            return _encoding(value)
        case "text":
            return str(value)
        case "choice":
            return _choice(name, value)
        case "choices":
            parts = (part for each in _as_list(value) for part in str(each).split(","))
            return tuple(dict.fromkeys(_choice(name, part) for part in parts))
        case "steps":
            parts = (part for each in _as_list(value) for part in re.split("[,，]", str(each)))
            return _steps("".join(part.split()).lower().replace("：", ":") for part in parts)
        case "count_or_auto" if str(value).strip().lower() == "auto":
            return "auto"
        case "whole" | "count_or_auto":
            low, high = option.bounds
            if not re.fullmatch(r"\s*\d{1,12}(\.0)?\s*", str(value)) or not low <= float(value) <= high:
                raise InputError("bad_whole", option=name, value=value, low=low, high=high)
            return int(float(value))
        case "fraction":
            if not re.fullmatch(r"\s*0?\.\d*[1-9]\d*\s*", str(value)):
                raise InputError("bad_fraction", option=name, value=value)
            return float(value)
        case "flag" if value in (True, False):
            return bool(value)
        case "flag":
            raise InputError("bad_choice", option=name, value=value, choices=["true", "false"])
        case "path" | "table" if isinstance(value, str | os.PathLike):
            return Path(value).expanduser()
        case "table":
            return value
    raise InputError("bad_path", option=name, value=type(value).__name__)


def _steps(parts: Iterable[str]) -> tuple[str, ...]:
    steps = tuple(part for part in parts if part not in ("", "none"))
    for step in (step for step in steps if step not in ("snv", "msc", "detrend")):
        found = re.fullmatch(r"savgol:(\d{1,3}):(\d):(\d)", step)
        window, order, derivative = map(int, found.groups()) if found else (0, 0, 0)
        if window % 2 == 0 or not derivative <= order < window or window < 3:
            raise InputError("bad_savgol" if step.startswith("savgol") else "bad_step", "preprocess", value=step)
    if steps.count("msc") > 1:
        raise InputError("msc_twice", "preprocess")
    return steps


def _as_list(value: Any) -> Iterable[Any]:
    return [value] if isinstance(value, str | numbers.Number) or not isinstance(value, Iterable) else value


def _encoding(name: Any) -> str:
    try:
        "-".encode(str(name))
    except (LookupError, ValueError) as error:
        raise InputError("unknown_encoding", option="encoding", value=name) from error
    return str(name)


def _choice(name: str, value: Any) -> str:
    choice = str(value).strip().lower()
    if choice not in OPTIONS[name].choices:
        raise InputError("bad_choice", option=name, value=value, choices=OPTIONS[name].choices)
    return choice
