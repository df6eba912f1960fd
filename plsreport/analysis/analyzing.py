"""`analyze`: the whole analysis, step by step."""

import os
from dataclasses import replace
from typing import Any

from plsreport.analysis.leaks import refuse_copies
from plsreport.analysis.planning import plan
from plsreport.analysis.result import Analysis
from plsreport.bundle.record import fresh_record
from plsreport.calc.conducting import conduct
from plsreport.errors import InputError, errors_in
from plsreport.intake import read_dataset
from plsreport.intake.dataset import Roles
from plsreport.intake.files.frames import join_responses
from plsreport.report.formats.converters import require_converters
from plsreport.spec import Spec
from plsreport.topics.catalogue import sheets_of
from plsreport.wording.progress import stage
from plsreport.wording.words import Words


def analyze(data: Any, y: Any = None, **options: Any) -> Analysis:
    """Run a PLS regression and return its sheets. Nothing is written until `save`.

    `data` is a file path, a DataFrame or an array. `y` names the response columns, or holds their values.
    The other keywords are the options of `plsreport run`. Bad input raises `InputError`.
    """
    with errors_in(str(options.get("lang", "en"))):
        if _holds_values(y):
            if isinstance(data, str | os.PathLike):
                raise InputError("values_with_file", "y")
            data, y = join_responses(data, y)
        spec = Spec().with_options({"y": y, **options})
        words = Words(spec.lang, spec.templates)
        require_converters(spec)
        stage("reading")
        dataset = read_dataset(data, spec)
        refuse_copies(dataset, spec)
        design = plan(dataset, spec)
        sheets = sheets_of(conduct(dataset, design, spec)).worded(words, spec.chapter)
        return Analysis(fresh_record(sheets, _spelled_out(spec, dataset.roles), dataset, design))


def _holds_values(y: Any) -> bool:
    """Whether `y` is the responses themselves rather than their names."""
    if isinstance(y, list | tuple):
        return not all(isinstance(each, str) for each in y)
    return getattr(y, "ndim", 0) > 1 or hasattr(y, "iloc") or (getattr(y, "ndim", 0) == 1 and y.dtype.kind not in "OU")


def _spelled_out(spec: Spec, roles: Roles) -> Spec:
    """The options with every column's role stated, so that a repeat of the analysis guesses nothing."""
    return replace(
        spec,
        y=tuple(roles.responses),
        x=tuple(roles.predictors),
        exclude=(),
        id=roles.id,
        group=roles.group,
        test_file=None,
        missing=spec.missing or "drop",
        test_rows=None if roles.test is None else f"{roles.test}={roles.test_value}",
    )
