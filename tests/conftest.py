import os

# Test problems are small, and the suite runs in several processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from support import FAST, SHARED, lacking, make_table, program

import plsreport


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        lacking("the shared data folder is not beside this checkout")


@pytest.fixture
def table():
    return make_table()


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """A bundle that tests read, and copy before they change it."""
    table = make_table(n=40, q=2)
    table.loc[3, "x2"] = None
    analysis = plsreport.analyze(table, y=["y1", "y2"], missing="mean", test_size=0.25)
    return analysis.save(tmp_path_factory.mktemp("shared") / "bundle", **FAST)
