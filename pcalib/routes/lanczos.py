"""The largest eigenvalues of a symmetric matrix that is known only through its products.

This is the power iteration of section 6.4, improved in two ways. It multiplies a block of vectors
at once, which is much faster per vector and finds the copies of a tied eigenvalue. And it keeps
every block, looking for the eigenvectors in the span of them all: a Krylov space. SciPy's ``eigsh``
takes one vector at a time, and so has neither of the block's advantages.
"""

from collections.abc import Callable

import numpy as np

from pcalib.routes.accuracy import TOLERANCE, Spectrum
from pcalib.table import Matrix, Vector

#: If |S a - λ a| is at most this times λ, then S has an eigenvalue that close to λ.
RESIDUAL = TOLERANCE / 10

#: Any seed that nobody would use to simulate data, which could then line up with the start.
SEED = 0x6B1D93F0A4C7E2585F3A0DC91E74B862


def block_size(k: int, most: int) -> int:
    """Return how many vectors to multiply at once. A few spare ones speed up the k-th."""
    return min(4 * ((k + 6) // 4), most)


def leading(
    multiply: Callable[[Matrix], Matrix], size: int, k: int, b: int, budget: int
) -> Spectrum | None:
    """Return the first ``k`` eigenpairs, or ``None`` if they seem to need too many products.

    ``multiply(Q)`` is ``Q @ S`` for ``b`` vectors, as rows. ``budget`` is how many such products
    would cost as much as the alternative. A k-th eigenvalue lost in rounding also gives ``None``.
    """
    steps = min(2 * budget, size // (2 * b))
    basis, projected = np.empty((0, size)), np.empty((0, 0))
    # A random start is certain, in practice, to have some part along every eigenvector.
    block = np.random.default_rng(SEED).standard_normal((b, size))
    checked, due, worst = 0, 2 + k // b, np.inf
    for step in range(1, steps + 1):
        new, end = slice((step - 1) * b, step * b), step * b
        if end > len(basis):
            more = max(8 * b, end // 2)
            basis = np.concatenate([basis, np.empty((more, size))])
            projected = np.pad(projected, (0, more))
        basis[new] = _orthonormal(block, basis[: new.start])
        block = multiply(basis[new])
        projected[new, :end] = block @ basis[:end].T
        block -= projected[new, :end] @ basis[:end]
        if step < due:
            continue
        values, mixes = np.linalg.eigh(projected[:end, :end])
        values, mixes = values[: -k - 1 : -1], mixes[:, : -k - 1 : -1].T.copy()
        if values[-1] <= 1e-12 * values[0]:
            return None
        # Only the newest block has a product that reaches outside the space.
        residuals = mixes[:, new] / values[:, np.newaxis] @ block
        before, worst = worst, np.linalg.norm(residuals, axis=1).max()
        if worst <= RESIDUAL:
            if _may_hide_copies(values, b):
                return leading(multiply, size, k, block_size(k, size), budget // 2)
            # One more multiplication, already paid for, makes even the tiny entries right.
            return values, (mixes @ basis[:end] + residuals).T
        rate = max(np.log(before / worst) / (step - checked), 1e-3)
        needed = np.log(worst / RESIDUAL) / rate
        # Convergence speeds up as it goes, so only half as many steps may really be needed.
        if needed > 2 * budget and step >= max(4 + k // b, budget // 4):
            return None
        # Looking at the eigenvalues gets dearer as the space grows, so do it less often.
        wait = int(np.clip(0.8 * needed, 1, max(1, step // 2)))
        checked, due = step, min(step + wait, steps)
    return None


def _may_hide_copies(values: Vector, b: int) -> bool:
    """Tell whether a tie all but fills a block, which can find no more than ``b`` of its copies."""
    if b > len(values):
        return False
    first, last = values[: 2 - b], values[b - 2 :]
    return bool(((first < 1.001 * last) & (first > (1 + RESIDUAL) * values[-1])).any())


def _orthonormal(block: Matrix, basis: Matrix) -> Matrix:
    """Return orthonormal rows in place of a block that only rounding tilts towards ``basis``."""
    # If the rows are nearly dependent, QR magnifies that rounding, and another round cleans it.
    for _ in range(3):
        block = np.linalg.qr(block.T).Q.T
        overlap = block @ basis.T
        block -= overlap @ basis
        if np.linalg.norm(overlap) < 1e-8:
            break
    return block
