"""Multiply a wide table a strip of columns at a time, so that a very wide one is not copied."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from pcalib.blocks import CACHED, LONG_ROW, READING, Blocks, Share
from pcalib.table import Matrix, Vector
from pcalib.threads import BLAS_SIDE, blas_threads_for, spread, thread_count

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
    """Share the columns between threads, as ``Blocks.map`` shares the rows.

    ``work`` spends ``effort`` multiplications on each number.
    """
    n, m = blocks.table.shape
    job = n * m * (READING + effort)
    threads = thread_count(job)
    # BLAS's own threads serve a product with two long sides, unless the third is far longer.
    threaded = n > BLAS_SIDE and (effort > BLAS_SIDE or m < 10 * n * threads)
    # Every strip may leave an n x n matrix to add up, which takes a few n columns to repay.
    width = max((CACHED if threads == 1 else 4 * CACHED) // n, 3 * n)

    def run(columns: slice) -> T:
        with np.errstate():  # Restores the buffer size.
            np.setbufsize(LONG_ROW // 2)
            return work(_read(blocks, weight, columns, width))

    with blas_threads_for(n, m, threaded):
        return spread(run, m, job, 1 if threaded else threads, split=m > 4 * n * threads)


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
