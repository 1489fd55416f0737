"""Principal components of a table of data, or of a covariance matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from pcalib.blocks import CACHED, READING
from pcalib.conventions import ROUNDING, check_request, count_reaching, fix_signs
from pcalib.result import PCAResult
from pcalib.routes.accuracy import Spectrum
from pcalib.routes.choice import solve
from pcalib.routes.given import by_given_matrix, checked_covariance, slack
from pcalib.table import Table, Vector
from pcalib.threads import spread
from pcalib.validation import as_table

METHODS = ("auto", "eig", "svd")

#: The most rows and columns that a table may have at once. A square matrix of this side takes
#: 3.2 GB, and a decomposition needs several.
MAX_SIDE = 20_000


def pca(
    X: Any,
    n_components: int | None = None,
    *,
    threshold: float | None = None,
    standardize: bool = False,
    center: bool = True,
    method: str = "auto",
) -> PCAResult:
    r"""Find the sample principal components, :math:`S \alpha_k = \lambda_k \alpha_k` (chapter 5).

    Parameters
    ----------
    X
        An n x m array, list of rows or DataFrame, with no gaps. Either n or m may be as large as
        you like, but not both above 20,000.
    n_components
        How many components to keep. By default all min(n - 1, m) of them, or min(n, m) with
        ``center=False``.
    threshold
        Keep instead the fewest components whose cumulative contribution reaches this.
    standardize
        Divide each variable by its standard deviation, and so analyse the correlation matrix.
    center
        With ``False``, analyse the second moment :math:`X^\top X / n`. Lines and planes then pass
        through the origin, and "variance" means mean square.
    method
        ``"eig"`` and ``"svd"`` are the algorithms of chapters 6 and 7. ``"eig"`` loses small
        eigenvalues, as section 7.5 shows. ``"auto"`` takes a fast route if it can tell that the
        eigenvalues are right to six digits, and the SVD otherwise.

    Examples
    --------
    >>> result = pca([[6, 8], [-6, -8], [-4, 3], [4, -3]])
    >>> result.contribution
    array([0.8, 0.2])
    >>> result.eigenvectors
    array([[ 0.6,  0.8],
           [ 0.8, -0.6]])
    """
    if method not in METHODS:
        raise ValueError(f"method must be one of {METHODS}, not {method!r}.")
    if standardize and not center:
        raise ValueError("Standardizing includes centring, so it cannot go with center=False.")
    table = as_table(X)
    n, m = table.shape
    _check_size(table)
    k = check_request(n_components, threshold, min(n - 1 if center else n, m))
    data, spectrum, route = solve(table, k, method=method, center=center, standardize=standardize)
    mean, rest = data.mean
    result = PCAResult(
        *_complete(spectrum, data.variances, k),
        mean=mean,
        scale=data.scale,
        variances=data.variances,
        variables=_names(table),
        n_samples=n,
        centered=bool(center),
        standardized=bool(standardize),
        method=route,
        _mean_rest=rest,
        _precision=table.precision / 2,
    )
    return _cut(result, threshold)


def from_covariance(
    S: Any,
    n_components: int | None = None,
    *,
    threshold: float | None = None,
    standardize: bool = False,
    mean: Any = None,
) -> PCAResult:
    r"""Find the components of a given matrix, :math:`\Sigma = A \Lambda A^\top` (chapter 2).

    Parameters
    ----------
    S
        An m x m covariance, correlation or second-moment matrix. One that is not symmetric and
        positive semidefinite is refused.
    n_components, threshold
        As for :func:`pca`.
    standardize
        Analyse the correlation matrix that belongs to ``S``.
    mean
        The m means, which ``transform`` subtracts and a hyperplane passes through. Zero by default.

    Examples
    --------
    >>> from_covariance([[5, 2], [2, 2]]).eigenvalues
    array([6., 1.])
    """
    table = _square_table(S)
    m = table.shape[1]
    k = check_request(n_components, threshold, m)
    matrix, deviation = checked_covariance(table)
    varying = deviation > 0
    scale = np.ones(m)
    if standardize:
        if not varying.all():
            raise ValueError(
                f"Cannot standardize {table.column_name(int(varying.argmin()))}: it is constant, "
                "with variance 0. Leave it out."
            )
        scale = deviation
        matrix = matrix / scale[:, np.newaxis] / scale
        np.fill_diagonal(matrix, 1)
    variances = matrix.diagonal().copy()
    spectrum = by_given_matrix(matrix[np.ix_(varying, varying)], slack(table))
    result = PCAResult(
        *_complete(spectrum, variances, k),
        mean=np.zeros(m) if mean is None else _mean_row(mean, _names(table) or m),
        scale=scale,
        variances=variances,
        variables=_names(table),
        n_samples=None,
        centered=True,
        standardized=bool(standardize),
        method="eig",
        _mean_rest=np.zeros(m),
        # The matrix holds squares, so its rounding blurs the variables by the root.
        _precision=np.sqrt(table.precision),
    )
    return _cut(result, threshold)


def _cut(result: PCAResult, threshold: float | None) -> PCAResult:
    """Keep the fewest components that reach the threshold, if there is one."""
    if threshold is None:
        return result
    # Rounding in the input, or in a single-precision threshold, must not cost an extra component.
    blur = np.hypot.reduce(result._resolution[result.variances > 0]) / result.total_variance**0.5
    blur = blur**2 if result.n_samples is None else blur
    blur += np.spacing(threshold) if isinstance(threshold, np.floating) else 0
    k = count_reaching(result.contribution, threshold, min(ROUNDING + blur, 2e-7))
    eigenvalues, vectors = result.eigenvalues[:k].copy(), result.eigenvectors[:, :k].copy()
    return replace(result, eigenvalues=eigenvalues, eigenvectors=vectors)


def _complete(spectrum: Spectrum, variances: Vector, k: int) -> Spectrum:
    """Cut a route's answer to size, give constant columns their place back, and fix the signs."""
    eigenvalues, vectors = spectrum
    # A large answer that needs no cutting is not worth copying.
    whole = vectors.shape == (len(variances), k) and vectors.flags.f_contiguous
    eigenvalues, vectors = eigenvalues[:k].copy(), vectors[:, :k]
    if len(vectors) < len(variances):
        found = len(eigenvalues)
        complete = np.zeros((len(variances), k))
        complete[variances > 0, :found] = vectors
        # Each constant column is a component by itself, with eigenvalue 0.
        complete[np.flatnonzero(variances == 0)[: k - found], np.arange(found, k)] = 1
        eigenvalues, vectors = np.concatenate([eigenvalues, np.zeros(k - found)]), complete
    if not whole or vectors.size <= CACHED:
        return eigenvalues, fix_signs(vectors)
    spread(lambda at: fix_signs(vectors[:, at], vectors[:, at]), k, 2 * READING * vectors.size)
    return eigenvalues, vectors


def _names(table: Table) -> tuple[Any, ...] | None:
    return None if table.columns is None else tuple(table.columns.tolist())


def _check_size(table: Table) -> None:
    if min(table.shape) > MAX_SIDE:
        raise ValueError(
            f"{table.name} has shape {table.shape}, and pcalib allows at most {MAX_SIDE:,} on "
            "the shorter side. Analyse a sample of the rows, or fewer columns."
        )


def _square_table(S: Any) -> Table:
    table = as_table(S, min_rows=1, name="S")
    if table.single or table.shape[0] != table.shape[1]:
        raise ValueError(
            f"S must be a square matrix, but has shape {np.shape(S)}. "
            "If it is data, call pcalib.pca."
        )
    _check_size(table)
    table.remedy = "Every entry of a covariance matrix is needed."
    rows, columns = table.index, table.columns
    if columns is not None and rows is not None and set(rows) == set(columns):
        return table if rows.equals(columns) else as_table(S.loc[columns], name="S")
    return table


def _mean_row(mean: Any, like: tuple[Any, ...] | int) -> Vector:
    rows = as_table(mean, min_rows=1, like=like, name="mean").floats()
    if len(rows) != 1:
        raise ValueError(f"mean must be one row of numbers, but has {len(rows)} rows.")
    return rows[0].copy()
