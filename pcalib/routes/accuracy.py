"""What the routes promise, and how they tell a small eigenvalue from a zero."""

import numpy as np
from numpy.typing import NDArray

from pcalib.centring import Centred
from pcalib.table import EPS, Matrix, Vector

Spectrum = tuple[Vector, Matrix]

#: The promised relative error of an eigenvalue.
TOLERANCE = 1e-6

#: What a factorization may do to a column, relative to its length, with a wide margin.
ROUNDING = 1e-13


def squaring_rate(data: Centred) -> float:
    """Estimate the rounding error of squaring, beside the total of the squares.

    Each entry is a long sum, whose error is a multiple of eps times the size of its terms. The
    multiple grows like the root of the number of terms. The constant covers short sums of repeated
    values, whose errors all point one way, and the eigensolver's own rounding.
    """
    return EPS * (100 + max(data.blocks.table.shape) ** 0.5 / 2)


def squaring_error(data: Centred) -> float:
    """Estimate how far forming ``Z.T @ Z`` or ``Z @ Z.T`` can move any eigenvalue."""
    return squaring_rate(data) * data.magnitude


def column_noise(data: Centred) -> Vector:
    """Return the variance that rounding alone could give each column that varies.

    Judging each column by its own size keeps a variable that is merely measured in large units,
    and still finds a total that was rounded when it was stored.
    """
    deviation = np.sqrt(data.variances)
    stored = EPS * np.abs(data.mean[0]) / data.scale
    # The cap keeps this far below the smallest eigenvalue that is promised.
    return np.square(np.minimum(ROUNDING * deviation + stored, 1e-10 * deviation)[data.varying])


def is_rounding(data: Centred, eigenvalues: Vector, vectors: Matrix) -> NDArray[np.bool_]:
    """Tell which eigenvalues are no more than the rounding of the columns that they combine."""
    return eigenvalues <= column_noise(data) @ np.square(vectors)


def put_in_order(eigenvalues: Vector, vectors: Matrix) -> None:
    """Sort eigenpairs downwards, in place, if correcting some of them has upset their order."""
    if (np.diff(eigenvalues) > 0).any():
        order = np.argsort(-eigenvalues, kind="stable")
        eigenvalues[:], vectors[:] = eigenvalues[order], vectors[:, order]
