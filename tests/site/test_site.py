"""The site: what it publishes, what it withholds, and how it behaves in a browser."""

import html
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from support import FAST, cli, make_spectra, make_table, python

import plsreport
from plsreport.site import analysis_pages

TRAP = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script> {{x}} [a](b) `c` &lt;'


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    folder, spectra = tmp_path_factory.mktemp("bundles"), make_spectra()
    spectra.iloc[7, 1:] += 3  # which the report and a figure would name
    spectra["id"] = [f"patient-{i}" for i in range(40)]
    hostile = make_table(p=2).set_axis([TRAP, "土壤有机质", "x" + TRAP], axis=1)
    analyses = {
        "raw": plsreport.analyze(spectra, y="octane", id="id", permutations=0),
        "treated": plsreport.analyze(spectra, y="octane", id="id", preprocess="snv", cv="kfold", permutations=0),
        "土壤": plsreport.analyze(hostile, y=[TRAP], lang="zh", title=TRAP, permutations=0),
    }
    return [analysis.save(folder / name, format="md", **FAST) for name, analysis in analyses.items()]


@pytest.fixture(scope="module")
def site(bundles, tmp_path_factory):
    out = tmp_path_factory.mktemp("served") / "sub path"
    result = cli("site", *bundles, "--out", out, "--github-pages")
    assert (result.returncode, "unlabelled" in result.stderr) == (0, True), result.stderr
    return out


def assert_no_link_is_broken(built):
    pages = {path: path.read_text(encoding="utf-8") for path in built.rglob("*.html") if path.name != "404.html"}
    for path, text in pages.items():
        for link in {urlsplit(html.unescape(each)) for each in re.findall(r'<\w[^<>]* (?:href|src)="([^"]*)"', text)}:
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.exists(), (path, link)
                assert not link.fragment or f'id="{unquote(link.fragment)}"' in pages[target], (path, link)


def test_no_link_is_broken_and_each_citation_leads_to_the_reference(site):
    assert_no_link_is_broken(site / "site")
    report = (site / "site/raw/index.html").read_text(encoding="utf-8")
    assert '"../formulas.html#formula-15"' in report and '"#formula-' not in report
    assert "deploy" in str(yaml.safe_load((site / ".github/workflows/pages.yml").read_text())["jobs"])


def test_by_default_no_sample_is_named_or_listed(site, bundles):
    assert "patient-7" in (bundles[0] / "report.md").read_text(encoding="utf-8")
    files = [path for path in site.rglob("*") if path.is_file()]
    assert not [path for path in files if b"patient-" in path.read_bytes()]
    private = r"06_|13_|\.xlsx|\.zip|Predictions|X_Scores|Y_Scores|Outliers|Preview|Spectra\.csv|Preprocess_Info"
    assert not [path for path in files if re.search(private, path.name)]


def test_the_comparison_says_whether_the_folds_were_the_same(site):
    page = (site / "site/comparisons.html").read_text(encoding="utf-8")
    assert "Their folds were not the same" in page and page.count("<tr><td>") == 2


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_the_project_builds_strictly(site, builder, tmp_path):
    copy = shutil.copytree(site, tmp_path / "copy", ignore=lambda folder, _: ["site"] * (folder == str(site)))
    result = python("-m", builder, "build", "--strict", cwd=copy)
    assert result.returncode == 0, result.stdout + result.stderr
    assert_no_link_is_broken(copy / "site")
    assert "<script>window.hacked" not in (copy / "site/土壤/index.html").read_text(encoding="utf-8")


@pytest.fixture(params=["file", "http"])
def address(site, request):
    if request.param == "file":
        yield (site / "site").as_uri()
        return
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}/sub%20path/site"
        server.shutdown()


def test_in_a_browser(address, browser):
    page, requested, errors = browser.new_page(), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: errors.append(error))
    for name in ("土壤/index", "土壤/sheets", "土壤/figures", "土壤/reproduce"):
        page.goto(f"{address}/{name}.html")
        assert page.locator("h1").inner_text().startswith(TRAP) and page.evaluate("window.hacked") is None
    page.goto(f"{address}/raw/index.html")
    assert page.locator("#formula-19 mfrac").bounding_box()["height"] > 35 and not page.locator("merror").count()
    page.goto(f"{address}/index.html")
    for first in ("2", "81"):
        page.get_by_role("button", name=re.compile(r"^p\b")).click()
        assert page.locator("tbody td:nth-child(5)").first.inner_text() == first
    for word, folder in (("octane", "raw"), ("有机质", "%E5%9C%9F%E5%A3%A4"), ("onerror", "%E5%9C%9F%E5%A3%A4")):
        page.locator("input[name=query]").fill("")
        page.locator("input[name=query]").press_sequentially(word)
        page.keyboard.press("End")
        page.locator(f".md-search-result__link[href*='{folder}/']:has(mark:text('{word[:2]}'))").first.wait_for(
            state="attached", timeout=10_000
        )
    assert page.evaluate("window.hacked") is None
    assert not errors and all(url.startswith((address, "data:", "blob:", "about:")) for url in requested)
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(f"{address}/raw/index.html")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_building_again_keeps_what_is_the_user_s_and_withdraws_the_data(bundles, tmp_path, monkeypatch):
    monkeypatch.setattr(analysis_pages, "DPI", 50)
    out = tmp_path / "out"
    plsreport.build_site([bundles[0], shutil.copytree(bundles[0], tmp_path / "raw")], out, with_data=True)
    assert "They used the same folds" in (out / "site/comparisons.html").read_text(encoding="utf-8")
    assert plsreport.verify(out / "site/raw-2/bundle.zip") and (out / "site/raw/13_spectra.png").exists()
    (out / "docs/about.md").write_text("# Mine")
    (out / "docs/formulas.md").write_text("# Edited")
    (out / "mkdocs.yml").write_text((out / "mkdocs.yml").read_text("utf-8").replace("PLS analyses", "My lab"), "utf-8")
    (out / "docs/raw/sheets.md").write_text("patient-1")
    with pytest.raises(plsreport.InputError, match="may name samples: docs/raw/sheets"):
        plsreport.build_site(bundles[0], out)
    (out / "docs/raw/sheets.md").unlink()
    (out / "site/.git").mkdir()
    home = plsreport.build_site(bundles[0], out)
    assert (out / "site/.git").is_dir()
    assert "My lab" in home.read_text(encoding="utf-8") and (out / "site/about.html").exists()
    assert (out / "docs/formulas.md").read_text() == "# Edited"
    assert not [path for path in out.rglob("*") if path.is_file() and b"patient-" in path.read_bytes()]
    assert not [*out.rglob("*.zip"), *out.rglob("raw-2"), *out.rglob("comparisons.*")]


def test_a_bundle_that_fails_verification_stops_the_build(bundles, tmp_path):
    edited = shutil.copytree(bundles[0], tmp_path / "edited")
    (edited / "report.md").write_text("Better results")
    result = cli("site", edited, "--out", tmp_path / "out")
    assert (result.returncode, "report.md" in result.stderr, (tmp_path / "out").exists()) == (1, True, False)
    with pytest.raises(plsreport.InputError, match="not a site that plsreport made"):
        plsreport.build_site(bundles, edited)
