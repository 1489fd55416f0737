"""Share a job between the processor's cores.

BLAS has threads of its own, but they serve only large square products well, and they wait for each
other at every call. It is usually faster to give each core a part of the table to itself.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from itertools import accumulate, pairwise
from threading import Lock
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

#: Jobs are measured in multiplications. This many, about a millisecond's worth, repay a thread.
WORTH_A_THREAD = 2 * 10**7

#: Beyond this many threads, they mostly wait for memory and for Python.
MOST_THREADS = 8

#: BLAS makes good use of its own threads on square matrices with a longer side than this.
BLAS_SIDE = 500


class _Blas:
    """BLAS's thread count, which every fit shares: the first lowers it, the last restores it."""

    def __init__(self) -> None:
        from threadpoolctl import ThreadpoolController

        self.libraries: list[Any] = ThreadpoolController().select(user_api="blas").lib_controllers
        self.holders = 0
        self.saved: list[int] = []

    def allowed(self) -> list[int]:
        return self.saved if self.holders else [library.num_threads for library in self.libraries]

    def hold(self, change: int) -> None:
        self.saved = self.allowed()
        self.holders += change
        for library, count in zip(self.libraries, self.saved, strict=True):
            library.set_num_threads(1 if self.holders else count)


_blas = cache(_Blas)
_lock = Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS from using threads of its own."""
    with _lock:
        _blas().hold(+1)
    try:
        yield
    finally:
        with _lock:
            _blas().hold(-1)


def blas_threads_for(n: int, m: int, wanted: bool) -> AbstractContextManager[None]:
    """Leave BLAS its threads for an n x m table only if they are wanted, or would not be used."""
    # Even on a 26 x 26 matrix, eigh calls on them, and may wait milliseconds for a busy core.
    side = min(n, m)
    tiny = side <= 25 and n * m * side <= 2**18
    return nullcontext() if tiny or wanted else one_blas_thread()


def cores() -> int:
    """Return how many cores to use: as many as the user allows BLAS."""
    with _lock:
        return min(*_blas().allowed() or [1], MOST_THREADS)


def thread_count(job: float) -> int:
    """Return how many threads to start for so many multiplications."""
    worth = int(job // WORTH_A_THREAD)
    return 1 if worth < 2 else min(worth, cores())


def spread(
    work: Callable[[slice], T], length: int, job: float, threads: int = 0, split: bool = True
) -> list[T]:
    """Cut ``range(length)`` into slices, and list what threads running ``work`` make of them.

    ``job`` sets the number of threads, unless that is given. Without ``split`` there is only one
    slice for each. The slices never depend on how fast the threads run, so nor does any sum.
    """
    threads = min(threads or thread_count(job), length)
    if threads == 1:
        return [work(slice(0, length))]

    from concurrent.futures import ThreadPoolExecutor

    # After a product, BLAS's idle threads spin on their cores for a tenth of a second. So a long
    # job keeps its last quarter back in small slices, for the threads that are ready first.
    long = job >= 8 * threads * WORTH_A_THREAD
    sizes = [3] * threads
    if long and split and length >= 4 * threads:
        sizes += [1] * threads
    edges = [length * edge // sum(sizes) for edge in accumulate(sizes, initial=0)]
    slices = [slice(start, stop) for start, stop in pairwise(edges)]
    settings = np.geterr()

    def run(part: slice) -> T:
        with np.errstate(**settings):
            return work(part)

    seat = _seater(threads) if long else None
    with one_blas_thread(), ThreadPoolExecutor(threads, initializer=seat) as pool:
        if long:
            return list(pool.map(run, slices))
        others = pool.map(run, slices[1:])
        return [run(slices[0]), *others]


def _seater(threads: int) -> Callable[[], None] | None:
    """Return a function that ties each new thread to a core for life, if they fill all the cores.

    Linux would leave two of them on one core, and the other core to a thread that only spins.
    """
    if sys.platform != "linux" or len(free := os.sched_getaffinity(0)) != threads:
        return None

    def seat() -> None:
        with suppress(OSError):
            os.sched_setaffinity(0, [free.pop()])

    return seat
