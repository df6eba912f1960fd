"""Output appears whole or not at all, and nothing that was there is lost."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Barrier

import pytest
from support import make_table, only, python, rehash

import plsreport
from plsreport import InputError
from plsreport.bundle import write
from plsreport.bundle.files.checksums import files_under, sha256_of
from plsreport.bundle.files.destination import check_folder, new_file, publish, publish_under_free_name, staging

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and links")

# Overwrites argv[1] with a copy of argv[2], and sends itself signal argv[3] before its argv[4]th change to the disk.
STOPPED_RUN = """
import os, shutil, signal, sys
from pathlib import Path
from plsreport.bundle.files.destination import publish, staging
signal.signal(signal.SIGINT, signal.default_int_handler)
out, left = Path(sys.argv[1]), int(sys.argv[4])
def stop(event, _):
    global left
    if event == "os.rename" and (left := left - 1) == -1:
        os.kill(os.getpid(), int(sys.argv[3]))
with staging(out) as folder:
    shutil.copytree(sys.argv[2], folder, dirs_exist_ok=True)
    sys.addaudithook(stop)
    publish(folder, out, True)
"""

# The command line, with no room for the files that match argv[1].
RUN_ON_A_FULL_DISK = """
import builtins, io, sys, plsreport.cli
from pathlib import Path
def opener(file, mode="r", *arguments, pattern=sys.argv.pop(1), real=open, **options):
    full = "w" in mode and not isinstance(file, int) and Path(file).match(pattern)
    return real("/dev/full" if full else file, mode, *arguments, **options)
io.open = builtins.open = opener
if "*.png" in opener.__kwdefaults__.values():  # another process draws those
    import plsreport.bundle.write as write
    def drawing(order, progress, real=write.drawing):
        (order.folder / "03_biplot.png").symlink_to("/dev/full")
        return real(order, progress)
    write.drawing = drawing
plsreport.cli.main()
"""


def fill(folder, text):
    """The least that passes for a bundle."""
    (folder / text).mkdir(parents=True)
    for name in ("report.md", f"{text}/data.csv"):
        (folder / name).write_text(text)
    contents = {name: sha256_of(folder / name) for name in files_under(folder)}
    (folder / "manifest.json").write_text(json.dumps({"format_version": 1, "data_sha256": text, "contents": contents}))
    rehash(folder)
    return folder


def save(out, text, overwrite=True):
    with staging(out) as folder:
        publish(fill(folder, text), out, overwrite)


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refusal(action, *arguments, **options):
    with pytest.raises(InputError) as caught:
        action(*arguments, **options)
    return caught.value


@pytest.fixture
def out(tmp_path):
    return fill(tmp_path / "home" / "out", "old")


@pytest.fixture
def new(tmp_path):
    return fill(tmp_path / "source", "new")


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGTERM", "SIGINT"])
@pytest.mark.parametrize("place", ["alone", "with_notes", "working_folder"])
def test_a_stop_before_any_move_of_an_overwrite_keeps_the_earlier_bundle(out, new, stop, place):
    if place == "with_notes":
        (out / "notes.txt").write_text("mine")
    before, whole = tree(out.parent), tree(out)
    cwd = out if place == "working_folder" else None
    for step in count(0, 1 if stop == "SIGKILL" or place == "alone" else 4):
        result = python("-c", STOPPED_RUN, out, new, int(getattr(signal, stop)), step, cwd=cwd)
        if result.returncode == 0:
            break
        assert result.returncode in (-signal.SIGKILL, -signal.SIGINT, 128 + signal.SIGTERM), result.stderr
        if stop == "SIGKILL":
            assert not (out / "SHA256SUMS").exists() or whole.items() <= tree(out).items()
            check_folder(out, overwrite=True)
        assert tree(out.parent) == before
    assert step >= 4
    assert tree(out) == tree(new) | ({"notes.txt": b"mine"} if place == "with_notes" else {})
    assert list(out.parent.iterdir()) == [out]


@posix
def test_recovery_keeps_what_the_user_did_after_the_kill(out, new):
    earlier = tree(out)
    python("-c", STOPPED_RUN, out, new, int(signal.SIGKILL), 3)
    out.mkdir()
    (out / "report.md").write_text("mine")
    save(out.with_name("other"), "new")
    assert tree(out) == {"report.md": b"mine"}
    assert tree(out.with_name("out_earlier")) == earlier


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_real_run_stopped_while_it_writes(bundle, tmp_path, stop):
    out = shutil.copytree(bundle, tmp_path / "home" / "out")
    before = tree(out.parent)
    make_table().to_csv(tmp_path / "data.csv", index=False)
    code = "import signal, sys, plsreport.cli, plsreport.report.writing as report\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += "report.write_reports = lambda *_: (print('writing', flush=True), sys.stdin.read())\nplsreport.cli.main()"
    command = [sys.executable, "-c", code, "run", tmp_path / "data.csv", "--y", "y1", "--out", out, "--overwrite"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes) as run:
        assert run.stdout.readline() == b"writing\n"
        check_folder(out, overwrite=True)
        assert only(out.parent, ".plsreport-*/new/*.xlsx"), "a live run's files are left alone"
        run.send_signal(getattr(signal, stop))
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode != 0
    if stop == "SIGKILL":
        check_folder(out, overwrite=True)
    assert tree(out.parent) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs the device that is always full")
@pytest.mark.parametrize("pattern", ["*.xlsx", "*.png", "repro_inputs/*.csv", "report.html", "manifest.json"])
def test_a_full_disk(bundle, tmp_path, pattern):
    out = shutil.copytree(bundle, tmp_path / "home" / "out")
    before = tree(out.parent)
    make_table().to_csv(tmp_path / "data.csv", index=False)
    options = ["--y", "y1", "--dpi", 50, "--out", out, "--overwrite"]
    result = python("-c", RUN_ON_A_FULL_DISK, pattern, "run", tmp_path / "data.csv", *options)
    assert result.returncode == 2, result.stderr
    assert f"could not be written: {os.strerror(errno.ENOSPC)}" in result.stderr
    assert tree(out.parent) == before


def test_a_move_that_fails_is_undone(out, monkeypatch):
    (out / "notes.txt").write_text("mine")
    before, rename = tree(out.parent), Path.rename
    for failing in range(8):
        calls = count()

        def full(source, target, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "full")
            return rename(source, target)

        monkeypatch.setattr(Path, "rename", full)
        assert refusal(save, out, "new").key == "unwritable"
        assert tree(out.parent) == before


def test_a_failed_write_leaves_no_new_parent_folders(table, tmp_path, monkeypatch):
    monkeypatch.setattr(write, "write_script", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        plsreport.analyze(table, y="y1").save(tmp_path / "a" / "b" / "out")
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("added", ["empty/", "old/empty/", "notes.txt", "old/notes.txt"])
def test_overwrite_keeps_what_the_user_added(out, new, added):
    (out / added).mkdir() if added.endswith("/") else (out / added).write_text("mine")
    mine = {name: held for name, held in tree(out).items() if Path(added).is_relative_to(name)}
    save(out, "new")
    assert tree(out) == tree(new) | mine


@pytest.mark.parametrize("regenerated", [False, True])
@pytest.mark.parametrize("name", ["report.md", "new"])
def test_overwrite_refuses_to_replace_the_users_work(out, name, regenerated):
    (out / name).write_text("mine")
    if regenerated:
        (out / "SHA256SUMS").unlink()
        rehash(out)
    before = tree(out.parent)
    assert refusal(save, out, "new").key == "edited_files"
    assert tree(out.parent) == before


def test_checksums_alone_do_not_make_a_folder_a_bundle(tmp_path):
    (tmp_path / "thesis.docx").write_text("mine")
    rehash(tmp_path)
    before = tree(tmp_path)
    assert refusal(save, tmp_path, "new").arguments["names"] == ["SHA256SUMS"]
    assert tree(tmp_path) == before


@posix
def test_overwrite_does_not_write_through_a_link(out, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (out / "new").symlink_to(tmp_path / "elsewhere")
    assert refusal(save, out, "new").arguments["names"] == ["new"]


def race(out, finish):
    """Two runs that have both written their files, and finish at once."""
    together = Barrier(2, timeout=60)

    def run(text):
        try:
            with staging(out) as folder:
                fill(folder, text)
                together.wait()
                return finish(folder)
        except InputError as error:
            return error.key

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run, "ab"))


def test_two_runs_in_one_second_take_two_names(tmp_path):
    out = tmp_path / "pls"
    folders = race(out, lambda folder: publish_under_free_name(folder, out))
    assert sorted(folders) == sorted(tmp_path.iterdir()) == [out, tmp_path / "pls_2"]
    assert [(folder / "report.md").read_text() for folder in folders] == ["a", "b"]


@pytest.mark.parametrize("overwrite", [False, True])
def test_two_runs_to_one_folder_give_one_whole_bundle(tmp_path, overwrite):
    whole = [tree(fill(tmp_path / text, text)) | {".DS_Store": b""} for text in "ab"]
    for attempt in range(20):
        out = tmp_path / str(attempt) / "out"
        out.mkdir(parents=True)
        (out / ".DS_Store").touch()
        results = race(out, lambda folder, out=out: publish(folder, out, overwrite))
        assert set(results) <= {None, "out_busy", "out_not_empty"}
        assert results.count(None) in ((1, 2) if overwrite else (1,))
        assert tree(out) in [held for held, error in zip(whole, results, strict=True) if error is None]
        assert list(out.parent.iterdir()) == [out]


def test_a_new_file_arrives_whole_and_replaces_only_when_asked(tmp_path):
    out = tmp_path / "predicted.csv"

    def put(text, overwrite, meanwhile=lambda: None, out=out):
        with new_file(out, overwrite) as path:
            assert path.suffix == ".csv"
            path.write_text(text)
            meanwhile()

    assert refusal(put, "late", False, lambda: put("first", False)).key == "out_exists"
    with pytest.raises(ZeroDivisionError):
        put("half", True, lambda: 1 / 0)
    assert tree(tmp_path) == {out.name: b"first"}
    put("second", True)
    assert tree(tmp_path) == {out.name: b"second"}
    assert refusal(put, "", True, out=tmp_path).key == "out_is_folder"
