"""Read a table a block of rows at a time, so that a large one is never copied whole."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pcalib.table import Matrix, Table, Vector
from pcalib.threads import spread, thread_count

T = TypeVar("T")

#: The blocks of one slice of a table, each with its place in the table.
Share = Iterator[tuple[slice, Matrix]]

#: Numbers in a block that stays in the processor's cache between one step and the next.
CACHED = 2**16

#: Fetching and converting a number takes as long as this many multiplications in BLAS.
READING = 25

#: NumPy is slow to work along rows shorter than this.
LONG_ROW = 512

#: A table of fewer bytes than this is not worth saving memory on.
SMALL_TABLE = 8 * 10**6


@dataclass
class Blocks:
    """The rows of ``table / 2**exponent - shift``, in double precision."""

    table: Table
    shift: Vector | None = None
    exponent: NDArray[np.int32] | None = None

    def __post_init__(self) -> None:
        dtype, shift = self.table.data.dtype, self.shift
        #: Whether the table can be used as it is.
        self.ready = shift is None and self.exponent is None and dtype == np.float64
        long = dtype.kind in "iu" and dtype.itemsize == 8
        self._long_integers = long and shift is not None and bool(np.abs(shift).max() > 2**40)

    def map(
        self,
        work: Callable[[Share], T],
        *,
        effort: float = 0,
        height: int = 1,
        keeps: int = 0,
        copies: int = 0,
        threaded: bool = False,
    ) -> list[T]:
        """Give ``work`` the blocks of each slice of the rows, and list what it returns.

        A block may be the caller's memory, and may be overwritten by the next: only read it.
        ``work`` spends ``effort`` multiplications on each number, likes blocks of at least
        ``height`` rows, and holds ``keeps`` rows' worth of results and ``copies`` of a block.
        If it is ``threaded`` already, by BLAS, it gets all the rows.
        """
        n, m = self.table.shape
        if n * m <= CACHED:
            return [work(iter([(slice(0, n), self.values())]))]
        job = 0 if threaded else n * m * (READING + effort)
        threads, height, split = self._plan(job, height, keeps, copies)

        def run(rows: slice) -> T:
            with np.errstate():  # Restores the buffer size.
                np.setbufsize(LONG_ROW // 2)  # Or NumPy would copy rows together before each step.
                return work(self._read(rows, height))

        return spread(run, n, job, threads, split)

    def values(self) -> Matrix:
        """Return all the rows, without a copy if they need no converting. Only read them."""
        in_place = self.ready and self.table.values.flags.forc
        return self.table.values if in_place else self.whole()

    def whole(self) -> Matrix:
        """Return all the rows as a new array."""
        values = self.table.data[:]
        out = np.empty_like(values, dtype=np.float64)
        if out.size <= CACHED:
            self.convert(values, self.shift, out)
        else:
            job = 2 * READING * out.size
            spread(lambda at: self.convert(values[at], self.shift, out[at]), len(out), job)
        return out

    def squares_well(self) -> bool:
        """Tell whether BLAS's own threads are the better way to square these rows."""
        n, m = self.table.shape
        # They wait long for a core that is busy, so they are asked only where they gain much.
        if m < 60 or (n < 10 * m and min(n, m) <= 350):
            return False
        if m >= 90 and not self._copies():
            return True
        # A thread of our own is better, but takes thousands of rows to repay. It also holds 3m
        # rows' worth, and must have over ten times as many to keep that small.
        return n < max(15_000, 35 * m) * thread_count(n * m * m)

    def _copies(self) -> int:
        """Return how many arrays the size of a block it takes to read one."""
        data = self.table.data
        if self.ready and _suits_blas(data):
            return 0
        joining = not isinstance(data, np.ndarray)
        converting = self.exponent is not None or self._long_integers
        return 1 + (joining + converting) * 2 * max(1, data.dtype.itemsize // 8)

    def _plan(self, job: float, height: int, keeps: int, copies: int) -> tuple[int, int, bool]:
        """Return the threads to use, the rows in a block, and whether shares may be split."""
        data = self.table.data
        n, m = data.shape
        lean = not copies
        copies += self._copies()
        size, results = data.nbytes, 8 * m * keeps  # In bytes.
        # In a small table there is little to save. In a short one the results alone would spoil it.
        saving = size >= SMALL_TABLE and results <= size / 20

        def affordable(threads: int) -> int:
            """Return the tallest block that keeps all that the threads hold to 7% of the table."""
            if not (saving and copies):
                return n
            return int((0.07 * size / threads - results) / (8 * (copies * m + 1)))

        # Below this many rows, a block's own overhead outweighs the work.
        fewest = max(min(max(height, CACHED // m), 128), keeps // max(copies, 2))
        threads = thread_count(job)
        # With a single buffer each, two threads are kept even if they slightly overrun the budget.
        while threads > (2 if copies == 1 else 1) and n >= 64 * m and affordable(threads) < fewest:
            threads -= 1
        # Threads wait for each other between steps, so they do better with fewer, longer steps.
        height = max(height, (CACHED if job and threads == 1 else 4 * CACHED) // m, 1)
        if not (job or copies):
            height = max(height, 2**14)
        height = min(height, max(affordable(threads), fewest))
        # Splitting leaves one more answer waiting for each thread, about half of what it keeps.
        # The total must stay clear of the promised 10%.
        most = threads * (1.5 * results + 8 * m * copies * height)
        room = lean and most < 0.093 * size if saving else n > 4 * threads * keeps
        return threads, height, room

    def _read(self, share: slice, height: int) -> Share:
        data = self.table.data
        m = data.shape[1]
        # Short rows are laid end to end, and the shift with them, to be subtracted as one.
        fold = min(-(-LONG_ROW // m), height)
        height -= height % fold
        long_shift = None if self.shift is None else np.tile(self.shift, fold)
        buffer = None
        for first in range(share.start, share.stop, height):
            where = slice(first, min(first + height, share.stop))
            rows = data[where]
            if self.ready and (rows.flags.forc or _suits_blas(rows)):
                yield where, rows
                continue
            if buffer is None:
                buffer = np.empty(rows.size)
            by_column = abs(rows.strides[0]) < abs(rows.strides[1])
            block = buffer[: rows.size].reshape(rows.shape, order="F" if by_column else "C")
            if rows.flags.c_contiguous and len(rows) % fold == 0 and self.exponent is None:
                self.convert(rows.reshape(-1, fold * m), long_shift, block.reshape(-1, fold * m))
            else:
                self.convert(rows, self.shift, block)
            yield where, block

    def convert(
        self, rows: NDArray[Any], shift: Vector | None, out: Matrix, columns: slice = slice(None)
    ) -> None:
        """Fill ``out`` from some rows of the table, or from these ``columns`` of them."""
        if self.exponent is not None:
            rows = np.ldexp(rows.astype(np.result_type(rows, np.float64)), -self.exponent[columns])
        if shift is None:
            np.copyto(out, rows)
        elif self.exponent is None and self._long_integers:
            # A double holds 53 of an integer's 64 bits. The last 11 join after the subtraction.
            low = rows & 2047
            np.subtract(rows - low, shift, out=out)
            out += low
        else:
            np.subtract(rows, shift, out=out)


def _suits_blas(data: Any) -> bool:
    """Tell whether blocks of these doubles are best multiplied where they lie."""
    if not isinstance(data, np.ndarray) or min(data.strides) <= 0:
        return False
    return data.flags.c_contiguous or (data.shape[1] > LONG_ROW and 8 in data.strides)
