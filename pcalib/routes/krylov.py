"""The fast route for a few components of a large table. It never forms a square matrix."""

import numpy as np

from pcalib.blocks import READING, Blocks, Share
from pcalib.centring import LARGE, Centred
from pcalib.routes.accuracy import TOLERANCE, Spectrum, squaring_error
from pcalib.routes.lanczos import block_size, leading
from pcalib.table import Matrix
from pcalib.threads import one_blas_thread

#: The most vectors to multiply at once. Fewer would leave BLAS waiting for the table to arrive.
BLOCK = 16


def affordable_steps(n: int, m: int, k: int) -> int:
    """Return how many Krylov steps cost as much as squaring the table, or 0 if too few to try."""
    side = min(n, m)
    if side < 400:
        return 0
    b = block_size(k, BLOCK)
    squaring = n * m * side // 2 + min(6 * side**3, side**2 * (500 + 20 * k))
    # Two thin products, which run below full speed, and then straightening the new block.
    step = n * m * (READING + 2 * b) + 60 * m * b**2
    # A spectrum that falls away takes about this many steps.
    return squaring // step if squaring >= (5 + 2 * k / b) * step else 0


def by_krylov(data: Centred, k: int, steps: int) -> Spectrum | None:
    """Find ``k`` components from products ``Z.T @ (Z @ v)``, iterating until they converge."""
    n, m = data.blocks.table.shape
    blocks, offset, error = data.blocks, data.offset, squaring_error(data)
    # Subtracting the shift at every step is slow. A moderate mean can come out of the products
    # instead, at the price of rounding errors that are larger in proportion.
    weight = data.weight * (data.variances > 0)
    with np.errstate(over="ignore"):
        distance = np.sqrt(np.square(data.mean[0] * weight).sum() * n / data.magnitude)
    moderate = distance < 300 and np.abs(data.mean[0]).max() < LARGE
    if moderate and blocks.shift is not None and blocks.exponent is None:
        blocks, offset, error = Blocks(blocks.table), data.mean[0], error * (1 + distance / 10)

    def multiply(Q: Matrix) -> Matrix:
        directions = (Q * weight).T
        mean_scores = offset @ directions

        def work(share: Share) -> Matrix:
            product, total = np.zeros_like(Q), np.zeros(len(Q))
            for _, block in share:
                scores = block @ directions - mean_scores
                product += scores.T @ block
                total += scores.sum(axis=0)
            return product - np.outer(total, offset)

        first, *others = blocks.map(work, effort=2 * len(Q), height=96, keeps=2 * len(Q))
        return sum(others, first) * weight

    with one_blas_thread():
        found = leading(multiply, m, k, block_size(k, BLOCK), steps)
    if found is None or found[0][-1] < error / TOLERANCE:
        return None
    return found[0], found[1][data.varying]
