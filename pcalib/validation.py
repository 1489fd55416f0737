"""Accept arrays, lists and DataFrames as tables of numbers, or say why not."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pcalib.table import EPS, Matrix, SeparateColumns, Table, Vector

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Matrix", "Table", "Vector", "as_table"]

REAL_KINDS = "biuf"

#: Up to here, a double holds every integer.
EXACT = np.float64(2**53)


def as_table(
    X: Any,
    *,
    gaps: bool = False,
    min_rows: int = 2,
    like: Sequence[Any] | pd.Index | int | None = None,
    name: str = "X",
) -> Table:
    """Check that ``X`` is a table of real numbers, without copying it if that can be avoided.

    Looking for NaN takes a pass over the data, so it is left to whoever reads the numbers.

    Parameters
    ----------
    gaps
        Allow missing values, which become NaN.
    min_rows
        The fewest rows to accept. If one is enough, it may be given as a 1-D row.
    like
        The names, or the number, of the columns to expect. Labelled input is matched by name.
    name
        What to call ``X`` in messages.
    """
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in REAL_KINDS:
        table = Table(X, precision=_precision(X.dtype))
    elif is_instance(X, "pandas", "Series") and min_rows <= 1:
        table = _from_frame(X.to_frame().T, like, name)
        table.single = True
    elif is_instance(X, "pandas", "DataFrame"):
        table = _from_frame(X, like, name)
    elif hasattr(X, "columns") and all(isinstance(label, str) for label in X.columns):
        import pandas as pd  # Another library's DataFrame: its names must not be lost.

        table = _from_frame(pd.DataFrame({c: np.asarray(X[c]) for c in X.columns}), like, name)
    else:
        table = _from_array(X, min_rows, name)
    table.name, table.gaps = name, gaps

    n, m = table.shape
    if n < min_rows:
        rows = {0: "no rows", 1: "only one row"}.get(n, f"only {n} rows")
        raise ValueError(f"{name} has {rows}; it needs at least {min_rows}. Rows are samples.")
    if m == 0:
        raise ValueError(f"{name} has no columns; it needs one for each variable.")
    if like is not None and m != (expected := like if isinstance(like, int) else len(like)):
        raise ValueError(f"{name} has {m} columns, but {expected} are expected. Rows are samples.")

    if is_instance(table.data, "numpy.ma", "MaskedArray"):
        table.data = _unmasked(table)
    if table.data.dtype.kind not in REAL_KINDS:
        table.data = _numbers(table)
    return table


def is_instance(value: Any, module: str, name: str) -> bool:
    """Test for a type without importing its module: if nobody has, ``value`` is not of it."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _from_array(X: Any, min_rows: int, name: str) -> Table:
    if hasattr(X, "toarray"):
        raise TypeError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    rows = X if isinstance(X, list | tuple) else ()
    records = rows and (isinstance(rows[0], dict) or is_instance(rows[0], "pandas", "Series"))
    if records or getattr(getattr(X, "dtype", None), "names", None):
        raise TypeError(f"{name} holds records with named fields. Pass pandas.DataFrame({name}).")
    masked = any(is_instance(part, "numpy.ma", "MaskedArray") for part in (X, *rows))
    try:
        values = np.ma.asarray(X) if masked else np.asarray(X)
    except ValueError:
        raise ValueError(
            f"{name} is ragged: {_uneven_row(X)}. Give every row one number for each variable."
        ) from None
    # NumPy turns numbers beside text into text, and rounds large integers beside floats.
    rounded = rows and not masked and values.dtype.kind == "f" and (np.abs(values) >= EXACT).any()
    if values.dtype.kind in "US" or rounded:
        values = np.asarray(X, dtype=object)
    if values.ndim == 0:
        raise TypeError(
            f"{name} must be a table of numbers (an array, a list of rows or a DataFrame), "
            f"not {type(X).__name__}."
        )
    if values.shape == (0,):
        values = values.reshape(0, 0)
    single = values.ndim == 1 and min_rows <= 1
    if single:
        values = values[np.newaxis]
    if values.ndim != 2:
        fix = "(-1, 1) for one variable" if values.ndim == 1 else f"({len(values)}, -1)"
        raise ValueError(
            f"{name} is {values.ndim}-D, with shape {values.shape}; it must be 2-D, with a row "
            f"for each sample. Reshape it, for example to {fix}."
        )
    return Table(values, precision=_precision(values.dtype), single=single)


def _uneven_row(rows: Any) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for i, length in enumerate(lengths):
        if length != lengths[0]:
            return f"row 0 has length {lengths[0]} and row {i} has length {length}"
    return "some of its entries are themselves lists"


def _from_frame(frame: pd.DataFrame, like: Any, name: str) -> Table:
    if like is not None and not isinstance(like, int) and frame.columns.tolist() != list(like):
        frame = _matched(frame, list(like), name)
    dtypes = frame.dtypes.tolist()
    for label, dtype in zip(frame.columns.tolist(), dtypes, strict=True):
        if not isinstance(dtype, np.dtype) and dtype.name == "category":
            raise TypeError(
                f"{name} must hold real numbers, but column {label!r} holds categories. "
                "Leave the column out, or convert it."
            )
    precisions = {dtype: _precision(dtype) for dtype in set(dtypes)}
    precision = np.array([precisions[dtype] for dtype in dtypes])
    numeric = frame.size > 0 and all(dtype.kind in REAL_KINDS for dtype in precisions)
    data = _frame_data(frame, len(precisions) == 1) if numeric else frame.to_numpy(dtype=object)
    return Table(data, frame.columns, frame.index, precision)


def _frame_data(frame: pd.DataFrame, one_dtype: bool) -> NDArray[Any] | SeparateColumns:
    """Return the numbers of a numeric frame, neither rounding them nor copying a long one."""
    long = frame.size > 2**17 and len(frame) > 20 * frame.shape[1]
    if not long or (one_dtype and _is_one_array(frame)):
        values = frame.to_numpy()
        # Joining integers with floats rounds those beyond 2**53.
        if values.dtype.kind in REAL_KINDS and (one_dtype or np.abs(values).max() < EXACT):
            return values
    columns = [_column_values(column) for _, column in frame.items()]
    dtype = np.result_type(*{column.dtype for column in columns})
    if dtype.kind == "f" and any(_beyond_double(column) for column in columns):
        dtype = np.dtype(np.longdouble)
    separate = SeparateColumns(columns, dtype)
    return separate if long else separate[:]


def _is_one_array(frame: pd.DataFrame) -> bool:
    """Tell whether pandas holds the frame in one piece, so that ``to_numpy`` copies nothing."""
    return np.may_share_memory(frame.iloc[:1].to_numpy(), frame.iloc[:1, :1].to_numpy())


def _column_values(column: pd.Series) -> NDArray[Any]:
    values = column.to_numpy()
    return values if values.dtype != object else column.to_numpy(float, na_value=np.nan)


def _beyond_double(column: NDArray[Any]) -> bool:
    return column.dtype.kind in "iu" and max(int(column.max()), -int(column.min())) > 2**53


def _matched(frame: pd.DataFrame, names: list[Any], name: str) -> pd.DataFrame:
    missing = [label for label in names if label not in frame.columns]
    if missing:
        raise ValueError(
            f"{name} lacks the columns {missing[:10]}; it has {frame.columns[:10].tolist()}. "
            "Labelled data is matched by name: rename them, or pass a plain array."
        )
    # By position, since pandas would take the labels False and True for a mask.
    labels: Any = np.fromiter(names, dtype=object)
    matched = frame.take(frame.columns.get_indexer_for(labels), axis=1)
    if matched.columns.has_duplicates:
        twice = matched.columns[matched.columns.duplicated()].tolist()[0]
        raise ValueError(f"{name} cannot be matched by name: {twice!r} names two columns.")
    return matched


def _precision(dtype: Any) -> float:
    if dtype.kind in "biu":
        return 0.0
    bits = 8 * getattr(dtype, "itemsize", 8) if dtype.kind == "f" else 64
    return {16: 2.0**-10, 32: 2.0**-23}.get(bits, EPS)


def _numbers(table: Table) -> NDArray[Any]:
    """Convert Python objects to numbers, naming the first entry that is not one."""
    values = np.asarray(table.data)
    if values.dtype.kind != "O":
        what = "complex numbers" if values.dtype.kind == "c" else f"values of type {values.dtype}"
        raise TypeError(f"{table.name} holds {what}; it must hold real numbers.")
    numbers: Any = np.full(values.shape, np.nan, dtype=np.longdouble)
    blank = getattr(sys.modules.get("pandas"), "NA", None)
    for (i, j), entry in np.ndenumerate(values):
        if entry is None or entry is blank:
            continue
        is_complex = isinstance(entry, complex | np.complexfloating)
        if is_complex or not isinstance(entry, Number | np.bool_):
            what = "text" if isinstance(entry, str | bytes) else type(entry).__name__
            raise TypeError(
                f"{table.name} must hold real numbers, but {table.column_name(j)} has {what} "
                f"({entry!r} in {table.row_name(i)}). Leave the column out, or convert it."
            )
        # A long double keeps more of a Decimal's digits than float() would.
        numbers[i, j] = str(entry) if is_instance(entry, "decimal", "Decimal") else entry
        if isinstance(entry, int) and int(numbers[i, j]) != entry:
            raise ValueError(
                f"{table.name} has an integer too long to hold exactly at {table.row_name(i)}, "
                f"{table.column_name(j)}. Subtract a constant from the column, or use floats."
            )
    return numbers


def _unmasked(table: Table) -> NDArray[Any]:
    data: Any = table.data
    if not np.ma.is_masked(data):
        return np.asarray(data)
    if not table.gaps:
        raise table.gap_error("a masked (missing) value", *np.argwhere(data.mask)[0])
    return np.asarray(data.astype(np.float64).filled(np.nan))
