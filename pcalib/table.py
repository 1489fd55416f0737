"""A table of real numbers that remembers its labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Position = int | np.integer

EPS = float(np.finfo(np.float64).eps)


class SeparateColumns:
    """Columns that lie apart in memory, as a DataFrame's may, joined only a few rows at a time."""

    def __init__(self, columns: list[NDArray[Any]], dtype: np.dtype[Any]) -> None:
        self.columns = columns
        self.dtype = dtype
        self.shape = (len(columns[0]), len(columns))
        self.nbytes = sum(column.nbytes for column in columns)

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return np.array([column[rows] for column in self.columns], dtype=self.dtype).T


@dataclass
class Table:
    """An n x m table as :func:`pcalib.validation.as_table` returns it.

    ``data`` is usually the caller's own memory, in the caller's dtype, and is never written to.
    """

    data: NDArray[Any] | SeparateColumns
    columns: pd.Index | None = None
    index: pd.Index | None = None
    #: Relative spacing of the stored numbers, for all columns or for each: 0 for integers.
    precision: float | Vector = EPS
    name: str = "X"
    #: Whether NaN is allowed, to mean "no value".
    gaps: bool = False
    #: Whether the caller gave one sample as a 1-D row, and so expects a 1-D answer.
    single: bool = False
    #: What to advise about an entry that is missing.
    remedy: str = (
        "Correct it, drop the row, or mark it NaN and estimate it with pcalib.predict_missing."
    )
    shape: tuple[int, int] = field(init=False)

    def __post_init__(self) -> None:
        n, m = self.data.shape
        self.shape = n, m

    @cached_property
    def values(self) -> NDArray[Any]:
        """All the numbers as one array, not yet checked for NaN."""
        return self.data[:]

    def floats(self) -> Matrix:
        """Return the numbers in double precision, having checked every one."""
        self.require_finite()
        return np.asarray(self.values, dtype=np.float64)

    def require_finite(self) -> None:
        """Refuse an infinity, or a NaN where gaps are not allowed, naming the first."""
        if self.data.dtype.kind != "f":
            return
        n, m = self.shape
        step = max(1, 2**16 // m)
        for start in range(0, n, step):
            rows = self.data[start : start + step]
            bad = np.isinf(rows) if self.gaps else ~np.isfinite(rows)
            if bad.any():
                i, j = np.argwhere(bad)[0]
                what = "an infinite value" if np.isinf(rows[i, j]) else "a missing value (NaN)"
                raise self.gap_error(what, start + i, j)

    def gap_error(self, what: str, i: Position, j: Position) -> ValueError:
        """Return the error for an entry that holds no usable number."""
        where = f"{self.row_name(i)}, {self.column_name(j)}"
        return ValueError(f"{self.name} has {what} at {where}. {self.remedy}")

    def column_name(self, j: Position) -> str:
        """Name a column for a message: ``column 'algebra'`` or ``column 2``."""
        return f"column {_label(self.columns, j)}"

    def row_name(self, i: Position) -> str:
        """Name a row for a message."""
        return f"row {_label(self.index, i)}"

    def labelled(self, values: NDArray[Any], columns: Sequence[Any] | None = None) -> Any:
        """Return one result for each row, in the form that the rows came in."""
        if self.columns is None:
            return values[0] if self.single else values
        import pandas as pd

        if values.ndim == 1:
            return values[0] if self.single else pd.Series(values, self.index, copy=False)
        names = self.columns if columns is None else pd.Index(columns)
        frame = pd.DataFrame(values, self.index, names, copy=False)
        return frame.iloc[0] if self.single else frame


def _label(labels: pd.Index | None, position: Position) -> str:
    return str(position) if labels is None else repr(labels.take([int(position)]).tolist()[0])
