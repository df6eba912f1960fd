"""Loading a clean CSV file as a matrix, beside `pandas.read_csv`. Neither loses a digit."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from timing import SHAPES, make_frame, write_csv

from plsreport.intake import read_dataset
from plsreport.spec import Spec


def seconds(load, path: Path) -> float:
    started = time.perf_counter()
    load(path)
    return time.perf_counter() - started


def ours(path: Path) -> None:
    read_dataset(path, Spec(y=("y*",)))


def theirs(path: Path) -> None:
    pd.read_csv(path).to_numpy()


print("| shape | our time ÷ pandas's, goal 1.3 at most |\n|---|--:|")
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or SHAPES:
        path = write_csv(make_frame(*SHAPES[name][:3]), Path(folder, "data.csv"))
        runs = [(seconds(ours, path), seconds(theirs, path)) for _ in range(5)]
        mine, peer = map(statistics.median, zip(*runs, strict=True))
        print(f"| {name} | {mine / peer:.2f} ({mine * 1000:,.0f} ms) |", flush=True)
