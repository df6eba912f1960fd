"""Every command and code block of the README and the manual runs, and the reference is up to date."""

import re
import runpy
import shlex
import shutil
import webbrowser
from contextlib import nullcontext

import pytest
import waitress.server
from click.testing import CliRunner
from support import ROOT, make_spectra, program

import plsreport
from plsreport import web
from plsreport.cli import analysing, commands
from plsreport.figures import png

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if "```" in path.read_text("utf-8")]
# These pages go on from the bundle that the start page makes.
AFTER_THE_START = ("evidence.md", "templates.md")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("home"), make_spectra()
    table.to_csv(folder / "data.csv", index=False)
    table.to_excel(folder / "data.xlsx", index=False)
    make_spectra(n=5, seed=1).drop(columns="octane").to_csv(folder / "new.csv", index=False)
    return folder, plsreport.analyze(folder / "data.csv", y="octane").save(tmp_path_factory.mktemp("first"), dpi=50)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_block_runs(page, home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(home[0], tmp_path / "work"))
    if page.name in AFTER_THE_START:
        shutil.copytree(home[1], "first")
    # Drawing is most of a run's time, and has tests of its own.
    monkeypatch.setattr(png.FigureCanvasAgg, "print_to_buffer", lambda canvas: (bytes(4 * 90 * 60), (90, 60)))
    monkeypatch.setattr(analysing, "drawing_process_started", nullcontext)
    monkeypatch.setattr(waitress.server.BaseWSGIServer, "run", lambda server: server.close())  # or it would wait
    monkeypatch.setattr(webbrowser, "open", lambda address: None)
    monkeypatch.setattr(web, "_leave_on_signals", lambda: None)
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        assert language in ("sh", "python", "text")
        if language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else []:
            if not line.startswith("plsreport "):  # it installs, which CI does with these very words
                assert line in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
                continue
            if re.search(r"--format \S*(docx|tex|pdf)", line):
                program("pandoc")
            result = CliRunner().invoke(commands, shlex.split(line)[1:], catch_exceptions=False)
            assert result.exit_code == 0, (line, result.output)


def test_the_reference_is_that_of_the_code():
    for name, text in runpy.run_path(str(ROOT / "scripts" / "make_reference.py"))["pages"]().items():
        written = (ROOT / "docs" / "reference" / name).read_text(encoding="utf-8")
        assert re.sub("<math.*</math>", "", written) == re.sub("<math.*</math>", "", text), "run make_reference.py"


def test_the_readme_links_to_pages_that_exist():
    links = re.findall(r"\]\(([^):#]+)[#)]", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert len(links) > 10 and all((ROOT / link).is_file() for link in links)


def test_the_citation_names_this_version():
    assert f"\nversion: {plsreport.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
