"""What the user has chosen in the form, and the options of `analyze` that it comes to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any
from urllib.parse import unquote

import pandas as pd
from werkzeug.datastructures import FileStorage, MultiDict

from plsreport.analysis.inspection import Inspection
from plsreport.errors import InputError
from plsreport.spec import OPTIONS, Spec, options_in
from plsreport.web.uploads import Upload, Uploads

# No request may name a path on disk: these are not offered, and the other paths come only as uploads.
NOT_OFFERED = ("out", "overwrite", "templates")
FILES = [name for name, option in OPTIONS.items() if option.is_path and name not in NOT_OFFERED]
SETTINGS = [name for name, option in OPTIONS.items() if option.kind != "columns" and name not in (*FILES, *NOT_OFFERED)]
COLUMN_SETTINGS = ("id", "group")
_READING = options_in("reading", "joining")


@dataclass(frozen=True)
class Choices:
    data: Upload
    settings: dict[str, Any]  # as typed, so that a mistake can be shown again
    y: list[str] = field(default_factory=list)
    x: list[str] | None = None  # None until the user has seen the proposal
    files: dict[str, Upload] = field(default_factory=dict)

    @classmethod
    def posted(
        cls, data: Upload, form: MultiDict[str, str], sent: Mapping[str, FileStorage], uploads: Uploads
    ) -> Choices:
        """Column names travel percent-encoded, since a browser would change their line breaks."""
        settings: dict[str, Any] = {name: ",".join(form.getlist(name)).strip() for name in SETTINGS}
        settings |= {name: unquote(form.get(name, "")) for name in COLUMN_SETTINGS}
        settings |= {name: bool(settings[name]) for name in SETTINGS if OPTIONS[name].kind == "flag"}
        files = {name: upload for name in FILES if (upload := uploads.by_id.get(form.get(f"kept_{name}", "")))}
        files |= {name: uploads.add(str(sent[name].filename), sent[name].stream) for name in FILES if sent.get(name)}
        y, x = ([unquote(name) for name in form.getlist(role)] for role in "yx")
        return cls(data, {name: value for name, value in settings.items() if value != ""}, y, x, files)

    def afresh(self) -> Choices:
        """The same choices without any column, for a file that is about to be read in another way."""
        settings = {name: value for name, value in self.settings.items() if name not in COLUMN_SETTINGS}
        return replace(self, settings=settings, y=[], x=None)

    def inspection(self, lang: str, **roles: Any) -> Inspection:
        reading = {name: value for name, value in self._given().items() if name in _READING}
        return self.data.inspected(lang=lang, **reading, **roles)

    def options(self, lang: str) -> dict[str, Any]:
        """The fewest options that give what is ticked. Predictors that nobody named keep their guard against leaks."""
        if not self.y:
            raise InputError("tick_response", "y")
        spec = Spec().with_options(self._given() | {"y": self.y})
        roles = {name: value for name in (*COLUMN_SETTINGS, "test_rows") if (value := getattr(spec, name))}
        seen = self.inspection(lang, y=spec.y, **roles)
        names = seen.columns["column"].tolist()
        role_of = dict(zip(names, seen.columns["role"], strict=True))
        set_aside = {*self.y, spec.id, spec.group, *(name for name in names if role_of[name] == "test")}
        wanted = set(self.x or ()) - set_aside
        proposed = {name for name in names if role_of[name] == "predictor"}
        if not wanted:
            raise InputError("tick_predictor", "x")
        if wanted <= proposed and "x" not in seen.options:
            columns = {"exclude": tuple(_as_ranges(names, proposed - wanted))}
        else:
            ranges = tuple(_as_ranges(names, wanted))
            columns = {"x": (*ranges, *sorted(wanted & seen.id_numbers - set(ranges)))}
        if spec.id is None:  # or the column that the user has declined as the id would be guessed again
            kept = {*wanted, *seen.unnamed, spec.group}
            declined = [name for name in names if role_of[name] == "id" and name not in kept]
            columns["exclude"] = (*columns.get("exclude", ()), *declined)
        return spec.with_options(columns).changed()

    def _given(self) -> dict[str, Any]:
        return self.settings | {name: upload.path for name, upload in self.files.items()}


def possible_responses(seen: Inspection) -> pd.DataFrame:
    """Those of the responses' own table, if there is one. The columns beside a spectrum come before it."""
    columns = seen.columns[seen.columns["role"] != "id"]
    if _is_joined(seen):
        return columns[columns["role"] == "response"]
    return columns.sort_values("role", key=lambda roles: (roles == "predictor") & seen.has_spectrum, kind="stable")


def _is_joined(seen: Inspection) -> bool:
    return bool({"y_file", "y_sheet"} & seen.options.keys())


def proposed_predictors(seen: Inspection) -> list[str]:
    """The columns to tick at first. A guessed response is among them, in case the user picks another."""
    roles = ["predictor"] if seen.has_spectrum or _is_joined(seen) else ["predictor", "response"]
    return seen.columns["column"][seen.columns["role"].isin(roles)].tolist()


def _as_ranges(names: list[str], chosen: set[str]) -> Iterator[str]:
    for is_chosen, run in groupby(names, chosen.__contains__):
        members = list(run) if is_chosen else []
        ends = ":".join(members[:1] + members[-1:])
        is_plain = ends.count(":") == 1 and not set(ends) & set(",，：") and ends not in names
        yield from [ends] if len(members) > 3 and is_plain else members
