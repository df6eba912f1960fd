"""Many PLS refits to one set of rows, a block at a time. Every result equals that of plain NIPALS refits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.blocks import in_parallel, slices
from plsreport.calc.fast.block_methods import Form, Forms
from plsreport.calc.fast.fits import Fits, OneFit
from plsreport.calc.fast.kernel_pls import KernelPLS
from plsreport.calc.fast.permuting import Permuting
from plsreport.calc.fast.subsets import LeftOut, Parts, Resampled
from plsreport.calc.learning.draws import Shuffles, Units, draw_resamples
from plsreport.calc.learning.learners import Chain, Data, Step
from plsreport.calc.learning.pls import ComponentCounts
from plsreport.calc.learning.resampling import Bootstrap, Progress, passes_of
from plsreport.calc.learning.validation import ErrorCurve, response_variance


class PLSRefits:
    def __init__(self, data: Data, steps: tuple[Step, ...], scale: str) -> None:
        """`steps` are learned again in each refit. None of them may look at Y."""
        # Rows must each lie in one piece. They need not touch, so part of a file's own table serves without a copy.
        self.x = data.x if data.x.strides[1] == data.x.itemsize else np.ascontiguousarray(data.x)
        self.y = np.ascontiguousarray(data.y)
        self.data = replace(data, x=self.x, y=self.y)
        self.steps, self.scale = steps, scale
        # Subsets can share their sums only while they all see the same X.
        self.forms = None if steps else Forms(self.x, self.y, scale)
        self._validated: tuple[Sequence[Rows], Array] | None = None

    def held_out(self, folds: Sequence[Rows], count: int, progress: Progress) -> Array:
        """Predictions with 0 to `count` components, (repeats, count + 1, n, q).

        The first are kept, since the nested estimate, the permutation test and Q²_h often ask for them again.
        """
        if self._validated and count < self._validated[1].shape[1] and are_same_folds(folds, self._validated[0]):
            return self._validated[1][:, : count + 1]
        passes, done = passes_of(folds, len(self.y)), 0
        held_out = np.empty((len(passes), len(self.y), count + 1, self.y.shape[1]))

        def predict(fits: Fits, block: LeftOut) -> Array:
            return fits.predict(self.x, block.held_out)

        for repeat, parts in enumerate(map(Parts, passes)):
            for block, predicted in self._leaving_out(parts, np.arange(len(parts))[:, None], count, predict):
                held_out[repeat, block.held_out] = predicted.transpose(0, 3, 1, 2)
                progress((done := done + len(block)) / len(folds))
        self._validated = self._validated or (folds, held_out.swapaxes(1, 2))
        return held_out.swapaxes(1, 2)

    def coefficients_without(self, folds: Sequence[Rows], count: int) -> Iterator[Array]:
        each = np.arange(len(folds))[:, None]
        found = self._leaving_out(Parts(folds), each, count, lambda fits, _: fits.coef(), with_coef=True)
        return (coef for _, coef in found)

    def inner_errors(self, outer: Sequence[Rows], count: int, progress: Progress) -> Iterator[ErrorCurve]:
        """Without each fold, the errors on the others. A fit without two folds serves each as the other's inner fit."""
        pairs, done = np.transpose(np.triu_indices(len(outer), 1)), 0
        sums = np.zeros((len(outer), 2, count + 1, self.y.shape[1]))

        def error_sums(fits: Fits, block: LeftOut) -> Array:
            errors = fits.predict(self.x, block.held_out)
            errors -= self.y[block.held_out].mT[:, None]
            errors = errors.reshape(*errors.shape[:-1], 2, -1)
            errors *= block.is_real[:, None, None]
            return np.stack([errors.sum(axis=-1), np.vecdot(errors, errors)]).transpose(1, 4, 0, 2, 3)

        for block, found in self._leaving_out(Parts(outer), pairs, count, error_sums):
            np.add.at(sums, block.which[:, ::-1], found)
            progress((done := done + len(block)) / len(pairs))
        for (total, squares), fold in zip(sums, outer, strict=True):
            y = np.delete(self.y, fold, axis=0)
            yield ErrorCurve(squares / len(y), total / len(y), response_variance(y), len(y))

    def permuted_errors(self, folds: Sequence[Rows], count: int, shuffles: Shuffles, progress: Progress) -> ErrorCurve:
        n, q = self.y.shape
        passes = passes_of(folds, n)
        job = Permuting(self.data, self.steps, self.scale, count, shuffles)
        sums = np.zeros((2, shuffles.total, count + 1, q))
        for repeat, parts in enumerate(map(Parts, passes)):
            sums += job.errors(parts, self.forms, partial(_report_pass, progress, repeat, len(passes)))
        sums /= n * len(passes)
        variance = response_variance(self.y)
        if np.ptp(shuffles.units.sizes):  # unequal groups repeat some responses and omit others
            blocks = (each.of(self.y, np.arange(n)) for each in shuffles.blocks(max(1, 1_000_000 // self.y.size)))
            variance = np.concatenate(list(map(response_variance, blocks)))[:, None]
        return ErrorCurve(sums[1], sums[0], np.broadcast_to(variance, sums[0].shape), n)

    def bootstrap(self, count: int, resamples: int, seed: int, progress: Progress) -> Bootstrap:
        n, q = self.y.shape
        forms = self.forms.choose(resamples, count, with_coef=True) if self.forms else []
        runs = slices(resamples, forms[0].block if forms else 1)
        numbers = [np.arange(some.start, some.stop) for some in runs]
        blocks = map(
            Resampled, draw_resamples(Units.of(n, self.data.groups), map(len, numbers), seed), numbers, strict=True
        )

        def estimates(fits: Fits, _: Resampled) -> Array:
            return np.concatenate([fits.coef().mT, fits.vip()[:, None]], axis=1)

        drawn, done = np.empty(0), 0
        for block, found in self._fit_all(blocks, len(runs), forms, count, estimates):
            drawn = drawn if done else np.empty((resamples, *found.shape[1:]))
            drawn[block.numbers] = found
            progress((done := done + len(block)) / resamples)
        return Bootstrap(drawn[:, :q].mT, drawn[:, q])

    def _leaving_out(
        self, parts: Parts, which: Rows, count: int, ask: Callable[[Fits, LeftOut], Array], with_coef: bool = False
    ) -> Iterator[tuple[LeftOut, Array]]:
        forms = self.forms.choose(len(which), count, with_coef, parts, which.shape[1]) if self.forms else []
        runs = slices(len(which), forms[0].block if forms else 1)
        return self._fit_all((LeftOut.of(parts, which[some]) for some in runs), len(runs), forms, count, ask)

    def _fit_all[Block: (LeftOut, Resampled)](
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
        return OneFit(Chain(self.steps, ComponentCounts(KernelPLS(count, self.scale))).learn(self.data.take(rows)))


def are_same_folds(first: Sequence[Rows], second: Sequence[Rows]) -> bool:
    return len(first) == len(second) and all(map(np.array_equal, first, second, strict=True))


def _report_pass(progress: Progress, repeat: int, repeats: int, done: float) -> None:
    progress((repeat + done) / repeats)
