"""The fast route for a wide table: the n x n Gram matrix ``Z @ Z.T`` (Theorem 7.6).

If ``Z @ Z.T @ u = λ u``, then ``Z.T @ u / sqrt(λ)`` is a unit eigenvector of ``Z.T @ Z``.
"""

import numpy as np

from pcalib import strips
from pcalib.blocks import Blocks
from pcalib.centring import Centred
from pcalib.routes.accuracy import TOLERANCE, Spectrum, column_noise, squaring_error
from pcalib.routes.squared import decompose, measure_again
from pcalib.table import Matrix, Table


def by_gram(data: Centred, k: int) -> Spectrum | None:
    """Find ``k`` components without forming an m x m matrix."""
    # Z is the shifted rows less their mean, and it is cheaper to centre an n x n matrix than Z.
    equal = (data.weight == data.weight[0]).all()
    unit, weight = (data.weight[0], None) if equal else (1.0, data.weight)
    gram = data.gram if equal and data.gram is not None else strips.add_up(data.blocks, weight)[1]

    def centred(M: Matrix) -> Matrix:
        return unit * (M - M.mean(axis=0) if data.center else M)

    def mixed(U: Matrix) -> Matrix:
        """Return ``U.T @ Z``."""
        return strips.mix(centred(U).T, data.blocks, weight)

    k = min(k, int(np.count_nonzero(data.variances)))
    floor = squaring_error(data) / TOLERANCE
    eigenvalues, U = decompose(centred(centred(gram).T), k, floor)
    sure = min(k, measure_again(data, eigenvalues, U, k, lambda U: _square(mixed(U))))
    if sure == 0:
        return None

    U[:, :sure] /= np.sqrt(eigenvalues[:sure])
    rows = mixed(U[:, :k] if sure == k else U)
    if not isinstance(data.varying, slice):
        rows = rows[:, data.varying]
    _straighten(rows[:sure], int(np.count_nonzero(eigenvalues[:sure] > 1e-6 * eigenvalues[0])))
    if sure < k:
        # What the sure components leave of the table must be rounding, in every column.
        head, left = rows[:sure], rows[sure:]
        left -= left @ head.T @ head
        if (np.einsum("ij,ij->j", left, left) > column_noise(data)).any():
            return None
        # The other eigenvalues are 0, and any directions at right angles to the sure ones will do.
        # We need only k - sure of them, so we can look among those that use the first k variables.
        eigenvalues[sure:], left[:] = 0, 0
        rows[sure:k, :k] = np.linalg.qr(head[:, :k].T, mode="complete").Q[:, sure:].T
    return eigenvalues[:k], rows[:k].T


def _straighten(rows: Matrix, large: int) -> None:
    """Make the rows after the first ``large`` orthonormal: a small λ magnified their rounding."""
    head, tail = rows[:large], rows[large:]
    if len(tail):
        tail -= _product(tail @ head.T, head)
        tail[:] = _product(np.linalg.inv(np.linalg.cholesky(_square(tail))), tail)


def _square(wide: Matrix) -> Matrix:
    """Return ``wide @ wide.T``, on all cores."""
    return strips.add_up(Blocks(Table(wide)))[1]


def _product(small: Matrix, wide: Matrix) -> Matrix:
    """Return ``small @ wide``, on all cores."""
    return strips.mix(small, Blocks(Table(wide)))
