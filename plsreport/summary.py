"""An analysis in a few lines, for the terminal and for notebooks."""

from collections.abc import Sequence

from plsreport.report.numbers import format_number, probability_format
from plsreport.sheets import Sheets
from plsreport.words import Words


def summary_lines(sheets: Sheets, words: Words) -> list[tuple[str, str]]:
    """Pairs of a heading and its text."""
    parameters, scaling, info = sheets.parameters, sheets["Scaling"], sheets["Preprocess_Info"]
    counts = {name: int(value) for name, value in parameters.items() if name.startswith("n_")}
    responses, predictors = (scaling["variable"][scaling["role"] == role].tolist() for role in "yx")
    left_out = [
        words("summary.reason", names=_some(columns.tolist(), words), reason=words(f"reason.{step}"))
        for step, columns in info.groupby("step", sort=False)["column"]
        if f"reason.{step}" in words
    ]
    lines = {
        "responses": _some(responses, words),
        "predictors": words("summary.columns", count=len(predictors), names=_some(predictors, words)),
        "left_out": "; ".join(left_out),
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
    }
    return [(words(f"summary.{key}"), text) for key, text in lines.items() if text]


def _permutation(sheets: Sheets, words: Words) -> str:
    if "Permutation_Test" not in sheets:
        return ""
    p_value, count = (sheets["Permutation_Test"][name].item() for name in ("p_value", "permutations"))
    return words("summary.p_value", p=format_number(p_value, probability_format(p_value)), count=count)


def _some(names: Sequence[object], words: Words) -> str:
    shown = [" ".join(str(name).split())[:60] for name in (names if len(names) <= 12 else [*names[:3], "…", names[-1]])]
    return words("summary.separator").join(shown)
