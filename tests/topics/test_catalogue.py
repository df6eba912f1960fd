"""What the topics declare is what they fill."""

import numpy as np
import pytest
from support import make_spectra, make_table

import plsreport
from plsreport.topics.catalogue import CATALOGUE, TOPICS


@pytest.fixture(scope="module")
def runs():
    spectra = make_spectra().assign(other=np.arange(40.0) ** 2)
    table = make_table(q=2).assign(soil=["clay", "sand"] * 15)
    return [
        plsreport.analyze(spectra, y="octane,other", preprocess="msc", scale="center", bootstrap=20, permutations=9),
        plsreport.analyze(table, y="y1,y2", x="x1:soil", permutations=9),
    ]


def test_formulas_are_numbered_once_each_without_a_gap():
    assert [formula.number for formula in CATALOGUE.formulas.values()] == list(range(1, len(CATALOGUE.formulas) + 1))
    assert sum(len(topic.formulas) for topic in TOPICS) == len(CATALOGUE.formulas)


def test_each_formula_is_behind_a_sheet_and_each_sheet_has_its_own_place():
    kinds = CATALOGUE.sheets.values()
    assert {key for kind in kinds for key in [*kind.formulas.split(), *kind.sometimes]} == set(CATALOGUE.formulas)
    cited = {key for kind in kinds for values in (*kind.columns, *kind.rows) for key in values.formulas.split()}
    assert cited < set(CATALOGUE.formulas)
    assert len({kind.place for kind in kinds}) == sum(len(list(topic.sheets)) for topic in TOPICS)


@pytest.mark.parametrize(
    "kind", [kind for kind in CATALOGUE.sheets.values() if kind.columns], ids=lambda kind: kind.name
)
def test_a_sheet_has_the_columns_and_keys_that_it_declares(runs, kind):
    sheets = [run[kind.name] for run in runs if kind.name in run.sheets]
    declared = {name for values in kind.columns for name in values.names.split()}
    filled = {name if name in declared else name.rstrip("0123456789") for sheet in sheets for name in sheet}
    assert filled == declared
    if kind.keys and kind.name != "Formula_Check":
        assert not any(sheet.duplicated(kind.keys.split()).any() for sheet in sheets)
