"""Run the two textbook algorithms on tables of any size. The SVD is the accurate route."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pcalib.algorithms import eig_algorithm, svd_algorithm
from pcalib.blocks import Share
from pcalib.centring import Centred
from pcalib.routes.accuracy import ROUNDING, Spectrum, is_rounding, put_in_order
from pcalib.table import EPS, Matrix, Vector
from pcalib.threads import BLAS_SIDE

#: Beyond this ratio of variances, the ordinary SVD blurs the small variables.
UNEQUAL = 1e12


def by_eig(data: Centred) -> Spectrum:
    """Run the algorithm of chapter 6, which cannot see below eps times the first eigenvalue."""
    Z = data.matrix()[:, data.varying]
    eigenvalues, vectors = _in_row_space(eig_algorithm, Z)
    eigenvalues[eigenvalues < (8 + len(eigenvalues)) * EPS * eigenvalues[0]] = 0
    return eigenvalues, vectors


def by_svd(data: Centred) -> Spectrum:
    """Run the algorithm of chapter 7, and set to zero the eigenvalues that rank makes zero."""
    n, m = data.blocks.table.shape
    Z = (triangle(data) if n > 2 * m else data.matrix())[:, data.varying]
    variances = data.variances[data.varying]
    wide = n <= len(variances)

    # A long sum of repeated values can be wrong by a thousand eps, enough to spoil the smallest
    # eigenvalues. In the axes of a first round they have sums of their own, so a second is right.
    if wide and m > 100:
        Z = np.linalg.svd(np.linalg.qr(Z.T, mode="r")).Vh @ Z
    eigenvalues, vectors = factor_spectrum(Z, variances)
    if not wide and n > 100 and eigenvalues[-1] < 1e-8 * eigenvalues[0]:
        eigenvalues, turn = factor_spectrum(triangle(data, vectors), variances)
        vectors = vectors @ turn

    eigenvalues[is_rounding(data, eigenvalues, vectors)] = 0
    put_in_order(eigenvalues, vectors)
    return eigenvalues, vectors


def triangle(data: Centred, directions: Matrix | None = None) -> Matrix:
    """Return a matrix of few rows with the same singular values and right vectors as ``Z``.

    If ``Z = QR`` then ``Z.T @ Z = R.T @ R``, and R can be updated a block of rows at a time.
    Given ``directions`` among the columns that vary, do this for ``Z @ directions``.
    """
    weighted = None if directions is None else data.weighted(directions)
    # Along a direction with no spread the mean is all there is, and QR would leave a trace of it.
    mean = 0 if weighted is None else data.offset @ weighted
    width = 1 + (len(data.weight) if weighted is None else weighted.shape[1])

    def work(share: Share) -> Matrix:
        R: Any = np.zeros((0, width))
        for _, block in share:
            stack = np.empty((len(R) + len(block), width), order="F")
            stack[: len(R)] = R
            # QR removes its first column from all the others. Removing a constant is centring.
            stack[len(R) :, 0] = 1
            stack[len(R) :, 1:] = block if weighted is None else block @ weighted - mean
            R = np.linalg.qr(stack, mode="r")
        return R

    parts = data.blocks.map(
        work,
        effort=4 * width,
        height=min(6 * width, 4096),
        keeps=3 * width,
        copies=3,
        threaded=width > BLAS_SIDE,
    )
    R: Any = np.linalg.qr(np.concatenate(parts), mode="r")
    R = R[1:, 1:] if data.center else R[:, 1:]
    return R * data.weight if weighted is None else R


def factor_spectrum(Z: Matrix, variances: Vector) -> Spectrum:
    """Return the eigenvalues and eigenvectors of ``Z.T @ Z``, however unequal the variances."""
    if variances.max() / UNEQUAL <= variances.min():
        eigenvalues, vectors = _in_row_space(svd_algorithm, Z)
        eigenvalues[eigenvalues < ROUNDING**2 * eigenvalues[0]] = 0
        return eigenvalues, vectors

    # Jacobi's method rotates two columns at a time, so its errors in each column are small
    # beside that column, not merely beside the largest. It wants a tall matrix.
    from scipy.linalg.lapack import dgejsv

    tall = Z.shape[0] >= Z.shape[1]
    M = Z if tall else Z.T
    # It needs the largest rows first. LAPACK can sort them, but takes quadratic time over it.
    order = np.argsort(-np.abs(M).max(axis=1), kind="stable")
    pivot_columns_only = 0
    d, U, V, work, _, info = dgejsv(M[order], joba=pivot_columns_only)
    if info:
        raise np.linalg.LinAlgError("The SVD did not converge. Try standardize=True.")
    return (d * (work[0] / work[1])) ** 2, V if tall else U[np.argsort(order)]


def _in_row_space(algorithm: Callable[[Matrix, float], Spectrum], Z: Matrix) -> Spectrum:
    """Run an algorithm on ``Z``, without an m x m matrix if it is wide."""
    if Z.shape[0] >= Z.shape[1]:
        return algorithm(Z, 1)
    # n points span at most n directions, so work in a basis of those.
    basis, coordinates = np.linalg.qr(Z.T)
    eigenvalues, vectors = algorithm(coordinates.T, 1)
    return eigenvalues, basis @ vectors
