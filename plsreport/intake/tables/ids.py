"""Whether a column holds ids rather than measurements. No other module decides that."""

import re

import numpy as np

from plsreport.intake.tables.spelling import fold, label_form
from plsreport.intake.tables.table import Table

_ID_NAME = re.compile(
    r"|#|unnamed: 0|(sample|specimen|obs|observation|case|row|record)s?([ _.-]?(id|no|nr|num|number|name|code|#))?\.?"
    r"|id|no\.?|nr\.?|index|.*[ _.-]id|.*(编号|序号)|(样本|样品|试样)(号|名|名称|id)?"
)
_RUN_TOGETHER_ID = re.compile(r".*[^\W\dA-Z_]I[Dd]")  # PatientID, but not Lipid or ACID
# Ids only where they head whole numbers: text under them may be people's names.
_NUMBERING = re.compile(
    r"(patient|subject|subj|participant|respondent|student|animal|serial)[ _.-]?(id|no|nr|num|number|code|#)?\.?"
    r"|id([ _.-].*|no\.?|号)|identifier|(学|工|病历|病案|住院)号"
)
_ALSO_MEASURED = re.compile(r"no|nr|index|obs|observation|row|(sample|specimen|observation|case|row|record)s")
_ALSO_YES_OR_NO = ("case", "patient", "student", "animal")
_CODE_NAME = re.compile(r".*[ _.-](number|no\.?|nr\.?|code)")
_SAMPLE_NAME = re.compile(r"(sample|specimen|样本|样品|试样).*")
_PERSONAL_NAME = re.compile(r"national|citizen|passport|social|\btax ?id|phone|mobile|\btel\b|身份证|电话|手机")


def names_an_id(header: str) -> bool:
    """A blank header does too. Only its capitals tell PatientID from Lipid, so once folded it does not."""
    return bool(_ID_NAME.fullmatch(fold(header)) or _RUN_TOGETHER_ID.fullmatch(header))


def starts_with_ids(table: Table) -> bool:
    """Whether the first column labels the samples, and is safe to print as their labels."""
    name = fold(table.names[0])
    if counts_rows(table, 0):
        return True
    if table.kinds[0] == "text" and _CODE_NAME.fullmatch(name):
        # Car1, Car2 under "Car number". The header alone would also take in insurance and licence numbers.
        labels = set(table.texts(0)) - {""}
        if all(re.fullmatch(r"\D+\d{1,4}", label) for label in labels) and len(set(map(label_form, labels))) == 1:
            return True
    has_fractions = (_known(table, 0) % 1).any()
    is_measured = name in ("cases", "records") or (has_fractions and (table.names[0] == "NO" or name == "index"))
    is_personal = _PERSONAL_NAME.search(name) or (holds_identity_numbers(table, 0) and not _SAMPLE_NAME.fullmatch(name))
    return names_an_id(table.names[0]) and not (is_measured or is_personal)


def holds_id_numbers(table: Table, column: int) -> bool:
    """Whole numbers under a header that names an id, wherever the column stands."""
    if table.kinds[column] != "number" or table.cells.numbers.item(0, column) % 1 > 0:  # spares a wide table the rest
        return False
    name = fold(table.names[column])
    if not (names_an_id(table.names[column]) or _NUMBERING.fullmatch(name)):
        return False
    if _ALSO_MEASURED.fullmatch(name):  # NO is a gas, and Cases are counted
        return counts_rows(table, column, in_any_order=True)
    values = _known(table, column)
    return not (values % 1).any() and (name not in _ALSO_YES_OR_NO or len(np.unique(values)) > 2)


def holds_identity_numbers(table: Table, column: int) -> bool:
    """Phone or identity-card numbers, whatever their header."""
    values = _known(table, column)
    if not len(values) or values.min() < 1e10 or (values % 1).any() or np.ptp(np.floor(np.log10(values))):
        return False
    # A person may stand in several rows, but so may a region's GDP.
    if (values.min() >= 1e14 and (values % 1e6).any()) or _PERSONAL_NAME.search(fold(table.names[column])):
        return True
    # As texts, since a float holds only 16 of an identity card's 18 digits.
    return len(set(table.texts(column)[np.isfinite(table.cells.numbers[:, column])])) == len(values)


def is_headed_as_ids(table: Table, column: int) -> bool:
    return names_an_id(table.names[column]) or holds_id_numbers(table, column)


def may_be_key(table: Table, column: int) -> bool:
    """Whether two tables might be joined on it: it is headed as ids are, or holds labels that mostly differ."""
    is_labels = table.kinds[column] in ("text", "date") and 2 * len(set(table.texts(column))) > len(table)
    return is_labels or is_headed_as_ids(table, column)


def counts_rows(table: Table, column: int, in_any_order: bool = False) -> bool:
    numbers = np.sort(table.cells.numbers[:, column]) if in_any_order else table.cells.numbers[:, column]
    return numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))


def _known(table: Table, column: int) -> np.ndarray:
    numbers = table.cells.numbers[:, column]
    return numbers[np.isfinite(numbers)]
