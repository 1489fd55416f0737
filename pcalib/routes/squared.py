"""What the two routes that square the data have in common.

Squaring moves every eigenvalue by up to the same small amount, which is nothing to a large one and
may be everything to a small one. The small ones are therefore measured again on the data.
"""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np

from pcalib.centring import Centred
from pcalib.routes.accuracy import TOLERANCE, Spectrum, put_in_order, squaring_error, squaring_rate
from pcalib.routes.lanczos import block_size, leading
from pcalib.table import Matrix, Vector
from pcalib.threads import BLAS_SIDE, one_blas_thread


def decompose(square: Matrix, k: int, floor: float) -> Spectrum:
    """Return every eigenpair, or just the first ``k`` if that is quicker and all pass ``floor``."""
    size, b = len(square), block_size(k, 8)
    if size >= 150 + 6 * k:
        with one_blas_thread() if size <= 2 * BLAS_SIDE else nullcontext():
            few = leading(lambda Q: (square @ Q.T).T, size, k, b, size // b)
        if few is not None and few[0][-1] >= floor:
            return few
    eigenvalues, vectors = np.linalg.eigh(square)
    return eigenvalues[::-1], vectors[:, ::-1]


def measure_again(
    data: Centred, eigenvalues: Vector, vectors: Matrix, k: int, square: Callable[[Matrix], Matrix]
) -> int:
    """Correct the doubtful eigenpairs in place, and return how many now meet the promise.

    ``square(V)`` is the square of the data seen along the columns of V. The large components are
    absent from it, so its rounding is smaller. That may leave some in doubt for another round.
    """
    error, leak, sure = squaring_error(data), 0.0, 0
    while True:
        floor = max((error + leak) / TOLERANCE, 1e-18 * eigenvalues[0])
        accepted = int(np.count_nonzero(eigenvalues[sure:] >= floor))
        sure += accepted
        if sure >= k or not accepted:
            break
        # The doubtful vectors lean towards the sure ones by an angle of at most error / λ, which
        # changes the variance along them only by error² / λ.
        leak += error / eigenvalues[sure - 1] * error
        values, turn = np.linalg.eigh(square(vectors[:, sure:]))
        eigenvalues[sure:] = values[::-1]
        vectors[:, sure:] = vectors[:, sure:] @ turn[:, ::-1].copy()
        error = squaring_rate(data) * np.abs(values).sum()
    # Two eigenvalues on either side of the floor may have changed places.
    put_in_order(eigenvalues[:sure], vectors[:, :sure])
    return sure
