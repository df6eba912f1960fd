"""Build the manual in site/, with its gallery of example reports in site/gallery/."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import plsreport
from plsreport.analysis.demo import DEMO_DATA, DEMO_OPTIONS

ROOT = Path(__file__).parent.parent
TREATED = {"preprocess": "snv,savgol:11:2:2", "scale": "center"}
EXAMPLES = {
    "fat-raw": DEMO_OPTIONS | {"title": "Fat in meat, from raw spectra"},
    "fat-pretreated": DEMO_OPTIONS | TREATED | {"title": "Fat in meat, after SNV and a second derivative"},
    "three-responses-zh": {"y": "water,fat,protein", "x": "x_0?0", "select": "q2", "lang": "zh"},
}

if __name__ == "__main__":
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        bundles = [
            plsreport.analyze(DEMO_DATA, **options).save(Path(scratch, name)) for name, options in EXAMPLES.items()
        ]
        home = plsreport.build_site(bundles, Path(scratch, "gallery"), with_data=True, title="plsreport gallery")
        shutil.copytree(home.parent, ROOT / "site" / "gallery")
    print(ROOT / "site" / "index.html")
