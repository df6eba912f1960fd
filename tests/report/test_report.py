"""The reports: their structure, their wording and their numbers."""

import html
import re

import pytest
from support import FAST, HOSTILE, make_table, noise_table

import plsreport
from plsreport.report.document import compose
from plsreport.report.marks import ANCHOR, with_html_anchors, without_claim_marks
from plsreport.spec import Spec
from plsreport.topics.catalogue import CATALOGUE
from plsreport.wording.number_formats import NUMBER, format_number
from plsreport.wording.words import Words

ABOUT = {"workbook": "w.xlsx", "script": "s.py", "versions": {"plsreport": "1", "python": "3"}}


def gappy():
    table = make_table().assign(flat=2.0)
    table.loc[1, "x1"] = table.loc[2, "y1"] = None
    return table


RUNS = {
    "plain": (make_table(), {}),
    "one predictor": (make_table(p=1), {"cv": "interleaved"}),
    "several responses": (make_table(q=3, noise=3), {"y": "y*", "test_size": 0.3, "scale": "pareto", "select": "min"}),
    "many responses": (make_table(q=8, p=30), {"y": "y*", "cv": "consecutive", "components": 2}),
    "not validated": (make_table(), {"cv": "none", "components": 1, "scale": "center"}),
    "dropped": (gappy(), {"cv": "kfold"}),
    "filled": (gappy(), {"missing": "median"}),
    "groups": (make_table().assign(g=list("abcdefghij") * 3), {"group": "g", "repeats": 2, "algorithm": "kernel"}),
    "bootstrap": (make_table(), {"bootstrap": 50, "permutations": 0, "test_size": 0.2}),
    "bootstrap, several": (make_table(q=2, p=3), {"y": "y*", "bootstrap": 50, "components": 3, "cv": "none"}),
    "four rows": (make_table(n=4), {}),
    "noise": (noise_table(), {}),
}


def markdown(table, lang="en", **options):
    sheets = plsreport.analyze(table, **({"y": "y1"} | options)).sheets
    return without_claim_marks(compose(sheets, Spec(lang=lang), ABOUT).marked)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("run", RUNS)
def test_every_kind_of_run_gives_a_whole_report(run, lang):
    table, options = RUNS[run]
    text = markdown(table, lang, **options)
    anchors = ANCHOR.findall(text)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"\]\(#([\w-]+)\)", text)) <= set(anchors)
    assert {f"formula-{number}" for number in range(1, 23)} <= set(anchors)
    for kind in ("table", "figure"):
        numbers = [int(name.split("-")[1]) for name in anchors if re.fullmatch(rf"{kind}-\d+", name)]
        assert numbers == list(range(1, len(numbers) + 1))
    prose = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$", "F", with_html_anchors(text))
    assert not re.search(r"\bnan\b|\bNone\b|\{[{%]|[%}]\}| [,.;] |\.\.|\( | \)|，。|。。|\n\n\n", prose)


@pytest.mark.parametrize("seed", range(4))
def test_on_noise_the_report_claims_no_predictive_ability(seed):
    text = markdown(noise_table(seed=seed))
    assert "has predictive ability" not in text
    assert re.search("no predictive ability|not shown to predict", text)
    assert "模型具有预测能力，" not in markdown(noise_table(seed=seed), "zh")


def test_the_verdict_follows_the_numbers():
    assert "has predictive ability" in markdown(make_table())
    assert "The model is weak" in markdown(make_table(n=90, noise=5))
    unvalidated = markdown(make_table(), cv="none", components=2)
    assert "say nothing about prediction" in unvalidated
    assert "predictive ability" not in unvalidated


def test_the_method_shows_the_scaling_that_was_used():
    body = markdown(make_table(), scale="center").split("## Appendix")[0]
    assert CATALOGUE.formulas["centering"].tex in body
    assert CATALOGUE.formulas["standardize"].tex not in body


def test_hostile_names_stay_text(tmp_path):
    names = [*HOSTILE, "[link](http://example.com)", "1. *b* _i_ `c` &amp;"]
    table = make_table(p=len(names) - 1).set_axis(names, axis=1)
    folder = plsreport.analyze(table, y=[names[0]], title="<i>$t$</i>").save(tmp_path / "out", **FAST)
    page = (folder / "report.html").read_text(encoding="utf-8")
    cells = {html.unescape(cell) for cell in re.findall(r"<td[^>]*>([^<]*)</td>", page)}
    assert {" ".join(name.split()) for name in names[1:]} <= cells
    assert not re.search('<script|<i>|href="http://example', page)


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (0.97849, ".3f", "0.978"),
        (-0.0001, ".3f", "0.000"),
        (-1.5, ".4s", "−1.500"),
        (99.996, ".4s", "100.0"),
        (123456.7, ".4s", "123457"),
        (-1.2345e-7, "+.3s", "− 1.23 × 10⁻⁷"),
        (0.1234, ".1%", "12.3%"),
        (100000, ",d", "100,000"),
    ],
)
def test_number_formats(value, spec, text):
    assert format_number(value, spec) == text
    assert NUMBER.findall(f"it was {text}, then.") == [text]


def test_every_formula_has_a_meaning():
    assert set(Words("en").section("formula")) == set(CATALOGUE.formulas)


def test_the_page_renders_offline_and_without_javascript(bundle, browser):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 1000, "height": 800})
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((bundle / "report.html").as_uri())
    assert [url for url in requested if not url.startswith("data:")] == [(bundle / "report.html").as_uri()]
    assert page.locator(".equation math").count() >= 22
    assert page.locator("merror").count() == 0
    assert page.locator("#formula-19 mfrac").bounding_box()["height"] > 35
    assert page.locator("figure img").count() == len(list(bundle.glob("*.png")))
