"""The result of `analyze`."""

import html
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from plsreport.analysis.predicting import input_variables, predict_rows, stored_categories
from plsreport.analysis.summary import remark_lines, summary_lines
from plsreport.bundle.record import Record
from plsreport.errors import InputError, errors_in
from plsreport.intake import read_new_rows
from plsreport.sheets.collection import Sheets
from plsreport.spec import options_in
from plsreport.wording.words import Words

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Analysis:
    """A finished PLS analysis. `a["VIP"]` is a sheet; `list(a)` names them all."""

    def __init__(self, record: Record, blame: Callable[[], AbstractContextManager[None]] = nullcontext) -> None:
        self.record = record
        self._blame = blame  # sheets that were loaded may be damaged in ways that show only when they are used

    @property
    def sheets(self) -> Sheets:
        return self.record.sheets

    def __getitem__(self, name: str) -> pd.DataFrame:
        # A copy, so that editing it cannot change what is saved.
        return self.sheets[name].copy()

    def __iter__(self) -> Iterator[str]:
        return iter(self.sheets)

    def figure(self, name: str) -> "Figure":  # noqa: UP037 - inspect.signature would evaluate the name
        """One figure, by its file name without the extension, such as "01_score_plot"."""
        from plsreport.figures import draw  # matplotlib is slow to import

        names = sorted(figure.name for figure in self.sheets.figures)
        name = name.removesuffix(".png")
        with errors_in(self.record.spec.lang), self._blame():
            if name not in names:
                raise InputError("unknown_figure", name=name, names=names)
            return draw(name, self.sheets, self._words())

    def predict(self, data: Any, **options: Any) -> pd.DataFrame:
        """Predict new rows, from a file, a DataFrame or an array. Columns are matched by name; nothing is refitted.

        The keywords are the options for files that need telling, such as `sheet`.
        """
        spec = self.record.spec
        with errors_in(spec.lang), self._blame():
            # How the training file was laid out says nothing about this one.
            spec = spec.with_options(dict.fromkeys(options_in("reading")) | options, ("reading",))
            rows = read_new_rows(data, spec, input_variables(self.sheets), stored_categories(self.sheets))
            return predict_rows(self.sheets, *rows, self._words())

    def save(self, out: str | os.PathLike[str] | None = None, **options: Any) -> Path:
        """Write the bundle and return its folder. The keywords are the options of presentation and output."""
        from plsreport.bundle.write import write_bundle  # so are matplotlib and openpyxl

        spec = self.record.spec
        with errors_in(str(options.get("lang", spec.lang))), self._blame():
            spec = spec.with_options({"out": out or spec.out, **options}, ("presentation", "output"))
            return write_bundle(replace(self.record, spec=spec))

    def summary(self) -> list[tuple[str, str]]:
        """The analysis in a few lines, each a heading and its text."""
        return summary_lines(self.sheets, self._words())

    def remarks(self) -> list[tuple[str, str]]:
        """The warnings and notes of the Checks sheet, and the rows that found no partner in a join."""
        return remark_lines(self.sheets, self.record.spec, self._words())

    def __repr__(self) -> str:
        return "\n".join(f"{heading}: {text}" for heading, text in self.summary() + self.remarks())

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th>{html.escape(heading)}</th><td style="text-align: left">{html.escape(text)}</td></tr>'
            for heading, text in self.summary() + self.remarks()
        )
        evaluation = self.sheets["Evaluation"].to_html(index=False, na_rep="", float_format="{:.4g}".format)
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{rows}</table>{evaluation}</div>'

    def _words(self) -> Words:
        return Words(self.record.spec.lang, self.record.spec.templates)
