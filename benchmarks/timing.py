"""What the benchmarks share: the shapes, made-up data, and timing a process."""

import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Rows, predictors, responses, components.
SHAPES = {
    "nir": (60, 401, 1, 10),
    "thesis": (300, 20, 3, 10),
    "spectra": (1000, 1000, 1, 20),
    "omics": (100, 20_000, 1, 10),
    "tall": (100_000, 200, 3, 20),
}
PLSREPORT = [sys.executable, "-m", "plsreport"]


def make_arrays(n: int, p: int, q: int) -> tuple[np.ndarray, np.ndarray]:
    """Collinear data: 30 latent factors of falling strength, noise, and columns of unequal mean and scale."""
    random = np.random.default_rng(0)
    factors = random.normal(size=(n, 30)) * 0.8 ** np.arange(30)
    x = factors @ random.normal(size=(30, p))
    x += random.normal(scale=0.05, size=(n, p))
    x *= random.uniform(0.5, 5, p)
    x += random.uniform(-20, 20, p)
    return x, factors @ random.normal(size=(30, q)) + random.normal(10, 0.2, size=(n, q))


def make_frame(n: int, p: int, q: int) -> pd.DataFrame:
    x, y = make_arrays(n, p, q)
    return pd.DataFrame(np.hstack([y, x]), columns=[*(f"y{k + 1}" for k in range(q)), *(f"x{j + 1}" for j in range(p))])


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    np.savetxt(path, frame, fmt="%.7g", delimiter=",", header=",".join(frame), comments="")
    return path


# A child's peak memory starts at its parent's size, so a small process stands between this one and the command.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run_process(command: list[object]) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the largest process."""
    result = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stderr}")
    seconds, megabytes = map(float, result.stdout.split())
    return seconds, megabytes


def median_of(runs: list[tuple[float, float]]) -> tuple[float, float]:
    return statistics.median(seconds for seconds, _ in runs), max(megabytes for _, megabytes in runs)
