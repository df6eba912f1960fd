"""With every default on: the permutation test's false alarms, and the coverage of prediction intervals."""

import numpy as np
from timing import make_frame

import plsreport

SHAPES = ((20, 5, 1), (30, 200, 1), (30, 8, 2), (150, 40, 1))
DATA_SETS, NEW_ROWS = 250, 100


def false_alarms(n: int, p: int, q: int) -> float:
    random = np.random.default_rng([n, p, q])
    runs = (plsreport.analyze(random.normal(size=(n, p)), y=random.normal(size=(n, q))) for _ in range(DATA_SETS))
    return np.mean([a["Permutation_Test"]["p_value"].item() < 0.05 for a in runs])


def coverage(n: int, p: int, q: int) -> float:
    population, covered = make_frame(DATA_SETS * (n + NEW_ROWS), p, q), []
    for start in range(0, len(population), n + NEW_ROWS):
        known, new = (population[start + a : start + b].reset_index(drop=True) for a, b in ((0, n), (n, n + NEW_ROWS)))
        result = plsreport.analyze(known, y="y*", x="x*", permutations=0).predict(new)
        observed = new.iloc[:, :q].to_numpy().T.ravel()
        covered.append(np.mean((result["lower"] < observed) & (observed < result["upper"])))
    return np.mean(covered)


print("| n × p × q | p < 0.05 on noise | covered by 95% intervals |\n|---|--:|--:|")
for shape in SHAPES:
    print(f"| {' × '.join(map(str, shape))} | {false_alarms(*shape):.1%} | {coverage(*shape):.1%} |", flush=True)
