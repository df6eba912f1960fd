"""The layer that is run only on request, because it runs the bundle's own code: the repro script."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from plsreport.bundle.interpreter import PYTHON, child_environment
from plsreport.bundle.verify.files import own_files
from plsreport.bundle.verify.outcome import Layer
from plsreport.bundle.verify.saved_bundle import SavedBundle


def check_script(saved: SavedBundle, layer: Layer) -> None:
    """It runs on a copy, so that it leaves nothing in the bundle."""
    archive, script = saved.archive, saved.archive.manifest.files.script
    with tempfile.TemporaryDirectory(prefix="plsreport-") as scratch:
        for name in own_files(archive):
            with archive.open(name) as source:
                copy = Path(scratch, name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                with copy.open("wb") as file:
                    shutil.copyfileobj(source, file)
        command = [*PYTHON, str(Path(scratch, script))]
        result = subprocess.run(
            command,
            cwd=scratch,
            env=child_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    layer.checked = 1
    if result.returncode:
        output = (result.stdout + result.stderr).replace(scratch, ".").splitlines()
        lines = [" ".join(line.split()) for line in output if "DIFFERS" in line] or output[-1:]
        layer.findings.append(saved.finding(script, "script_failed", code=result.returncode, lines=lines))
