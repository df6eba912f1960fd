"""Cutting work into blocks of bounded memory, and sharing the blocks among the cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from threadpoolctl import ThreadpoolController

CACHED_CELLS = 65_000  # stay in a core's own cache
BLOCK_CELLS = 8_000_000  # the most that one block may hold in its large arrays
MOST_THREADS = 4
THREADS_FROM = 200_000  # cells of work, below which threads cost more than they save


def slices(total: int, size: int) -> list[slice]:
    """Cut `total` things into nearly equal runs of at most `size`."""
    runs = -(-total // max(size, 1))
    return [slice(total * run // runs, total * (run + 1) // runs) for run in range(runs)]


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], count: int, cells: float
) -> Iterator[Result]:
    """`map` over `count` items, on no more threads than NumPy itself is allowed."""
    threads = min(count, MOST_THREADS) if cells >= THREADS_FROM else 1
    if threads > 1:
        threads = min(threads, max((library["num_threads"] for library in _blas().info()), default=threads))
    if threads < 2:
        yield from map(work, items)
        return
    running: deque[Future[Result]] = deque()
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
