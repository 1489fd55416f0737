"""Share a job between the processor's cores.

BLAS has threads of its own, but they serve only large square products well, and they wait for each
other at every call. It is usually faster to give each core a part of the table to itself.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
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
    tiny = side <= 25 and n * m * side <= (2**22 if n >= m else 2**18)
    return nullcontext() if tiny or wanted else one_blas_thread()


def cores() -> int:
    """Return how many cores to use: as many as the user allows BLAS."""
    with _lock:
        return min(*_blas().allowed() or [1], MOST_THREADS)


def thread_count(job: float, *, spare: bool = True) -> int:
    """Return how many threads to start for so many multiplications."""
    worth = int(job // WORTH_A_THREAD)
    if worth < 2:
        return 1
    count = cores()
    # After a product, BLAS's idle threads spin on their cores for a tenth of a second. If there is
    # no other core to move to, smaller shares keep one slowed thread from holding up the rest.
    if spare and worth >= 8 * count and count > 1 and count == os.cpu_count():
        return 2 * count
    return min(worth, count)


def spread(work: Callable[[slice], T], length: int, threads: int) -> list[T]:
    """Cut ``range(length)`` into a slice for each thread, and list what ``work`` makes of them."""
    threads = min(threads, length)
    if threads == 1:
        return [work(slice(0, length))]

    from concurrent.futures import ThreadPoolExecutor

    settings = np.geterr()

    def run(i: int, core: int | None = None) -> T:
        if core is not None:
            _start_on(core)
        with np.errstate(**settings):
            return work(slice(length * i // threads, length * (i + 1) // threads))

    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        if threads > (os.cpu_count() or threads):
            return list(pool.map(run, range(threads), range(threads)))
        others = pool.map(run, range(1, threads))
        return [run(0), *others]


def _start_on(core: int) -> None:
    """Move this new thread to a core. Linux may leave three on one and a fourth on the other."""
    if sys.platform == "linux":
        with suppress(OSError):
            allowed = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [allowed[core % len(allowed)]])
            os.sched_setaffinity(0, allowed)  # From there it is free to move again.
