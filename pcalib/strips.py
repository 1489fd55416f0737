"""Multiply a wide table a strip of columns at a time, so that it is never copied whole."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from pcalib.blocks import CACHED, LONG_ROW, READING, Blocks, Share
from pcalib.table import Matrix, Vector
from pcalib.threads import BLAS_SIDE, blas_threads_for, cores, spread, thread_count

T = TypeVar("T")


def add_up(blocks: Blocks, weight: Vector | None = None) -> tuple[Vector, Matrix, Vector]:
    """For ``W = blocks * weight``, return the column sums, ``W @ W.T`` and the sums of squares."""
    n, m = blocks.table.shape
    ones, sums, squares = np.ones(n), np.empty(m), np.empty(m)

    def work(share: Share) -> Matrix:
        def square(where: slice, strip: Matrix, out: Matrix | None = None) -> Matrix:
            np.matmul(ones, strip, out=sums[where])
            np.einsum("ij,ij->j", strip, strip, out=squares[where])
            return np.matmul(strip, strip.T, out=out)

        total, latest = square(*next(share)), None
        for where, strip in share:
            latest = square(where, strip, latest)
            total += latest
        return total

    total, *others = _map(work, blocks, weight, n // 2)
    for more in others:
        total += more
    return sums, total, squares


def mix(mixtures: Matrix, blocks: Blocks, weight: Vector | None = None) -> Matrix:
    """Return ``mixtures @ (blocks * weight)``."""
    out = np.empty((len(mixtures), blocks.table.shape[1]))

    def work(share: Share) -> None:
        for where, strip in share:
            np.matmul(mixtures, strip, out=out[:, where])

    _map(work, blocks, weight, len(mixtures))
    return out


def _map(work: Callable[[Share], T], blocks: Blocks, weight: Vector | None, effort: int) -> list[T]:
    """Share the columns between threads, as ``Blocks.map`` shares the rows."""
    n, m = blocks.table.shape
    # A thread of our own needs an n x n matrix of its own, which takes enough columns to repay.
    threaded = n > BLAS_SIDE and (m < 10 * n * cores() or effort > BLAS_SIDE)
    job = 0 if threaded else n * m * (READING + effort)
    width = max((CACHED if thread_count(job) == 1 else 4 * CACHED) // n, 3 * n)

    def run(columns: slice) -> T:
        with np.errstate():  # Restores the buffer size.
            np.setbufsize(LONG_ROW // 2)
            return work(_read(blocks, weight, columns, width))

    with blas_threads_for(n, m, threaded):
        return spread(run, m, job, split=m > 4 * n * cores())


def _read(
    blocks: Blocks, weight: Vector | None, columns: slice, width: int
) -> Iterator[tuple[slice, Matrix]]:
    values = blocks.table.values
    in_place = blocks.ready and weight is None and values.flags.forc
    length = columns.stop - columns.start
    width = -(-length // max(round(length / width), 1))  # So that no sliver is left at the end.
    buffer = np.empty(0 if in_place else len(values) * width)
    for first in range(columns.start, columns.stop, width):
        where = slice(first, min(first + width, columns.stop))
        stored = values[:, where]
        if in_place:
            yield where, stored
            continue
        by_column = abs(stored.strides[0]) < abs(stored.strides[1])
        strip = buffer[: stored.size].reshape(stored.shape, order="F" if by_column else "C")
        blocks.convert(stored, None if blocks.shift is None else blocks.shift[where], strip, where)
        if weight is not None:
            strip *= weight[where]
        yield where, strip
