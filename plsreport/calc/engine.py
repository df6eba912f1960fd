"""Fitting and resampling of one data set."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.draws import Units, draw_permutations, draw_resamples
from plsreport.calc.model import Model, Recipe, refit
from plsreport.calc.results import Bootstrap, Nested, PermutationTest, Progress, Rule, silent
from plsreport.calc.validation import CrossValidation, ErrorCurve, gather, refit_each_fold

__all__ = ["Bootstrap", "Engine", "Nested", "PermutationTest", "Progress", "Rule"]


class Engine:
    def __init__(self, x: Array, y: Array, recipe: Recipe) -> None:
        self.x, self.y, self.recipe = x, y, recipe

    def fit(self, count: int, algorithm: str = "kernel") -> Model:
        return refit(self.x, self.y, self.recipe, count)

    def cross_validate(self, folds: Sequence[Rows], count: int, progress: Progress = silent) -> CrossValidation:
        progress(0.0)
        return gather(self.y, folds, refit_each_fold(self.x, self.y, self.recipe, folds, count), count)

    def jackknife(self, folds: Sequence[Rows], count: int) -> Array:
        repeats = sum(map(len, folds)) // len(self.y)
        coefs = np.array([self._without(fold, count).coef for fold in folds])
        return np.sqrt(np.mean([(len(b) - 1) * b.var(axis=0) for b in np.split(coefs, repeats)], axis=0))

    def nested(self, outer: Sequence[Rows], count: int, rule: Rule, progress: Progress = silent) -> Nested:
        errors = np.zeros((len(outer), count + 1, *self.y.shape))
        for i, j in combinations(range(len(outer)), 2):
            progress(i / len(outer))
            model = self._without(np.concatenate([outer[i], outer[j]]), count)
            for own, other in ((i, outer[j]), (j, outer[i])):
                errors[own][:, other] = self.y[other] - model.predict_each_count(self.x[other], count)
        predicted, counts = np.empty_like(self.y), np.empty(len(outer), dtype=np.intp)
        for k, fold in enumerate(outer):
            x, y, inner = np.delete(self.x, fold, 0), np.delete(self.y, fold, 0), np.delete(errors[k], fold, 1)
            curve = ErrorCurve((inner**2).mean(axis=1), inner.mean(axis=1), y.var(axis=0, ddof=1), len(y))
            counts[k] = np.clip(curve.choose(rule) if isinstance(rule, str) else rule(x, y[None])[0], 1, count)
            predicted[fold] = self._without(fold, counts[k]).predict(self.x[fold])
        return Nested(predicted, counts)

    def permutation_test(
        self,
        folds: Sequence[Rows],
        count: int,
        rule: Rule | None,
        permutations: int,
        seed: int,
        groups: Rows | None = None,
        progress: Progress = silent,
    ) -> PermutationTest:
        rows = np.arange(len(self.y))
        drawn = draw_permutations(Units.of(len(rows), groups), permutations, seed, 1)
        q2, counts = np.empty(permutations + 1), np.full(permutations + 1, count)
        for b in range(permutations + 1):
            progress(b / permutations)
            y = self.y[next(drawn).sources(rows)[:, 0]] if b else self.y
            curve = Engine(self.x, y, self.recipe).cross_validate(folds, count).curve
            if rule is not None:
                counts[b] = np.clip(curve.choose(rule) if isinstance(rule, str) else rule(self.x, y[None])[0], 1, count)
            q2[b] = curve.q2[counts[b]].mean()
        return PermutationTest(float(q2[0]), q2[1:], counts[1:])

    def bootstrap(
        self, count: int, resamples: int, seed: int, groups: Rows | None = None, progress: Progress = silent
    ) -> Bootstrap:
        coef, vip = [], []
        for times in draw_resamples(Units.of(len(self.y), groups), resamples, seed, 1):
            rows = np.repeat(np.arange(len(self.y)), times[0].astype(int))
            model = refit(self.x[rows], self.y[rows], self.recipe, count)
            coef.append(model.coef)
            vip.append(model.vip)
            progress(len(coef) / resamples)
        return Bootstrap(np.array(coef), np.array(vip))

    def _without(self, fold: Rows, count: int) -> Model:
        return refit(np.delete(self.x, fold, axis=0), np.delete(self.y, fold, axis=0), self.recipe, count)
