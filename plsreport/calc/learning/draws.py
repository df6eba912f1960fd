"""The random permutations and resamples. A seed gives the same ones whatever the block size or NumPy version."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plsreport.calc.arrays import Array, Rows
from plsreport.calc.blocks import CACHED_CELLS, slices
from plsreport.calc.learning.splitting import random_stream

# Saved analyses are replayed from their seed, so this number is part of the format and never changes.
SHUFFLE_UP_TO = 5_000


@dataclass(frozen=True)
class Units:
    """The rows that move together."""

    of_row: Rows
    sizes: Rows
    starts: Rows  # of each unit in `members`
    members: Rows  # the rows, unit after unit
    place: Rows  # of each row within its unit

    @classmethod
    def of(cls, n: int, groups: Rows | None) -> Units:
        of_row = np.arange(n) if groups is None else groups
        sizes, members = np.bincount(of_row), np.argsort(of_row, kind="stable")
        starts = np.cumsum(sizes) - sizes
        place = np.empty(n, dtype=np.intp)
        place[members] = np.arange(n) - starts[of_row[members]]
        return cls(of_row, sizes, starts, members, place)


@dataclass(frozen=True)
class Permutations:
    """A block of permutations. Unit g takes its responses from unit `table[start[g] + step[b]]` in permutation b."""

    units: Units
    table: Rows
    start: Rows
    step: Rows

    def __len__(self) -> int:
        return len(self.step)

    def of(self, y: Array, rows: Rows) -> Array:
        """The responses that these rows get, (rows, permutations, q)."""
        return self.prepared(y)(rows)

    def prepared(self, y: Array) -> Callable[[Rows], Array]:
        """`of` for one Y and many sets of rows."""
        units = self.units

        def places(rows: Rows) -> Rows:
            return self.start[units.of_row[rows], None] + self.step

        def of_groups(rows: Rows) -> Array:
            donors = self.table.take(places(rows))
            return y.take(units.members[units.starts[donors] + units.place[rows, None] % units.sizes[donors]], axis=0)

        if len(units.sizes) < len(units.of_row):
            return of_groups
        in_table_order = y.take(units.members.take(self.table), axis=0)
        return lambda rows: in_table_order.take(places(rows), axis=0)


@dataclass(frozen=True)
class Shuffles:
    """The permutations of one test. They are the same at every reading."""

    units: Units
    total: int
    seed: int

    def blocks(self, most: int) -> Iterator[Permutations]:
        if (drawn := self._kept) is None:
            return draw_permutations(self.units, self.total, self.seed, most)
        tables = drawn.table.reshape(self.total, -1)
        return (
            Permutations(self.units, tables[some].ravel(), drawn.start, drawn.step[: _size(some)])
            for some in slices(self.total, most)
        )

    def each(self, y: Array) -> Iterator[Array]:
        """Y under each permutation in turn."""
        return (one.of(y, np.arange(len(y)))[:, 0] for one in self.blocks(1))

    @cached_property
    def _kept(self) -> Permutations | None:
        """All of them, unless they are too many to keep and must be drawn again each time."""
        size = len(self.units.sizes)
        if size > max(SHUFFLE_UP_TO, self.total) or size * self.total > 10_000_000:
            return None
        return next(draw_permutations(self.units, self.total, self.seed, self.total))


def draw_permutations(units: Units, total: int, seed: int, block: int) -> Iterator[Permutations]:
    random, size = random_stream(seed, "permutations"), len(units.sizes)
    if size <= max(SHUFFLE_UP_TO, total):
        for first in range(0, total, block):
            orders = [random.permutation(size) for _ in range(min(block, total - first))]
            yield Permutations(units, np.concatenate(orders), np.arange(size), size * np.arange(len(orders)))
        return
    # With many units, shuffling would cost more than fitting. They are shuffled once onto a ring, which is turned to
    # total + 1 neighbouring positions. The data as observed are at a random one of those, so the test stays exact.
    ring = random.permutation(size)
    observed = random.randint(total + 1)
    turns = np.delete(np.arange(total + 1) - observed, observed) % size
    table, start = np.tile(ring, 2), np.argsort(ring)
    for first in range(0, total, block):
        yield Permutations(units, table, start, turns[first : first + block])


def draw_resamples(units: Units, blocks: Iterable[int], seed: int) -> Iterator[Array]:
    """Blocks of bootstrap resamples, (resamples, n): how many times each row was drawn."""
    random, size = random_stream(seed, "bootstrap"), len(units.sizes)
    for count in blocks:
        times = np.empty((count, size))
        for some in slices(count, CACHED_CELLS // size):
            drawn = (
                random.randint(size, size=times[some].shape, dtype=np.int32) + size * np.arange(_size(some))[:, None]
            )
            times[some] = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        yield times if np.array_equal(units.of_row, np.arange(size)) else times.take(units.of_row, axis=1)


def _size(some: slice) -> int:
    return some.stop - some.start
