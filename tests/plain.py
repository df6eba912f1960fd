"""Every resampling method as a loop of plain NIPALS refits: the truth that the engine is held to."""

import numpy as np

from plsreport.calc.learning.draws import Units, draw_permutations, draw_resamples
from plsreport.calc.learning.model import refit
from plsreport.calc.learning.validation import gather, refit_each_fold


def without(x, y, recipe, fold, count):
    return refit(np.delete(x, fold, axis=0), np.delete(y, fold, axis=0), recipe, count)


def cross_validate(x, y, recipe, folds, count):
    return gather(y, folds, refit_each_fold(x, y, recipe, folds, count), count)


def jackknife(x, y, recipe, folds, count):
    coefs = np.array([without(x, y, recipe, fold, count).coef for fold in folds])
    repeats = sum(map(len, folds)) // len(y)
    return np.sqrt(np.mean([(len(b) - 1) * b.var(axis=0) for b in np.split(coefs, repeats)], axis=0))


def nested(x, y, recipe, outer, count, rule):
    predicted, counts = np.empty_like(y), []
    for fold in outer:
        rest = np.delete(np.arange(len(y)), fold)
        inner = [np.searchsorted(rest, other) for other in outer if other is not fold]
        counts.append(max(1, cross_validate(x[rest], y[rest], recipe, inner, count).curve.choose(rule)))
        predicted[fold] = without(x, y, recipe, fold, counts[-1]).predict(x[fold])
    return predicted, counts


def null_q2(x, y, recipe, folds, count, rule, permutations, seed, groups=None):
    values = []
    for one in draw_permutations(Units.of(len(y), groups), permutations, seed, 1):
        curve = cross_validate(x, one.of(y, np.arange(len(y)))[:, 0], recipe, folds, count).curve
        values.append(curve.q2[max(1, curve.choose(rule)) if rule else count].mean())
    return np.array(values)


def bootstrap(x, y, recipe, count, resamples, seed, groups=None):
    (times,) = draw_resamples(Units.of(len(y), groups), [resamples], seed)
    drawn = [np.repeat(np.arange(len(y)), each.astype(int)) for each in times]
    models = [refit(x[rows], y[rows], recipe, count) for rows in drawn]
    return np.array([model.coef for model in models]), np.array([model.vip for model in models])
