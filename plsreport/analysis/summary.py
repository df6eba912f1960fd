"""An analysis in a few lines, for the terminal and for notebooks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from plsreport.sheets.collection import Sheets, message_arguments
from plsreport.spec import Spec
from plsreport.wording.number_formats import format_number, probability_format
from plsreport.wording.words import Words


def summary_lines(sheets: Sheets, words: Words) -> list[tuple[str, str]]:
    """Pairs of a heading and its text."""
    parameters, scaling, info = sheets.parameters, sheets["Scaling"], sheets["Preprocess_Info"]
    counts = {name: int(value) for name, value in parameters.items() if name.startswith("n_")}
    responses, predictors = (scaling["variable"][scaling["role"] == role].tolist() for role in "yx")
    left_out = [
        words("summary.reason", names=some(columns.tolist(), words), reason=words(f"reason.{step}"))
        for step, columns in info.groupby("step", sort=False)["column"]
        if f"reason.{step}" in words
    ]
    lines = {
        "read": how_read(_reading_notes(info), words),
        "responses": some(responses, words),
        "predictors": words("summary.columns", count=len(predictors), names=some(predictors, words)),
        "left_out": words("summary.and").join(left_out),
        "samples": words("summary.sample_counts", **counts),
        "components": words("summary.component_count", rule=words(f"select.{parameters['select']}"), **counts),
        "headline": words(
            "summary.result",
            name=words(f"headline.{parameters['headline_set']}"),
            value=format_number(parameters["headline_r2"], ".3f"),
            verdict=words(f"verdict.{parameters['verdict']}"),
            **counts,
        ),
        "permutation": _permutation(sheets, words),
        "checks": words("summary.check_counts", counts=Counter(sheets["Checks"]["status"])),
    }
    return [(words(f"summary.{key}"), text) for key, text in lines.items() if text]


def how_read(notes: Iterable[Mapping[str, Any]], words: Words) -> str:
    """What was decided about a file, from the rows of Preprocess_Info."""
    said = (words(f"read.{note['step']}", **note) for note in notes if f"read.{note['step']}" in words)
    return words("summary.and").join(said)


def remark_lines(sheets: Sheets, spec: Spec, words: Words) -> list[tuple[str, str]]:
    lines = [("warning", text) for text in lonely_rows(_reading_notes(sheets["Preprocess_Info"]), words)]
    for status in ("warning", "note"):
        lines += [(status, text) for text in sheets["Checks"]["detail"][sheets["Checks"]["status"] == status]]
    if spec.cv == "auto" and spec.folds != Spec.folds and sheets.parameters["cv"] == "loo":
        lines.append(("note", words("summary.folds_unused", folds=spec.folds)))
    return [(words(f"status.{status}"), text) for status, text in lines]


def lonely_rows(notes: Iterable[Mapping[str, Any]], words: Words) -> list[str]:
    """The rows that found no partner when the responses were joined."""
    labels = defaultdict(list)
    for note in (note for note in notes if f"lonely.{note['step']}" in words):
        labels[note["step"]].append(note["sample"] or words("lonely.place", place=note["setting"]))
    return [words(f"lonely.{step}", count=len(names), names=some(names, words)) for step, names in labels.items()]


def _reading_notes(info: pd.DataFrame) -> list[dict[str, Any]]:
    return message_arguments(info[info["stage"] == "reading"])


def _permutation(sheets: Sheets, words: Words) -> str:
    if "Permutation_Test" not in sheets:
        return ""
    p_value, count = (sheets["Permutation_Test"][name].item() for name in ("p_value", "permutations"))
    return words("summary.p_value", p=format_number(p_value, probability_format(p_value)), count=count)


def some(names: Sequence[object], words: Words) -> str:
    shown = [" ".join(str(name).split())[:60] for name in (names if len(names) <= 12 else [*names[:3], "…", names[-1]])]
    return words("summary.separator").join(shown)
