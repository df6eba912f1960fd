"""Fitting and resampling of one data set. Every result equals that of plain NIPALS refits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.blocks import in_parallel, slices
from plsreport.calc.fast.block_methods import Form, Forms
from plsreport.calc.fast.fits import Fits, OneFit
from plsreport.calc.fast.one_fit import kernel_refit
from plsreport.calc.fast.permuting import Permuting
from plsreport.calc.fast.subsets import LeftOut, Parts, Resampled, passes_of
from plsreport.calc.learning.draws import Units, draw_resamples, permutation_source
from plsreport.calc.learning.model import Model, Recipe, refit
from plsreport.calc.learning.results import Bootstrap, Nested, PermutationTest, Progress, part_of, silent
from plsreport.calc.learning.scaling import learn_scaling
from plsreport.calc.learning.textbook import compact, textbook_count, textbook_counts
from plsreport.calc.learning.validation import CrossValidation, ErrorCurve

Block = TypeVar("Block", LeftOut, Resampled)


class Engine:
    def __init__(self, x: Array, y: Array, recipe: Recipe) -> None:
        # Rows must each lie in one piece. They need not touch, so part of a file's own table serves without a copy.
        self.x = x if x.strides[1] == x.itemsize else np.ascontiguousarray(x)
        self.y, self.recipe = np.ascontiguousarray(y), recipe
        # Subsets can share their sums only while they all see the same X, which learning from their own rows ends.
        has_gaps = recipe.missing != "drop" and np.isnan(x).any()
        self.forms = None if has_gaps or recipe.treatment.steps else Forms(self.x, self.y, recipe.scale)
        self._validated: tuple[Sequence[Rows], CrossValidation] | None = None

    @property
    def width(self) -> int:
        """The predictors that reach the model."""
        kept = self.recipe.treatment.kept
        return self.x.shape[1] if kept is None else int(kept.sum())

    def fit(self, count: int, algorithm: str = "kernel") -> Model:
        return (refit if algorithm == "nipals" else kernel_refit)(self.x, self.y, self.recipe, count)

    @cached_property
    def prepared_x(self) -> Array:
        """X filled and pretreated with all the rows, as the final model has it."""
        return self.recipe.prepare(self.x)[2]

    @cached_property
    def textbook_x(self) -> Array:
        """X as the textbook's Q²_h sees it: prepared once, with all the rows."""
        return compact(learn_scaling(self.prepared_x, self.recipe.scale).apply(self.prepared_x))

    def textbook_count(self, most: int, groups: Rows | None) -> int:
        return textbook_count(self.textbook_x, self.y, self.recipe.scale, groups, most)

    def cross_validate(self, folds: Sequence[Rows], count: int, progress: Progress = silent) -> CrossValidation:
        """The nested estimate, the permutation test and Q²_h often ask again for what the choice of the count had."""
        known_folds, known = self._validated or ((), None)
        if (
            known
            and count <= known.most
            and len(folds) == len(known_folds)
            and all(map(np.array_equal, folds, known_folds, strict=False))
        ):
            return known if count == known.most else CrossValidation(self.y, known.held_out[:, : count + 1])
        found = self._cross_validate(folds, count, progress)
        self._validated = self._validated or (folds, found)
        return found

    def _cross_validate(self, folds: Sequence[Rows], count: int, progress: Progress) -> CrossValidation:
        passes, done = passes_of(folds, len(self.y)), 0
        held_out = np.empty((len(passes), len(self.y), count + 1, self.y.shape[1]))

        def predict(fits: Fits, block: LeftOut) -> Array:
            return fits.predict(self.x, block.held_out)

        for repeat, parts in enumerate(passes):
            for block, predicted in self._leaving_out(parts, np.arange(len(parts))[:, None], count, predict):
                held_out[repeat, block.held_out] = predicted.transpose(0, 3, 1, 2)
                progress((done := done + len(block)) / len(folds))
        return CrossValidation(self.y, held_out.swapaxes(1, 2))

    def jackknife(self, folds: Sequence[Rows], count: int) -> Array:
        """The standard errors of the coefficients, (p, q), from their spread over the folds."""
        variances = []
        for parts in passes_of(folds, len(self.y)):
            origin, total, squares, each = None, 0.0, 0.0, np.arange(len(parts))[:, None]
            for _, coef in self._leaving_out(parts, each, count, lambda fits, _: fits.coef(), with_coef=True):
                origin = coef[0] if origin is None else origin
                coef = coef - origin
                total, squares = total + coef.sum(axis=0), squares + (coef**2).sum(axis=0)
            variances.append(np.maximum(squares - total**2 / len(parts), 0) * (1 - 1 / len(parts)))
        return np.sqrt(np.mean(variances, axis=0))  # (34)

    def nested(
        self, outer: Sequence[Rows], count: int, rule: str, progress: Progress = silent, groups: Rows | None = None
    ) -> Nested:
        if rule == "q2":
            chosen = self._textbook_inner_counts(outer, count, groups, progress)
        else:
            chosen = self._inner_counts(outer, count, rule, progress)
        counts = np.maximum(list(chosen), 1)
        held_out, predicted = self.cross_validate(outer, count).held_out[0], np.empty_like(self.y)
        for fold, own in zip(outer, counts, strict=True):
            predicted[fold] = held_out[own, fold]
        return Nested(predicted, counts)

    def _textbook_inner_counts(
        self, outer: Sequence[Rows], count: int, groups: Rows | None, progress: Progress
    ) -> Iterator[int]:
        for done, fold in enumerate(outer, 1):
            rows = np.delete(np.arange(len(self.y)), fold)
            inner = Engine(self.x[rows], self.y[rows], self.recipe)
            yield inner.textbook_count(count, None if groups is None else groups[rows])
            progress(done / len(outer))

    def _inner_counts(self, outer: Sequence[Rows], count: int, rule: str, progress: Progress) -> Iterator[int]:
        """A fit without two folds serves twice: each of them is an inner fold of the other."""
        parts, pairs, done = Parts(outer), np.transpose(np.triu_indices(len(outer), 1)), 0
        sums = np.zeros((len(outer), 2, count + 1, self.y.shape[1]))

        def error_sums(fits: Fits, block: LeftOut) -> Array:
            errors = fits.predict(self.x, block.held_out)
            errors -= self.y[block.held_out].mT[:, None]
            errors = errors.reshape(*errors.shape[:-1], 2, -1)
            errors *= block.is_real[:, None, None]
            return np.stack([errors.sum(axis=-1), np.vecdot(errors, errors)]).transpose(1, 4, 0, 2, 3)

        for block, found in self._leaving_out(parts, pairs, count, error_sums):
            np.add.at(sums, block.which[:, ::-1], found)
            progress((done := done + len(block)) / len(pairs))
        for k, fold in enumerate(outer):
            y = np.delete(self.y, fold, axis=0)
            # A response that is constant here cannot tell one count from another.
            variance = np.where(np.ptp(y, axis=0) > 0, y.var(axis=0, ddof=1), np.inf)
            curve = ErrorCurve(sums[k, 1] / len(y), sums[k, 0] / len(y), variance, len(y))
            yield int(curve.choose(rule))

    def permutation_test(
        self,
        folds: Sequence[Rows],
        count: int,
        rule: str | None,
        permutations: int,
        seed: int,
        groups: Rows | None = None,
        progress: Progress = silent,
    ) -> PermutationTest:
        """With a `rule`, each permutation chooses its own count, of at most `count`."""
        n = len(self.y)
        draw, passes = permutation_source(Units.of(n, groups), permutations, seed), passes_of(folds, n)
        job = Permuting(self.x, self.y, self.recipe, count, permutations, draw)
        sums = np.zeros((2, permutations, count + 1, self.y.shape[1]))
        for repeat, parts in enumerate(passes):
            sums += job.errors(parts, self.forms, part_of(progress, repeat, len(passes)))
        sums /= n * len(passes)
        variance = self.y.var(axis=0, ddof=1)
        if groups is not None and np.ptp(np.bincount(groups)):  # unequal groups repeat some responses and omit others
            blocks = (each.of(self.y, np.arange(n)) for each in draw(max(1, 1_000_000 // self.y.size)))
            variance = np.concatenate([y.var(axis=0, ddof=1) for y in blocks])[:, None]
        observed, null = self.cross_validate(folds, count).curve, ErrorCurve(sums[1], sums[0], variance, n)
        if rule == "q2":
            chosen, null_counts = self.textbook_count(count, groups), np.empty(permutations, dtype=np.intp)
            ys = (each.of(self.y, np.arange(n))[:, 0] for each in draw(1))
            for done, own in enumerate(textbook_counts(self.textbook_x, ys, self.recipe.scale, groups, count)):
                null_counts[done] = own
                progress((done + 1) / permutations)
        elif rule:
            with np.errstate(all="ignore"):
                chosen, null_counts = int(observed.choose(rule)), null.choose(rule)
        else:
            chosen, null_counts = count, np.full(permutations, count)
        null_counts = np.maximum(null_counts, 1)
        return PermutationTest(
            float(_q2_at(observed, np.array(max(chosen, 1)))), _q2_at(null, null_counts), null_counts
        )

    def bootstrap(
        self, count: int, resamples: int, seed: int, groups: Rows | None = None, progress: Progress = silent
    ) -> Bootstrap:
        (n, q), p, done = self.y.shape, self.width, 0
        forms = self.forms.choose(resamples, count, with_coef=True) if self.forms else []
        runs = slices(resamples, forms[0].block if forms else 1)
        numbers = [np.arange(some.start, some.stop) for some in runs]
        blocks = map(Resampled, draw_resamples(Units.of(n, groups), map(len, numbers), seed), numbers, strict=False)
        coef, vip = np.empty((resamples, p, q)), np.empty((resamples, p))

        def estimates(fits: Fits, _: Resampled) -> Array:
            return np.concatenate([fits.coef().mT, fits.vip()[:, None]], axis=1)

        for block, found in self._fit_all(blocks, len(runs), forms, count, estimates):
            coef[block.numbers], vip[block.numbers] = found[:, :q].mT, found[:, q]
            progress((done := done + len(block)) / resamples)
        return Bootstrap(coef, vip)

    def _leaving_out(
        self, parts: Parts, which: Rows, count: int, ask: Callable[[Fits, LeftOut], Array], with_coef: bool = False
    ) -> Iterator[tuple[LeftOut, Array]]:
        forms = self.forms.choose(len(which), count, with_coef, parts, which.shape[1]) if self.forms else []
        runs = slices(len(which), forms[0].block if forms else 1)
        return self._fit_all((LeftOut.of(parts, which[some]) for some in runs), len(runs), forms, count, ask)

    def _fit_all(
        self, blocks: Iterable[Block], total: int, forms: list[Form], count: int, ask: Callable[[Fits, Block], Array]
    ) -> Iterator[tuple[Block, Array]]:
        """What `ask` finds for every subset, from the first form that can vouch for it, or else from its own refit."""

        def answers(block: Block, forms: list[Form]) -> Iterator[tuple[Block, Array]]:
            for some in slices(len(block), forms[0].block if forms else 1):
                piece = block if some == slice(0, len(block)) else block.take(some)
                fits = forms[0].fit(piece, count) if forms else self._refit(piece.times[0], count)
                found, is_safe = ask(fits, piece), fits.is_safe
                del fits
                if is_safe.all():
                    yield piece, found
                    continue
                if is_safe.any():
                    yield piece.take(is_safe), found[is_safe]
                yield from answers(piece.take(~is_safe), forms[1:])

        @np.errstate(all="ignore")  # what overflows belongs to subsets that are fitted again
        def work(block: Block) -> list[tuple[Block, Array]]:
            return list(answers(block, forms))

        for answered in in_parallel(work, blocks, total, forms[0].cost / 100 if forms else self.x.size):
            yield from answered

    def _refit(self, times: Array, count: int) -> OneFit:
        rows = np.repeat(np.arange(len(times)), times.astype(np.intp))
        return OneFit(kernel_refit(self.x[rows], self.y[rows], self.recipe, count), count)


@np.errstate(all="ignore")
def _q2_at(curve: ErrorCurve, counts: Rows) -> Array:
    """Each curve's Q² at its own count, averaged over the responses."""
    return np.take_along_axis(curve.q2.mean(axis=-1), counts[..., None], axis=-1)[..., 0]
