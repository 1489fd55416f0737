"""The fast route for a tall table: the m x m matrix ``Z.T @ Z``, which centring has summed."""

from functools import partial
from typing import Any

import numpy as np

from pcalib.blocks import READING, Share
from pcalib.centring import Centred
from pcalib.routes.accuracy import (
    TOLERANCE,
    Spectrum,
    column_noise,
    is_rounding,
    squaring_error,
    squaring_rate,
)
from pcalib.routes.lanczos import SEED
from pcalib.routes.squared import decompose, measure_again
from pcalib.routes.textbook import factor_spectrum
from pcalib.table import Matrix

#: Random mixtures looked along to confirm many zeros at once.
PROBES = 4


def by_covariance(data: Centred, k: int) -> Spectrum | None:
    """Find at least ``k`` components, reading the table again only if some are in doubt."""
    assert data.moments is not None
    varying, error = data.varying, squaring_error(data)
    S = data.moments if isinstance(varying, slice) else data.moments[np.ix_(varying, varying)]
    k = min(k, len(S))
    eigenvalues, vectors = decompose(S, k, error / TOLERANCE)
    if eigenvalues[k - 1] >= error / TOLERANCE:
        return eigenvalues, vectors

    sure = int(np.count_nonzero(eigenvalues >= error / TOLERANCE))
    faint = eigenvalues[k - 1] < error
    # An SVD of the square is dear beside a second reading, unless the table is very tall.
    cheap = 20 * len(S) ** 2 < data.blocks.table.shape[0] * (READING + len(S) - sure)
    if (cheap or faint) and _only_units_differ(data, S):
        factor: Any = np.linalg.cholesky(S, upper=True)
        return factor_spectrum(factor, data.variances[varying])
    if not (eigenvalues[sure] < error and _all_flat(data, vectors[:, sure:])):
        sure = measure_again(data, eigenvalues, vectors, k, partial(_square_along, data))
        if sure < k and not is_rounding(data, eigenvalues[sure:], vectors[:, sure:]).all():
            return None
    eigenvalues[sure:] = 0
    return eigenvalues, vectors


def _only_units_differ(data: Centred, S: Matrix) -> bool:
    """Tell whether ``S`` would have no doubtful eigenvalue in units that made its columns alike.

    Each entry's error is small beside its own two columns. So ``S`` then holds even its smallest
    eigenvalues to six digits, and an SVD of its Cholesky factor gets them out.
    """
    n, _ = data.blocks.table.shape
    squares = (data.variances + n * np.square(data.offset * data.weight))[data.varying]
    try:
        np.linalg.cholesky(S - np.diag(squaring_rate(data) * len(S) / TOLERANCE * squares))
    except np.linalg.LinAlgError:
        return False
    return True


def _all_flat(data: Centred, vectors: Matrix) -> bool:
    """Tell, at little cost, whether the data has only rounding along a great many directions.

    Along a random mixture of them, the variance is on average the sum of theirs.
    """
    count = vectors.shape[1]
    if count <= 2 * PROBES:
        return False
    mixtures = vectors @ np.random.default_rng(SEED).standard_normal((count, PROBES))
    return bool(_square_along(data, mixtures).diagonal().max() <= count * column_noise(data).min())


def _square_along(data: Centred, directions: Matrix) -> Matrix:
    """Return ``Y.T @ Y`` for the scores ``Y = Z @ directions``."""
    weighted = data.weighted(directions)
    m, width = weighted.shape
    mean = data.offset @ weighted

    def work(share: Share) -> Matrix:
        square = np.zeros((width, width))
        for _, block in share:
            scores = block @ weighted
            scores -= mean
            square += np.dot(scores.T, scores)
            del scores  # Or two blocks of them would be held at once.
        return square

    parts = data.blocks.map(
        work,
        effort=width + width**2 // (2 * m),
        height=256,
        keeps=2 * width**2 // m,
        copies=1,
        threaded=data.blocks.squares_well(),
    )
    return np.sum(parts, axis=0)
