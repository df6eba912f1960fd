"""The cross-validated errors of many permutations of Y. What a fold learns from X is computed once, for them all."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from plsreport.calc.arrays import Array, Rows, column_squares
from plsreport.calc.blocks import BLOCK_CELLS, CACHED_CELLS, in_parallel, slices
from plsreport.calc.fast.block_methods import Forms
from plsreport.calc.fast.principal_axes import Errors, FewTestRows, ManyTestRows, diagonalise
from plsreport.calc.fast.subsets import Parts
from plsreport.calc.fast.tall_folds import TallFold, permuted_sums
from plsreport.calc.learning.draws import Permutations, Shuffles
from plsreport.calc.learning.learners import Data, Step, learn_steps
from plsreport.calc.learning.resampling import Progress
from plsreport.calc.learning.scaling import centred_scaling, learn_scaling


@dataclass(frozen=True)
class Permuting:
    data: Data
    steps: tuple[Step, ...]  # none of which looks at Y
    scale: str
    count: int
    shuffles: Shuffles

    def errors(self, parts: Parts, forms: Forms | None, progress: Progress) -> Errors:
        """Summed over all the folds."""
        if forms and parts.sizes.min() > self.data.x.shape[1] and 2 < len(parts) <= 100:
            moments = forms.moments(parts)
            trained = moments.unions(1 - np.eye(len(parts)))
            folds = [
                TallFold.of(moments, trained, k, self.data.x.shape[1], self.scale, self.count)
                for k in range(len(parts))
            ]
            if all(folds):
                return self._from_sums(parts, moments.mean, [fold for fold in folds if fold], progress)
        total = np.zeros((2, self.shuffles.total, self.count + 1, self.data.y.shape[1]))
        for done, errors in enumerate(
            in_parallel(self._of_fold, parts.folds, len(parts), self.shuffles.total * self.data.y.size), 1
        ):
            total += errors
            progress(done / len(parts))
        return total

    def _of_fold(self, test_rows: Rows) -> Errors:
        train_rows = np.delete(np.arange(len(self.data.y)), test_rows)
        transforms, trained = learn_steps(self.steps, self.data.take(train_rows))
        train, scaling = centred_scaling(trained.x, self.scale, in_place=True)
        train *= scaling.factor
        test = scaling.apply(transforms.apply(self.data.x[test_rows]))
        del trained
        values, train, test = diagonalise(train, test, len(train) * scaling.rounding, self.count)
        n = len(train)
        q = self.data.y.shape[1]
        axes = len(values)
        spectrum: FewTestRows | ManyTestRows = FewTestRows(values, n, self.count, test)
        if len(test) > axes or len(test) * axes * self.count > 2 * BLOCK_CELLS:
            spectrum = ManyTestRows(values, n, self.count, test.sum(axis=0), test.T @ test)

        blocks = []
        for permutations in self.shuffles.blocks(self._block(axes, self.data.y.size)):
            y, batch = permutations.of(self.data.y, train_rows), len(permutations)
            y_scaling = learn_scaling(y, self.scale)
            yx = (y_scaling.apply(y).reshape(n, -1).T @ train).reshape(batch, q, axes)
            held = permutations.of(self.data.y, test_rows) - y_scaling.mean
            if isinstance(spectrum, FewTestRows):
                blocks.append(spectrum.errors(yx, y_scaling, held))
            else:
                test_yx = (held.reshape(len(test), -1).T @ test).reshape(batch, q, axes)
                blocks.append(spectrum.errors(yx, y_scaling, held.sum(axis=0), column_squares(held), test_yx))
        return np.hstack(blocks)

    def _from_sums(self, parts: Parts, means: Array, folds: list[TallFold], progress: Progress) -> Errors:
        """Tall data: each permuted Y meets each row of X once, not once for every fold that trains on it."""
        p, q = self.data.x.shape[1], self.data.y.shape[1]
        origin = np.median(self.data.y, axis=0)  # an outlier drags the mean too far from the other rows

        def errors_of(permutations: Permutations, before: int) -> Errors:
            batch = len(permutations)
            permuted = permutations.prepared(self.data.y - origin)
            sums = np.empty((len(parts), batch, q, p + 2))
            cells = batch * self.data.y.size

            def add_up(k: int) -> None:
                sums[k] = permuted_sums(self.data.x, parts.folds[k], means[k, :p], permuted, batch * q).reshape(
                    batch, q, -1
                )

            def of_fold(fold: TallFold) -> Errors:
                runs = slices(batch, self._block(p, 0))
                return np.hstack([fold.errors(sums[:, some], origin, self.scale) for some in runs])

            for done, _ in enumerate(in_parallel(add_up, range(len(parts)), len(parts), cells), 1):
                progress((before + batch * done / (len(parts) + 1)) / self.shuffles.total)
            return reduce(np.add, in_parallel(of_fold, folds, len(folds), cells))

        blocks: list[Errors] = []
        for permutations in self.shuffles.blocks(2 * BLOCK_CELLS // (len(parts) * (p + 2) * q) + 1):
            blocks.append(errors_of(permutations, sum(block.shape[1] for block in blocks)))
        return np.hstack(blocks)

    def _block(self, axes: int, other_cells: int) -> int:
        cells = 3 * self.count * axes + 1
        most = BLOCK_CELLS // (cells + 2 * other_cells) + 1
        return min(max(16 * CACHED_CELLS // cells, 256) if self.data.y.shape[1] > 1 else 1000, most)
