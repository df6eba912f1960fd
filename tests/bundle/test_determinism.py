"""With SOURCE_DATE_EPOCH set, a bundle's bytes depend on the input, the options and the versions alone."""

import os
import stat
import zipfile
from datetime import datetime

import pytest
from support import make_table, only, python

from plsreport.bundle.files.checksums import files_under, sha256_of
from plsreport.report.formats.zips import SteadyZip

LAUNCH = "import os, sys, plsreport.cli; os.umask(int(sys.argv.pop(1), 8)); plsreport.cli.main()"
PLAIN = {"PYTHONHASHSEED": "1", "TZ": "UTC", "LC_ALL": "C.UTF-8"}
OTHER = {"PYTHONHASHSEED": "2", "TZ": "CST-8", "LC_ALL": "C", "PYTHONUTF8": "0", "COLUMNS": "40"}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_same_bytes_in_other_surroundings(tmp_path, lang):
    table = make_table(n=40, q=2).rename(columns={"x1": "温度" if lang == "zh" else "µ"})
    table.loc[3, "x2"] = None
    options = ["--y", "y1", "--y", "y2", "--missing", "mean", "--test-size", 0.25, "--keep-original", "--dpi", 50]
    here, there = tmp_path / "here", tmp_path / "far away" / "there"
    hashes = []
    for cwd, data, umask, env in [(here, "data.csv", "022", PLAIN), (there, tmp_path / "data.csv", "077", OTHER)]:
        cwd.mkdir(parents=True)
        table.to_csv(cwd / data, index=False)
        env = env | {"SOURCE_DATE_EPOCH": "1700000000"}
        out = ["--out", "named"] if cwd == there else []
        if lang == "zh":  # an ASCII file system cannot name the Chinese workbook
            env |= {"PYTHONUTF8": "1"}
        result = python("-c", LAUNCH, umask, "run", data, *options, *out, "--lang", lang, cwd=cwd, env=env)
        assert result.returncode == 0, result.stderr
        folder = only(cwd, "*/manifest.json").parent
        hashes.append({name: sha256_of(folder / name) for name in files_under(folder)})
    assert {"report.html", "original/data.csv", "repro_pls_20231114_221320.py"} < set(hashes[0])
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize(("year", "stored"), [(1970, 1980), (2024, 2024), (2200, 2107)])
def test_a_zip_ignores_its_files_times_and_permissions(tmp_path, year, stored):
    file = tmp_path / "a.txt"
    file.write_text("text")
    for name, mode, time in [("1.zip", 0o600, 0), ("2.zip", 0o755, 10**9)]:
        file.chmod(mode)
        os.utime(file, (time, time))
        with SteadyZip(tmp_path / name, datetime(year, 6, 1), level=3) as archive:
            archive.write(file, file.name)
            archive.writestr("b.txt", "more")
    assert sha256_of(tmp_path / "1.zip") == sha256_of(tmp_path / "2.zip")
    with zipfile.ZipFile(tmp_path / "1.zip") as archive:
        entries = {(entry.date_time[0], stat.S_IMODE(entry.external_attr >> 16)) for entry in archive.infolist()}
    assert entries == {(stored, 0o644)}
