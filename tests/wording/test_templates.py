"""A user's own templates: what they can change, and how their mistakes are reported."""

import re
import tomllib

import pytest
from support import FAST, ROOT, cli, make_table

import plsreport
from plsreport.report.document import compose
from plsreport.report.marks import without_claim_marks
from plsreport.spec import Spec
from plsreport.wording.contract import CONTRACT, contract_of
from plsreport.wording.words import Words

TEMPLATES = ROOT / "templates"
TOML = f"# template contract {CONTRACT}\n"
JINJA = f"{{# template contract {CONTRACT} #}}\n"
ABOUT = {"workbook": "w.xlsx", "script": "s.py", "versions": {"plsreport": "1"}}


@pytest.fixture(scope="module")
def analysis():
    return plsreport.analyze(make_table().rename(columns={"y1": "a*b & c"}), y=["a*b & c"], permutations=0)


@pytest.fixture
def mine(tmp_path):
    """Writes a file into a folder of templates, and returns the folder."""

    def write(name, text):
        path = tmp_path / "mine" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "mine"

    return write


def report(analysis, templates, lang="en"):
    return without_claim_marks(compose(analysis.sheets, Spec(lang=lang, templates=templates), ABOUT).marked)


def test_a_whole_copy_can_be_edited_and_still_verifies(bundle, tmp_path):
    folder = tmp_path / "mine"
    assert cli("templates", folder).returncode == 0
    assert cli("templates", folder).returncode == 2
    prose = folder / "en" / "prose.toml"
    prose.write_text(prose.read_text("utf-8").replace('"Summary"', '"In brief, {n_train} samples"'), "utf-8")
    (folder / "report" / "method.md.j2").unlink()
    result = cli("render", bundle, "--templates", folder, "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    text = (tmp_path / "out" / "report.md").read_text("utf-8")
    assert "## In brief, 30 samples" in text and "## Method" in text
    assert plsreport.verify(tmp_path / "out")
    (tmp_path / "out" / "report.md").write_text(text.replace("brief, 30", "brief, 31"), "utf-8")
    assert "Parameters!" in plsreport.verify(tmp_path / "out").text


@pytest.mark.parametrize(
    ("sentence", "printed"),
    [
        ("Of {responses}.", r"Of a\*b &amp; c."),
        ("{n_predictors} of {n_predictors:it|them}, {n_test:none|one|#}.", "6 of them, none."),
        ("{weak_below:.0%} and {weak_below:score}.", "50% and 0.500."),
        (r"$\hat{y}_{n}$, {eq:vip}.", r"$\hat{y}_{n}$, [(15)](#formula-15)."),
        ("{{ P.n_train }} as Jinja.", "30 as Jinja."),
    ],
)
def test_what_a_sentence_can_print(analysis, mine, sentence, printed):
    folder = mine("en/prose.toml", f"{TOML}[appendix]\nnumbering = '{sentence}'")
    assert f"\n{printed}\n" in report(analysis, folder)


def test_an_empty_sentence_is_left_out_without_a_gap(analysis, mine):
    text = report(analysis, mine("en/prose.toml", TOML + 'method.model = ""\nlimitations.not_causal = ""'))
    assert "### Model\n\nWith correlated predictors" in text
    assert "resemble these.\n- The intervals" in text and "by chance.\n- A VIP" in text


def test_a_new_language_is_one_folder_and_english_fills_its_gaps(analysis, mine):
    text = report(analysis, mine("fr/prose.toml", TOML + '[method]\nheading = "Méthode"'), "fr")
    assert "## Méthode\n\nPartial least squares" in text


def test_a_section_of_ones_own_can_have_sentences_of_its_own(analysis, mine):
    mine("report/summary.md.j2", JINJA + '{{ w("own.best", row=sheet("VIP")[0]) }}')
    text = report(analysis, mine("en/prose.toml", TOML + 'own.best = "First: {row.variable}."'))
    assert f"First: {analysis['VIP']['variable'].iloc[0]}." in text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("report/summary.md.j2", b"{% if %}"),
        ("report/summary.md.j2", b"{{ P.no_such_thing }}"),
        ("report/summary.md.j2", b"{{ sheet('VIP').__class__.__mro__ }}"),
        ("report/summary.md.j2", b"{{ figure('absent') }}"),
        ("report/summary.md.j2", b"{{ say('absent') }}"),
        ("report/summary.md.j2", "结果".encode("gbk")),
        ("report/caption.j2", b"{{ absent }}"),
        ("html/report.css", b"{{ 1 / 0 }}"),
        ("repro/script.py.j2", b"{{ absent }}"),
    ],
)
def test_a_mistake_in_a_template_is_an_error_with_its_file_and_line(analysis, mine, tmp_path, name, text):
    with pytest.raises(plsreport.InputError, match=rf"{name.split('/')[1]} .*line 2"):
        analysis.save(tmp_path / "out", templates=mine(name, JINJA.encode() + text), **FAST)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("{n_trian}", "try {n_train}"),
        ("{n_train:2f}", "not a number format"),
        ("{n_train:scor}", "not a number format"),
        ("{n_train.absent}", "absent"),
        ("{n_train.__class__}", "unsafe"),
        ("{cite:wold201}", "try wold2001"),
        ("{% if %}", "expression"),
    ],
)
def test_a_mistake_in_a_sentence_is_an_error_with_its_file_and_key(analysis, mine, sentence, reason):
    with pytest.raises(plsreport.InputError, match=rf'"method.model" in .*prose.toml .*{re.escape(reason)}'):
        report(analysis, mine("en/prose.toml", f'{TOML}method.model = "{sentence}"'))


def test_an_unknown_key_is_an_error_that_suggests_the_nearest(mine):
    with pytest.raises(plsreport.InputError, match=r'"method\.purpos".*Did you mean "method\.purpose"'):
        Words("en", mine("en/prose.toml", TOML + 'method.purpos = "x"'))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("en/method.md.j2", "## Method"),
        ("en/method.md.j2", JINJA + "## Method"),
        ("zh/words.toml", 'workbook_name = "x"'),
        ("en/method.toml", TOML),
        ("parts.md.j2", ""),
        ("report/method.md.j2", f"{{# template contract {CONTRACT + 1} #}}"),
        ("html/report.css", "p {}"),
        ("site/assets/site.css", "p {}"),
    ],
)
def test_a_template_of_another_contract_stops_the_run_before_any_work(mine, name, text):
    with pytest.raises(plsreport.InputError, match=rf"(?s){name}\..*plsreport templates NEW"):
        plsreport.analyze("absent.csv", y="y", templates=mine(name, text))


@pytest.mark.parametrize(("lang", "words"), [("en", "not written for this release"), ("zh", "不是为本版本")])
def test_the_commands_refuse_old_templates_in_the_users_language(bundle, mine, tmp_path, lang, words):
    folder = mine("en/method.md.j2", "## Method")
    for command in ("render", "site"):
        result = cli(command, bundle, "--templates", folder, "--lang", lang, "--out", tmp_path / "out")
        assert (result.returncode, words in result.stderr, (tmp_path / "out").exists()) == (2, True, False)


def test_files_that_are_not_templates_need_no_statement(analysis, mine):
    for name in ("README.md", ".DS_Store", "en/._prose.toml", ".git/hooks/a.j2", "out/analysis.toml", "references.bib"):
        folder = mine(name, "")
    assert report(analysis, folder) == report(analysis, None)


def test_each_of_our_templates_states_the_contract_and_no_output_does(bundle, tmp_path):
    ours = [*TEMPLATES.rglob("*.j2"), *TEMPLATES.rglob("*.toml"), *TEMPLATES.glob("[hs]*/**/*.css")]
    assert [path for path in ours if contract_of(path) != CONTRACT] == []
    plsreport.build_site([bundle], tmp_path / "site")
    written = [path for folder in (bundle, tmp_path) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in written if b"template contract" in path.read_bytes()] == []


def keys_of(path):
    tables = tomllib.loads(path.read_text("utf-8"))
    return {(name, key) for name, table in tables.items() for key in (table if isinstance(table, dict) else [""])}


@pytest.mark.parametrize("file", sorted(path.name for path in (TEMPLATES / "en").iterdir()))
def test_both_languages_have_every_text(file):
    assert keys_of(TEMPLATES / "en" / file) == keys_of(TEMPLATES / "zh" / file)


def test_the_prose_hides_no_other_text():
    others = [TEMPLATES / "en" / name for name in ("words.toml", "report.toml", "commands.toml")]
    assert not keys_of(TEMPLATES / "en" / "prose.toml") & set().union(*map(keys_of, others))


@pytest.mark.parametrize("file", ["prose.toml", "report.toml", "figures.toml", "checks.toml"])
def test_the_sentences_of_the_report_hold_no_logic(file):
    assert [path for path in TEMPLATES.glob(f"*/{file}") if re.search(r"\{[{%]", path.read_text("utf-8"))] == []
