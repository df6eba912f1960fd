"""The repro script of one analysis. Its template holds the steps, and the package's own source does the work."""

import re
import shutil
from pathlib import Path
from pprint import pformat

from plsreport.bundle.files.manifest import ROW_LISTS, FileNames
from plsreport.bundle.record import Record, library_versions
from plsreport.bundle.repro.inlining import inlined
from plsreport.calc.learning.pretreatment import PRETREATMENTS
from plsreport.figures.fonts import CJK_FONT, FONT_LICENCE, needs_cjk
from plsreport.sheets.collection import Sheets
from plsreport.sheets.declarations import Unit
from plsreport.sheets.grid import rows_held
from plsreport.wording.templating import blaming_templates, environment
from plsreport.wording.words import Words

OUTPUT_PROGRAM = "repro_inputs/write_output.py"
SCRIPT_LIBRARIES = ("matplotlib", "numpy", "openpyxl", "pandas")
NIPALS_REFITS_UP_TO = 200_000  # cells; beyond them, a hundred refits by NIPALS are too slow
RECOMPUTED = (
    "X_Scores Y_Scores X_Weights X_Loadings Y_Loadings Explained_Variance Convergence Scaling Coefficients VIP "
    "Evaluation Predictions Cross_Validation Component_Selection Nested_CV"
)


def write_script(record: Record, words: Words, names: FileNames, folder: Path) -> None:
    spec, sheets = record.spec, record.sheets
    dataset, design = record.inputs()
    labels = words.section("label")
    settings = {
        "spec": spec,
        "P": sheets.parameters,
        "dataset": dataset,
        "design": design,
        "files": {**vars(names), "rows": ROW_LISTS, "output": OUTPUT_PROGRAM},
        "pretreatments": [
            (PRETREATMENTS[name].__name__, tuple(map(int, numbers)))
            for name, *numbers in (step.split(":") for step in spec.preprocess)
        ],
        "is_large": len(design.train) * len(dataset.variables) > NIPALS_REFITS_UP_TO,
        "units": _units(sheets),
        "long_sheets": {
            name: sheets.catalogue.sheets[name].columns_of("text")
            for name, frame in sheets.items()
            if rows_held(frame) < len(frame)
        },
        "labels": labels,
        "font": _copy_font(folder) if needs_cjk(sheets, labels) else None,
        "requirements": [
            f"{name}=={re.sub(r'[^0-9a-z.+]', '', version)}"
            for name, version in sorted(library_versions().items())
            if name in SCRIPT_LIBRARIES
        ],
    }
    jinja = environment(spec.templates)
    # A Python literal, whatever the text holds.
    jinja.filters["literal"] = lambda value: pformat(value, width=110, sort_dicts=False, compact=True)
    for template, name in (("script", names.script), ("write_output", OUTPUT_PROGRAM)):
        with blaming_templates(spec.templates):
            program = jinja.get_template(f"repro/{template}.py.j2").render(settings)
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(inlined(program), encoding="utf-8", newline="\n")


def _units(sheets: Sheets) -> dict[str, dict[str, Unit]]:
    """For the sheets that the script recomputes, the columns that are not measured against their own largest value."""
    kinds = (sheets.catalogue.sheets[name] for name in RECOMPUTED.split() if name in sheets)
    units: tuple[Unit, ...] = ("ratio", "response", "coefficient", "variable", "own", "unchecked")
    found = {kind.name: {name: unit for unit in units for name in kind.columns_of(unit)} for kind in kinds}
    return {name: own for name, own in found.items() if own}


def _copy_font(folder: Path) -> str:
    """The script must draw Chinese where plsreport, and so its font, is not installed."""
    (folder / "repro_fonts").mkdir()
    for source in (CJK_FONT, FONT_LICENCE):
        shutil.copyfile(source, folder / "repro_fonts" / source.name)
    return f"repro_fonts/{CJK_FONT.name}"
