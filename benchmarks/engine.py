"""Time the engine beside the best NumPy variant of ikpls, with the same threads for both.

python benchmarks/engine.py [nir thesis ... or 500x80x2x12] [--tasks fit 10-fold ...] [--threads N]
"""

import argparse
import contextlib
import io
import statistics
import time
import warnings

import numpy as np
from ikpls.fast_cross_validation.numpy import PLS as FastCV
from ikpls.numpy import PLS
from threadpoolctl import threadpool_limits
from timing import SHAPES, make_arrays

from plsreport import calc

GOALS = {"fit": 2, "10-fold": 4, "loo": 10, "permutations": 25, "bootstrap": 8}
PERMUTATIONS, RESAMPLES = 999, 1000


def seconds(work, budget=1.0):
    """The median of as many runs as fit in the budget: at least three, unless one alone takes several seconds."""
    times = []
    while not times or (sum(times) < budget and len(times) < 200) or (len(times) < 3 and sum(times) < 4 * budget):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


class Peer:
    """ikpls. Where a task repeats one job many times, a few are timed and scaled up."""

    def __init__(self, x, y, count):
        self.x, self.y, self.count = x, y, count
        self.algorithms = (1, 2) if x.shape[1] <= 5000 else (1,)  # the second forms a p × p matrix

    def fit(self, weights=None):
        def one(algorithm):
            return PLS(algorithm, ddof=1).fit(self.x, self.y, self.count, weights)

        return min(seconds(lambda algorithm=algorithm: one(algorithm), 0.5) for algorithm in self.algorithms)

    def cross_validate(self, labels):
        def one(kind, algorithm, labels):
            with contextlib.redirect_stdout(io.StringIO()):
                kind(algorithm, ddof=1).cross_validate(self.x, self.y, self.count, labels, held, n_jobs=1, verbose=0)

        def held(_, predicted):
            return predicted

        def timed(kind, algorithm):
            folds = labels.max() + 1
            if folds * self.x.size <= 3e7 or folds <= 10:
                return seconds(lambda: one(kind, algorithm, labels), 0.5)
            # Time single-row folds as they finish, which leaves out the set-up.
            finished = []

            def clock(*_):
                finished.append(time.perf_counter())
                if len(finished) > 3 and finished[-1] - finished[0] > 1:
                    raise TimeoutError

            with contextlib.suppress(TimeoutError), contextlib.redirect_stdout(io.StringIO()):
                some = np.minimum(labels, 2000)
                kind(algorithm, ddof=1).cross_validate(self.x, self.y, self.count, some, clock, n_jobs=1, verbose=0)
            return np.median(np.diff(finished)) * folds

        return min(timed(kind, algorithm) for kind in (PLS, FastCV) for algorithm in self.algorithms)

    def bootstrap(self):
        rows = np.random.default_rng(0).integers(len(self.x), size=len(self.x))

        def one(algorithm):
            return PLS(algorithm, ddof=1, copy=False).fit(self.x[rows], self.y[rows], self.count)

        by_rows = min(seconds(lambda algorithm=algorithm: one(algorithm), 0.5) for algorithm in self.algorithms)
        return RESAMPLES * min(by_rows, self.fit(np.bincount(rows, minlength=len(rows)).astype(float)))


def compare(n, p, q, count, tasks):
    x, y = make_arrays(n, p, q)
    peer, labels = Peer(x, y, count), np.random.default_rng(0).permutation(n) % 10
    folds, singles = [np.flatnonzero(labels == k) for k in range(10)], list(np.arange(n)[:, None])
    pairs = {
        "fit": (peer.fit, lambda: calc.fit(x, y, count)),
        "10-fold": (lambda: peer.cross_validate(labels), lambda: calc.cross_validate(x, y, count, folds)),
        "loo": (lambda: peer.cross_validate(np.arange(n)), lambda: calc.cross_validate(x, y, count, singles)),
        "permutations": (
            lambda: (PERMUTATIONS + 1) * peer.cross_validate(labels),
            lambda: calc.permutation_test(x, y, count, folds, PERMUTATIONS),
        ),
        "bootstrap": (peer.bootstrap, lambda: calc.bootstrap(x, y, count, RESAMPLES)),
    }
    for task in tasks:
        theirs, ours = pairs[task][0](), seconds(pairs[task][1])
        yield f"{theirs / ours:.1f}× ({ours * 1000:,.{1 if ours < 0.1 else 0}f} ms)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--tasks", nargs="+", choices=GOALS, default=list(GOALS))
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| shape |", " | ".join(f"{task}, goal {GOALS[task]}×" for task in arguments.tasks), "|")
    print("|---|" + "--:|" * len(arguments.tasks))
    with threadpool_limits(arguments.threads):
        for shape in arguments.shapes:
            sizes = SHAPES.get(shape) or map(int, shape.split("x"))
            print(f"| {shape} |", " | ".join(compare(*sizes, arguments.tasks)), "|", flush=True)


if __name__ == "__main__":
    main()
