"""What several test files need: made-up tables, the shared data, outside programs and the command line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from plsreport.bundle.files.checksums import hashes_under, write_checksums

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
FAST = {"dpi": 50}
HOSTILE = [
    "=1+1",
    "<script>alert(1)</script>",
    "a|b",
    "$x$",
    "{{x}}",
    'say "hi" it\'s',
    "back\\slash",
    "two\nlines",
    "w" * 300,
]

needs_shared = pytest.mark.usefixtures("shared")


def make_table(n=30, p=6, q=1, seed=0, noise=0.3):
    """Responses y1, y2, ... and correlated predictors x1, x2, ..., from three latent factors."""
    random = np.random.default_rng(seed)
    factors = random.normal(size=(n, 3)) * [3, 2, 1]
    x = (factors @ random.normal(size=(3, p)) + 0.3 * random.normal(size=(n, p))) * random.uniform(0.5, 5, p) + 10
    y = factors @ random.normal(size=(3, q)) + noise * random.normal(size=(n, q)) + 50
    return pd.DataFrame(np.hstack([y, x]), columns=[*(f"y{k + 1}" for k in range(q)), *(f"x{j + 1}" for j in range(p))])


def make_spectra(n=40, seed=0):
    """`octane`, and spectra from 900 to 1700 nm: three overlapping peaks, with scatter and noise."""
    random, axis = np.random.default_rng(seed), np.arange(900, 1701, 10)
    amounts = random.uniform(0.5, 1.5, (n, 3))
    x = amounts @ np.exp(-(((axis - np.array([[1150], [1250], [1550]])) / 70) ** 2))
    x = x * random.normal(1, 0.05, (n, 1)) + random.normal(0, 0.05, (n, 1)) + random.normal(0, 0.002, x.shape)
    return pd.DataFrame({"octane": 85 + 4 * amounts[:, 0]} | {f"{nm} nm": x[:, j] for j, nm in enumerate(axis)})


def noise_table(n=30, p=50, seed=0):
    values = np.random.default_rng(seed).normal(size=(n, p + 1))
    return pd.DataFrame(values, columns=["y1", *(f"x{j + 1}" for j in range(p))])


def gap(actual, expected):
    """The largest difference, as a share of the largest expected value."""
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    assert actual.shape == expected.shape
    return np.abs(actual - expected).max() / np.abs(expected).max()


def by_response(sheet, column):
    """One column of a long sheet as a matrix, with a column for each response."""
    return np.column_stack([part[column] for _, part in sheet.groupby("response", sort=False)])


def parameters(analysis):
    return analysis.sheets.parameters


def lacking(reason):
    """Skip the test, except in CI, where it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    """An outside program's path."""
    return shutil.which(name) or lacking(f"{name} is not installed")


def python(*arguments, cwd=None, env=None):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, encoding="utf-8")


def cli(*arguments, **options):
    return python("-m", "plsreport", *arguments, **options)


def only(folder, pattern):
    (path,) = Path(folder).glob(pattern)
    return path


def rehash(folder):
    """Make SHA256SUMS again, as someone who has changed a bundle might."""
    (folder / "SHA256SUMS").unlink(missing_ok=True)
    write_checksums(folder, hashes_under(folder))


def run_script(folder, *arguments, cwd):
    """Run the repro script with `import plsreport` made to fail."""
    launcher = "import runpy, sys; sys.modules['plsreport'] = None; del sys.argv[0]\n"
    launcher += "runpy.run_path(sys.argv[0], run_name='__main__')"
    return python("-c", launcher, only(folder, "repro_pls_*.py"), *arguments, cwd=cwd)
