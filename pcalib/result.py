"""The result of an analysis, and everything that follows from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pcalib.blocks import Blocks, Share
from pcalib.conventions import component_names
from pcalib.table import Matrix, Table, Vector
from pcalib.validation import as_table

if TYPE_CHECKING:
    import pandas as pd


def read_only(array: Matrix) -> Matrix:
    """Lock an array against writing, and return it."""
    array.setflags(write=False)
    return array


class Locked:
    """Keeps the arrays of a frozen dataclass read-only, in its copies and pickles too."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


@dataclass(frozen=True, eq=False, repr=False)
class PCAResult(Locked):
    """The first k principal components of m variables. Its arrays are read-only.

    Methods that take rows accept a table or one 1-D row. Given a DataFrame, they find the columns
    they need by name and label their answer.

    Examples
    --------
    >>> import pcalib
    >>> marks = pcalib.datasets.marks()
    >>> result = pcalib.pca(marks, 2)
    >>> result.summary().round(2)
         eigenvalue  contribution  cumulative
    PC1      686.99          0.62        0.62
    PC2      202.11          0.18        0.80
    >>> result.transform([77, 82, 67, 67, 81]).round(1)
    array([66.3,  6.4])
    """

    #: (k,) The variances of the components, descending and never negative.
    eigenvalues: Vector
    #: (m, k) Unit directions, as columns. The largest entry of each is positive.
    eigenvectors: Matrix
    #: (m,) What is subtracted from each variable. Zeros with ``center=False``.
    mean: Vector
    #: (m,) What each variable is then divided by: its standard deviation, or 1.
    scale: Vector
    #: (m,) The variances of the variables as analysed, so ones if standardized.
    variances: Vector
    #: The names of the variables, if the input had any.
    variables: tuple[Any, ...] | None
    #: The number of rows, or ``None`` if a covariance matrix was given.
    n_samples: int | None
    #: Whether the mean was subtracted.
    centered: bool
    #: Whether the variables were divided by their standard deviations.
    standardized: bool
    #: The route that ran: ``"eig"``, ``"svd"``, ``"covariance"``, ``"gram"`` or ``"krylov"``.
    method: str
    # The digits of a very large mean that do not fit in `mean`.
    _mean_rest: Vector
    # The relative rounding of the input, for all variables or for each.
    _precision: float | Vector

    def __repr__(self) -> str:
        kind = "standardized variables" if self.standardized else "variables"
        return (
            f"<PCAResult: {self.n_components} components of {len(self.mean)} {kind}, "
            f"{self.cumulative_contribution[-1]:.1%} of the variance, method {self.method!r}>"
        )

    @property
    def n_components(self) -> int:
        """The number k of components kept."""
        return len(self.eigenvalues)

    @property
    def total_variance(self) -> float:
        """The sum of the m variances, which is the sum of all the eigenvalues, kept or not."""
        return float(self.variances.sum())

    @cached_property
    def contribution(self) -> Vector:
        r"""(k,) Shares of the total variance, :math:`\eta_k = \lambda_k / \sum_j \sigma_{jj}`."""
        return read_only(np.minimum(self.eigenvalues / self.total_variance, 1))

    @cached_property
    def cumulative_contribution(self) -> Vector:
        """(k,) The running total of the contributions."""
        return read_only(np.minimum(self.contribution.cumsum(), 1))

    @cached_property
    def loadings(self) -> Matrix:
        r"""(m, k) Correlations :math:`\sqrt{\lambda_k} \alpha_{jk} / \sqrt{\sigma_{jj}}`.

        Row j and column k hold the correlation of variable j with component k (section 3.2).
        A constant variable has no correlations, and gets zeros.
        """
        scaled = self.eigenvectors * np.sqrt(self.eigenvalues)
        return read_only(np.clip(_share(scaled, np.sqrt(self.variances)), -1, 1) + 0.0)

    @cached_property
    def communalities(self) -> Vector:
        """(m,) The share of each variable's variance that the kept components account for."""
        return read_only(np.minimum(np.square(self.loadings).sum(axis=1), 1))

    def transform(self, X: Any, whiten: bool = False) -> Any:
        """Return the n x k scores :math:`Y = X_c A_k`, using the fitted mean and scale.

        With ``whiten=True`` each score is divided by its standard deviation (section 10.3).
        A component of zero variance cannot be whitened, and is refused.
        """
        A, deviations = self.eigenvectors, self._deviations() if whiten else None
        weights = A / self.scale[:, np.newaxis] if (self.scale != 1).any() else A
        rest = self._mean_rest @ weights
        # Subtracting from every score is slow, and matters only if the mean is very large.
        matters = (np.abs(rest) > 1e-12 * np.sqrt(self.eigenvalues)).any()

        def scores(block: Matrix, out: Matrix) -> None:
            np.matmul(block, weights, out=out)
            if matters:
                out -= rest
            if deviations is not None:
                out /= deviations  # Not as part of the weights, which in tiny units would overflow.

        table, Y = self._for_rows(X, self.n_components, scores)
        return table.labelled(Y, component_names(self.n_components))

    def inverse_transform(self, Y: Any, whiten: bool = False) -> Any:
        r"""Rebuild n x m data in its own units from scores: :math:`Y A_k^\top` plus the mean.

        Give ``whiten=True`` if the scores were whitened.
        """
        names = component_names(self.n_components)
        named = any(name in getattr(Y, "keys", tuple)() for name in names)
        table = as_table(Y, min_rows=1, like=names if named else len(names), name="Y")
        A = self.eigenvectors * self._deviations() if whiten else self.eigenvectors
        # A column of ones adds the mean within the same product, which saves a pass over X.
        with_ones = np.column_stack([table.floats(), np.ones(table.shape[0])])
        X = with_ones @ np.vstack([A.T * self.scale, self.mean])
        return table.labelled(X, self.variables or range(len(self.mean)))

    def reconstruction_error(self, X: Any) -> Any:
        """Return each sample's squared distance from its reconstruction, shape (n,).

        Distances are in the units analysed, so in standard deviations if standardized.
        """

        def error(block: Matrix, out: Matrix) -> None:
            Z = (block - self._mean_rest) / self.scale
            Z -= Z @ self.eigenvectors @ self.eigenvectors.T
            out[:, 0] = np.einsum("ij,ij->i", Z, Z)

        table, errors = self._for_rows(X, 1, error)
        return table.labelled(errors[:, 0])

    def cos2(self, X: Any) -> Any:
        """Return the share of each sample's squared distance from the mean on each component.

        The answer is n x k. A row's sum says how well the kept components represent that sample,
        and is 1 if all are kept. A sample exactly at the mean gets zeros.
        """

        def shares(block: Matrix, out: Matrix) -> None:
            Z = (block - self._mean_rest) / self.scale
            Z = _share(Z, np.abs(Z).max(axis=1))  # The same shares, from squares that are in range.
            out[:] = _share(np.square(Z @ self.eigenvectors), np.einsum("ij,ij->i", Z, Z))

        table, values = self._for_rows(X, self.n_components, shares)
        return table.labelled(values, component_names(self.n_components))

    def summary(self) -> pd.DataFrame:
        """Return each component's eigenvalue, contribution and cumulative contribution."""
        import pandas as pd

        columns = {
            "eigenvalue": self.eigenvalues,
            "contribution": self.contribution,
            "cumulative": self.cumulative_contribution,
        }
        return pd.DataFrame(columns, index=component_names(self.n_components))

    def loadings_table(self) -> pd.DataFrame:
        """Return the loadings, with a row for each variable and a column for each component."""
        import pandas as pd

        names = self.variables and pd.Index(self.variables)
        return pd.DataFrame(self.loadings, names, component_names(self.n_components), copy=True)

    @property
    def _resolution(self) -> Vector:
        """How far rounding the input may have moved each variable, in the units analysed."""
        level = 0 if self.n_samples is None else np.abs(self.mean) / self.scale
        return self._precision * (level + np.sqrt(self.variances))

    def _blur(self) -> Vector:
        """Return the standard deviation that rounding the input could give each component."""
        return np.asarray(np.hypot.reduce(np.abs(self.eigenvectors.T) * self._resolution, axis=1))

    def _deviations(self) -> Vector:
        flat = np.sqrt(self.eigenvalues) <= self._blur()
        if flat.any():
            k = int(flat.argmax())
            remedy = f"Fit again with n_components={k}." if k else "Store the data more precisely."
            raise ValueError(
                f"Cannot whiten PC{k + 1}: it has zero variance, so there is nothing to divide "
                f"by. {remedy}"
            )
        return np.sqrt(self.eigenvalues)

    def _for_rows(
        self, X: Any, width: int, compute: Callable[[Matrix, Matrix], None]
    ) -> tuple[Table, Matrix]:
        """Have ``compute`` fill in its answer for each block of the rows of ``X`` less the mean."""
        table = as_table(X, min_rows=1, like=self.variables or len(self.mean))
        out = np.empty((table.shape[0], width))

        def work(share: Share) -> None:
            for where, block in share:
                if not np.isfinite(block).all():
                    table.require_finite()
                compute(block, out[where])

        Blocks(table, self.mean).map(work, effort=self.n_components, height=128)
        return table, out


def _share(rows: Matrix, totals: Vector) -> Matrix:
    """Divide each row by its total, leaving zeros where the total is zero."""
    totals = totals[:, np.newaxis]
    return np.divide(rows, totals, out=np.zeros_like(rows), where=totals > 0)
