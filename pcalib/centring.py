"""Centre and scale a table without losing digits.

Computing a variance as mean(x²) - mean(x)² cancels badly when the mean is large. Subtracting any
number close to the mean first, a *shift*, cures that, and a few rows are enough to choose one. So
one pass over the data gives the means, the variances and, if wanted, the covariances.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pcalib import strips
from pcalib.blocks import CACHED, LONG_ROW, Blocks, Share
from pcalib.table import EPS, Matrix, Table, Vector
from pcalib.threads import blas_threads_for

#: Sums of squares outside this range are recomputed in better units, well before they overflow.
SMALL, LARGE = 1e-100, 1e100

#: Rows looked at to choose the shift.
SAMPLE = 64


@dataclass
class Centred:
    """The matrix ``Z = (blocks - offset) * weight``, which is not stored.

    ``Z.T @ Z`` is the matrix to analyse: the covariance, correlation or second-moment matrix.
    """

    blocks: Blocks
    #: What remains of the mean after the shift.
    offset: Vector
    weight: Vector
    #: The diagonal of ``Z.T @ Z``.
    variances: Vector
    #: An index that selects the columns that are not constant.
    varying: NDArray[np.bool_] | slice
    #: What each variable was divided by: its standard deviation, or 1.
    scale: Vector
    #: The sum of the squares that were really added up, which sets the size of rounding errors.
    magnitude: float
    center: bool
    #: ``Z.T @ Z``, if it was asked for.
    moments: Matrix | None
    #: ``blocks @ blocks.T``, if it was asked for.
    gram: Matrix | None

    @property
    def mean(self) -> tuple[Vector, Vector]:
        """The means, and the parts of them that a double cannot hold."""
        shift, exponent = self.blocks.shift, self.blocks.exponent
        if shift is None:
            shift = np.zeros_like(self.offset)
        mean = shift + self.offset
        rest = (shift - mean) + self.offset
        if exponent is None:
            return mean, rest
        return np.ldexp(mean, exponent), np.ldexp(rest, exponent)

    def weighted(self, directions: Matrix) -> Matrix:
        """Return what to multiply the blocks by to see ``Z[:, varying]`` along ``directions``."""
        weighted = np.zeros((len(self.weight), directions.shape[1]))
        weighted[self.varying] = self.weight[self.varying, np.newaxis] * directions
        return weighted

    def matrix(self) -> Matrix:
        """Return ``Z`` as an array."""
        Z = self.blocks.whole()
        if self.center:
            Z -= self.offset
        Z *= self.weight
        return Z


@np.errstate(all="ignore")
def centre(
    table: Table,
    *,
    center: bool = True,
    standardize: bool = False,
    moments: bool = False,
    gram: bool = False,
) -> Centred:
    """Add up the table, refusing gaps, constants to standardize, and variances out of range.

    ``moments`` asks for ``Z.T @ Z``, or ``gram`` for the products of the shifted rows.
    """
    n, m = table.shape
    divisor = n - 1 if center else n
    blocks = Blocks(table, _choose_shift(table, None) if center else None)
    sums, products, squares = strips.add_up(blocks) if gram else _add_up(blocks, moments)
    if not _in_range(blocks, squares):
        table.require_finite()
        exponent = _exponents(table)
        blocks = Blocks(table, _choose_shift(table, exponent) if center else None, exponent)
        sums, products, squares = strips.add_up(blocks) if gram else _add_up(blocks, moments)

    offset = sums / n if center else np.zeros(m)
    variances = np.maximum(squares - sums * offset, 0) / divisor
    scale = np.ones(m)
    weight = scale * divisor**-0.5
    if standardize:
        scale, variances = np.sqrt(variances), scale
        _require_spread(blocks, offset, scale)
        weight /= scale
    if blocks.exponent is not None:
        unit = np.ldexp(1.0, blocks.exponent)
        if standardize:
            scale *= unit
        else:
            variances, weight = variances * unit * unit, weight * unit * (squares > 0)
        _require_representable(table, variances, scale, squares)

    if moments:
        root = offset * n**0.5
        products -= root[:, np.newaxis] * root
        if standardize:
            products *= weight[:, np.newaxis] * weight  # As one factor, to stay symmetric.
        elif blocks.exponent is None:
            products /= divisor
        else:
            products *= weight[:, np.newaxis]  # Apart, since together they may overflow.
            products *= weight
    # Not np.dot, which on a wide table would wake BLAS's threads and leave them spinning.
    magnitude = float(np.add.reduce(squares * weight * weight))
    varying = slice(None) if variances[variances.argmin()] else variances > 0
    asked = (products if moments else None, products if gram else None)
    return Centred(blocks, offset, weight, variances, varying, scale, magnitude, center, *asked)


def _choose_shift(table: Table, exponent: NDArray[np.int32] | None) -> Vector | None:
    n, m = table.shape
    if exponent is None and (n <= 4 * SAMPLE or (n <= 32 * SAMPLE and n * m <= CACHED)):
        return table.data[:1][0].astype(np.float64)  # Among so few rows, any one is close enough.
    sample = Blocks(
        Table(table.data[:: max(n // SAMPLE, min(16, n // 16), 1)]), None, exponent
    ).whole()
    # Measured from the first row, a constant column's mean is exact, and its variance exactly 0.
    first = sample[0].copy()
    sample -= first
    step = sample.sum(axis=0) / len(sample)
    shift = first + step
    variance = np.einsum("ij,ij->j", sample, sample) / len(sample) - step * step
    # Means this small cost about one digit, which is not worth a subtraction.
    return None if (shift * shift <= 16 * variance).all() else shift


def _add_up(blocks: Blocks, moments: bool) -> tuple[Vector, Matrix, Vector]:
    """Return the sums of the columns, of their products, and of their squares.

    Without ``moments`` no products are needed, and the squares stand in for them.
    """
    n, m = blocks.table.shape
    # With few columns, only np.dot lets other threads run meanwhile. With many, a block may lie
    # in pieces in the caller's table, which np.dot would copy and np.matmul does not.
    dot: Any = np.dot if m <= LONG_ROW else np.matmul

    def work(share: Share) -> tuple[Vector, Matrix]:
        def products_of(block: Matrix, out: Matrix | None = None) -> Matrix:
            if not moments:
                return np.einsum("ij,ij->j", block, block)
            return dot(block.T, block, out=out)

        _, block = next(share)
        ones = np.ones(len(block))
        sums, products, latest = dot(ones, block), products_of(block), None
        for _, block in share:
            sums += dot(ones[: len(block)], block)
            latest = products_of(block, latest)
            products += latest
        return sums, products

    if moments:
        threaded, height = blocks.squares_well(), min(6 * m, 4096)
        with blas_threads_for(n, m, threaded):
            parts = blocks.map(work, effort=m // 2, height=height, keeps=2 * m, threaded=threaded)
    else:
        parts = blocks.map(work)
    (sums, products), *others = parts
    for more_sums, more_products in others:
        sums += more_sums
        products += more_products
    return sums, products, products.diagonal().copy() if moments else products


def _in_range(blocks: Blocks, squares: Vector) -> bool:
    """Tell whether the sums can be used. A NaN or infinity in the data shows up here too."""
    # On a few columns, argmax and argmin take a fraction of the time of max and min.
    if not squares[squares.argmax()] < LARGE:
        return False
    if squares[squares.argmin()] > SMALL:
        return True
    small = np.flatnonzero(squares <= SMALL)
    if squares[small].any():
        return False
    # A sum of zero belongs to a constant column, or to doubles near 0 whose squares underflowed.
    level = np.zeros_like(squares) if blocks.shift is None else blocks.shift
    small = small[np.abs(level[small]) < SMALL]
    dtype = blocks.table.data.dtype
    if dtype.kind != "f" or dtype.itemsize < 8 or not len(small):
        return True

    def constant(share: Share) -> bool:
        return all((block.take(small, axis=1) == level[small]).all() for _, block in share)

    return all(Blocks(blocks.table).map(constant, copies=2))


def _exponents(table: Table) -> NDArray[np.int32]:
    """Return the powers of two that bring each column near 1. Dividing by them is exact."""

    def peaks(share: Share) -> Vector:
        return reduce(np.maximum, (np.abs(block).max(axis=0) for _, block in share))

    return np.frexp(np.max(Blocks(table).map(peaks, copies=1), axis=0))[1] - 1


def _require_spread(blocks: Blocks, offset: Vector, deviation: Vector) -> None:
    mean = offset if blocks.shift is None else blocks.shift + offset
    # 0.3 and 0.1 + 0.2 differ in the last place. Standardizing would make a variable out of that.
    constant = deviation <= 2 * blocks.table.precision * np.abs(mean)
    if constant.any():
        names = [blocks.table.column_name(j) for j in np.flatnonzero(constant)[:10]]
        more = ", ..." if constant.sum() > len(names) else ""
        raise ValueError(
            f"Cannot standardize {', '.join(names)}{more}: constant (to within rounding), so "
            "there is no standard deviation to divide by. Leave constant columns out."
        )


def _require_representable(table: Table, variances: Vector, scale: Vector, squares: Vector) -> None:
    total = variances.sum()
    if not (total < np.inf and scale.max() < np.inf):
        j = int(np.argmax(np.maximum(variances, scale)))
        raise ValueError(
            f"The variance of {table.column_name(j)} overflows double precision. "
            "Use larger units, or standardize=True."
        )
    lost = ((variances < np.finfo(float).tiny / EPS) & (squares > 0)) | (scale < 1e-308)
    if lost.any():
        raise ValueError(
            f"The variance of {table.column_name(int(lost.argmax()))} underflows double "
            "precision. Use smaller units."
        )
