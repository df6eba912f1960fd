"""Time the whole `plsreport run` beside the scikit-learn script that a user writes instead.

python benchmarks/whole_run.py [nir spectra tall] [--baseline SCRIPT] [--runs N]
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from timing import PLSREPORT, SHAPES, SHARED, make_frame, median_of, run_process, write_csv

GOALS = {"nir": 2, "spectra": 5, "tall": 30}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(GOALS))
    parser.add_argument("--baseline", type=Path, default=SHARED / "bench" / "baseline.py")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    print("| shape | baseline, s | plsreport, s | ratio | goal | every default on | peak MB |")
    print("|---|" + "--:|" * 6)
    for shape in arguments.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            n, p, q, _ = SHAPES[shape]
            data, y = SHARED / "reference" / "data" / "gasoline.csv", "octane"
            if shape != "nir":
                data, y = (
                    write_csv(make_frame(n, p, q), Path(scratch, "t.csv")),
                    ",".join(f"y{k + 1}" for k in range(q)),
                )
            ours = [*PLSREPORT, "run", data, "--y", y, "--out", Path(scratch, "ours")]
            theirs = [sys.executable, arguments.baseline, data, y, Path(scratch, "theirs")]
            commands = [theirs, [*ours, "--cv", "kfold", "--permutations", "0"], ours]
            runs = [[], [], []]
            for turn in range(arguments.runs):  # in turn, so that a slow minute of the machine slows all three
                for command, timed in zip(commands, runs, strict=True):
                    shutil.rmtree(Path(scratch, "ours"), ignore_errors=True)
                    if not (turn and command is theirs and shape == "tall"):  # that one takes minutes
                        timed.append(run_process(command))
            (baseline, _), (seconds, _), (default, megabytes) = map(median_of, runs)
        ratios = f"{baseline / seconds:.1f}× | {GOALS.get(shape, '–')}× | {default / seconds:.2f}"
        print(f"| {shape} | {baseline:.2f} | {seconds:.2f} | {ratios} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
