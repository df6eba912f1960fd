"""How often each check warns about a sound analysis: independent rows, a linear relation and normal noise."""

from collections import Counter

import numpy as np

import plsreport

SHAPES = ((30, 5, 1), (60, 400, 1), (120, 20, 3), (1000, 30, 1))
DATA_SETS = 400


def warnings_of(n: int, p: int, q: int, seed: int) -> list[str]:
    random = np.random.default_rng([n, p, q, seed])
    factors = random.normal(size=(n, 3))
    x = factors @ random.normal(size=(3, p)) + 0.3 * random.normal(size=(n, p))
    signal = factors @ random.normal(size=(3, q))
    y = signal + 0.3 * signal.std(axis=0) * random.normal(size=(n, q))
    checks = plsreport.analyze(x, y=y, permutations=0, test_size=0.25 if seed % 2 else None)["Checks"]
    return checks["check"][checks["status"] == "warning"].tolist()


print("| n × p × q | any warning | commonest |\n|---|--:|---|")
for shape in SHAPES:
    runs = [warnings_of(*shape, seed) for seed in range(DATA_SETS)]
    common = Counter(check for run in runs for check in run).most_common(3)
    named = ", ".join(f"`{check}` {count / DATA_SETS:.1%}" for check, count in common)
    print(f"| {' × '.join(map(str, shape))} | {np.mean(list(map(bool, runs))):.1%} | {named} |", flush=True)
