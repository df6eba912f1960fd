"""The local page, in a browser and from outside."""

import http.client
import io
import os
import re
import shlex
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from support import HOSTILE, cli, gap, make_table, only, program

import plsreport
from plsreport.spec import OPTIONS
from plsreport.web import view
from plsreport.web.choices import FILES, SETTINGS


@contextmanager
def serving(folder):
    (folder / "tmp").mkdir()
    command = [sys.executable, "-m", "plsreport", "serve", "--port", "0", "--no-browser"]
    environment = os.environ | {"TMPDIR": str(folder / "tmp")}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    with serving(folder) as address:
        yield address, folder / "plsreport_runs"


def opened(browser, address, name, content, locale="en-GB"):
    page = browser.new_page(locale=locale)
    page.goto(address)
    with page.expect_navigation():
        page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})
    return page


def fill(page, **settings):
    page.evaluate("document.querySelectorAll('#choices details').forEach(each => each.open = true)")
    for name, value in settings.items():
        page.fill(f"#{name}", str(value))


def run(page, response, **settings):
    page.locator("#y").get_by_label(response, exact=True).check()
    fill(page, **settings)
    page.click("#run")


def fetch(address, method="GET", path="", body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.hostname, parts.port)
    connection.request(method, path if path.startswith("/") else parts.path + path, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode(errors="replace"), response.getheader("Location")
    connection.close()
    return answer


def test_from_a_chinese_workbook_to_word_by_keyboard(server, browser, tmp_path):
    program("pandoc")
    table = make_table(p=4).set_axis(["产量", "温度", "湿度", "光照", "施肥量"], axis=1)
    with pd.ExcelWriter(tmp_path / "田间试验.xlsx") as book:
        table[:12].set_axis(list("abcde"), axis=1).to_excel(book, sheet_name="预试验", index=False)
        table.to_excel(book, sheet_name="正式", index_label="编号")
    page = opened(browser, server[0], "田间试验.xlsx", (tmp_path / "田间试验.xlsx").read_bytes(), "zh-CN")
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.click("#reading summary")
    with page.expect_navigation():
        page.select_option("#sheet", "正式")

    def press_on(selector, key):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return page.keyboard.press(key)
        pytest.fail(f"Tab never reaches {selector}")

    fill(page, dpi=50)
    page.evaluate("document.querySelectorAll('#choices details').forEach(each => each.open = false)")
    press_on("#y label:first-child input", "Space")
    press_on("#run", "Enter")
    page.wait_for_selector("#result")
    assert "具有预测能力" in page.inner_text("#result h2")
    assert "产量" in page.frame_locator("iframe").locator("h1").inner_text()
    for kind in ("word", "workbook", "figures", "bundle"):
        with page.expect_download() as download:
            press_on(f"[href$='/{kind}']", "Enter")
        download.value.save_as(tmp_path / f"{kind}.zip")
    for kind, member in {
        "word": "word/document.xml",
        "workbook": "xl/workbook.xml",
        "figures": "03_biplot.png",
    }.items():
        with zipfile.ZipFile(tmp_path / f"{kind}.zip") as zipped:
            assert member in zipped.namelist()
    assert plsreport.verify(tmp_path / "bundle.zip")
    assert not errors and all(url.startswith((server[0], "data:")) for url in requested)

    command = shlex.split(page.text_content("#command"))
    assert "--x" not in command and cli(*command[1:], "--format", "md", "--dpi", 50, cwd=tmp_path).returncode == 0
    ours, theirs = plsreport.load(tmp_path / "bundle.zip"), plsreport.load(only(tmp_path, "pls_*"))
    assert ours["VIP"]["variable"].tolist() == theirs["VIP"]["variable"].tolist() and len(ours["VIP"]) == 4
    assert gap(ours["Predictions"]["cv_predicted"], theirs["Predictions"]["cv_predicted"]) < 1e-12

    page.locator("#x").get_by_label("湿度").uncheck()
    run(page, "产量", components=1, dpi=50)
    page.wait_for_selector(
        "#python:has-text(\"exclude=['湿度'], id='编号', sheet='正式', components=1\")", state="attached"
    )
    assert page.locator(".runs a").count() == len(list(server[1].iterdir())) >= 2
    checked = opened(browser, server[0], "theirs.zip", (tmp_path / "bundle.zip").read_bytes())
    assert "theirs.zip is verified" in checked.inner_text("main")


def test_an_error_stands_beside_its_field_and_the_choices_are_kept(server, browser):
    table = make_table().astype(object)
    table.loc[4, "x2"] = "1.2.3"
    page = opened(browser, server[0], "typo.csv", table.to_csv(index=False).encode())
    assert "1.2.3" in page.inner_text(".notice")
    run(page, "y1", seed=7)
    assert "1.2.3" in page.inner_text("#x .error") and "plsreport-" not in page.inner_text("#x .error")
    page.locator("#x").get_by_label("x2").uncheck()
    run(page, "y1", components=99)
    assert "99" in page.inner_text(".setting:has(#components) .error")
    assert page.input_value("#seed") == "7" and not page.locator("#x").get_by_label("x2").is_checked()


def test_two_runs_at_once_and_cancelling_one(server, browser):
    before, table = set(server[1].glob("*")), make_table(n=300, p=40)
    table.loc[0, "x1"] = None  # so that every resample is fitted singly
    slow, quick = (opened(browser, server[0], "a.csv", table[:n].to_csv(index=False).encode()) for n in (300, 20))
    slow.evaluate("document.getElementById('missing').value = 'mean'")
    run(slow, "y1", bootstrap=100_000, permutations=0)
    slow.wait_for_selector("#stage:text('Bootstrap') + progress[value]")
    quick.fill("#x [type=search]", "11:40")
    quick.click("#x button[value=none]")
    run(quick, "y1", dpi=50)
    assert "--exclude x11:x40" in quick.text_content("#command")
    slow.click("#progress button")
    slow.wait_for_selector("text=The run was cancelled")
    assert slow.input_value("#bootstrap") == "100000" and len(set(server[1].glob("*")) - before) == 1


def test_hostile_names_stay_text(server, browser):
    table = make_table(p=len(HOSTILE) - 1).set_axis(HOSTILE, axis=1)
    page = opened(browser, server[0], "../../<img src=x onerror=alert(1)>.csv", table.to_csv(index=False).encode())
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    run(page, HOSTILE[1], dpi=50)
    page.wait_for_selector("#result")
    assert HOSTILE[1] in page.inner_text("#result dl") and not page.locator("main img, main script").count()
    latest = max(server[1].iterdir())
    assert set(plsreport.load(latest)["VIP"]["variable"]) == set(HOSTILE) - {HOSTILE[1]}
    page.locator(".runs a").first.click()
    page.get_by_role("button", name="Change a setting").click()
    assert page.locator("#x input:checked").count() == len(HOSTILE) - 1


def test_refusals(server):
    address, port = server[0], urlsplit(server[0]).port
    assert fetch(address)[0] == 200
    for path in ("/", "/wrong/", "/assets/page.js", urlsplit(address).path[:-2] + "/", "/%E4%B8%AD/"):
        assert fetch(address, path=path)[0] == 403
    assert fetch(address, Host=f"example.com:{port}")[0] == 403
    for origin in ("http://example.com", "null", f"http://127.0.0.1:{port + 1}"):
        assert fetch(address, "POST", "demo", Origin=origin)[0] == 403
    for path in ("run/..", "run/..%2F..%2Fetc/workbook", "assets/..%2Fen%2Fwords.toml", "data/x", "job/x"):
        assert fetch(address, path=path)[0] == 404


def test_a_form_cannot_name_a_path(server, tmp_path):
    where = fetch(server[0], "POST", "demo")[2]
    form = f"y=fat&x=x_001&x=x_050&cv=none&components=1&dpi=50&out={tmp_path}/out&templates=/x&test_file=/x&y_file=/x"
    job = fetch(server[0], "POST", where, form, **{"Content-Type": "application/x-www-form-urlencoded"})[2]
    while '"running":true' in fetch(server[0], path=job + "/progress")[1]:
        pass
    page = fetch(server[0], path=job)[1]
    assert 'id="result"' in page and not (tmp_path / "out").exists()
    assert "--exclude sample" in page, "with no id chosen, none is guessed"


def test_an_upload_past_the_limit_is_refused(tmp_path):
    from plsreport import web

    app = web.create_app(web.Uploads(tmp_path), web.Jobs(), web.Runs(tmp_path, tmp_path))
    app.config["MAX_CONTENT_LENGTH"] = 100
    response = app.test_client().post("/upload", data={"file": (io.BytesIO(bytes(200)), "big.csv")})
    assert (response.status_code, "1000 MB" in response.text, list(tmp_path.iterdir())) == (413, True, [])


def test_it_listens_on_this_computer_only_and_deletes_the_uploads(tmp_path):
    with serving(tmp_path) as address:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{30,}/", address)
        fetch(address, "POST", "demo")
        assert list(Path(tmp_path, "tmp").rglob("tecator.csv"))
    assert not list(Path(tmp_path, "tmp").iterdir())


def test_every_setting_has_a_name_and_chinese_help():
    offered = {*SETTINGS, *FILES}
    assert (
        set(view.words_in("en").section("name")) == set(view.words_in("zh").section("help")) == offered < set(OPTIONS)
    )
