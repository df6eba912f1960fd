"""A user's own references.bib, as a reference manager writes it."""

import pytest
from support import make_table

import plsreport
from plsreport.report.document import compose
from plsreport.report.marks import ANCHOR
from plsreport.spec import Spec
from plsreport.wording.contract import CONTRACT

EXPORTED = r"""% Exported
@string{jc = "Journal of Chemometrics"}
@Article{doe:2020, Author = "Jane Ann Doe and J{\"o}rg van Berg", title = "Fat \& water, 5% each",
  journal = jc, year = 2020, volume = 3, pages = "1--9"}
@inproceedings{roe, author = {Roe, Jean-Luc}, title = {On {PLS}}, booktitle = {Proceedings}, date = {2019-05-01}}
"""


def composed(folder, bib, keys, lang="en"):
    (folder / "references.bib").write_text(bib, "utf-8")
    (folder / lang).mkdir()
    prose = f'# template contract {CONTRACT}\nmethod.model = "See {{cite:{keys}}}."'
    (folder / lang / "prose.toml").write_text(prose, "utf-8")
    sheets = plsreport.analyze(make_table(), y="y1", permutations=0).sheets
    about = {"workbook": "w", "script": "s", "versions": {"plsreport": "1"}}
    return compose(sheets, Spec(lang=lang, templates=folder), about)


@pytest.mark.parametrize(
    ("lang", "entries"),
    [
        (
            "en",
            [
                "([Doe & van Berg, 2020](#ref-doe-2020); [Roe, 2019](#ref-roe))",
                "Doe, J. A., & van Berg, J. (2020). Fat &amp; water, 5% each. *Journal of Chemometrics*, *3*, 1–9.",
                "Roe, J.-L. (2019). *On PLS*. Proceedings.",
            ],
        ),
        ("zh", ["DOE J A, VAN BERG J. Fat", r"ROE J L. On PLS\[Z\]. Proceedings, 2019."]),
    ],
)
def test_an_exported_file_can_be_cited(tmp_path, lang, entries):
    document = composed(tmp_path, EXPORTED, "doe:2020,roe", lang)
    assert [entry for entry in entries if entry not in document.marked] == []
    assert "ref-doe-2020" in ANCHOR.findall(document.marked)
    bibtex = next(work["bibtex"] for work in document.works if work["key"] == "doe-2020")
    assert bibtex.startswith("@string{jc") and "@Article{doe-2020," in bibtex


@pytest.mark.parametrize(
    ("bib", "message"),
    [
        ("\n@book{roe, title = {Open, year = 2001}\n@book{b, title = {B}}", r"references\.bib .* from line 2"),
        ("@book{roe, title = {No author}, year = 2001}", r'"roe" in .*references\.bib .* an author'),
    ],
)
def test_a_broken_entry_is_named(tmp_path, bib, message):
    with pytest.raises(plsreport.InputError, match=message):
        composed(tmp_path, bib, "roe")
