"""Recognize totals, ranks and summary rows by their values, whatever they are called.

A real subject or student can fit by luck, above all in a tiny class. So a fit counts only if a
rough estimate of that luck is below ``CHANCE``, or the label points the same way.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
CHANCE = 1e-5


def last_place(values: Array) -> Array:
    """Return the unit of each number's last decimal place, down to a millionth.

    Examples
    --------
    >>> last_place(np.array([70.0, 70.25])).tolist()
    [1.0, 0.01]
    """
    unit = np.full(values.shape, 1e-6)
    for places in range(5, -1, -1):
        unit[np.round(values, places) == values] = 1 / 10**places
    return unit


def counts_rows(values: Array) -> bool:
    """Tell whether a column runs 1, 2, 3, ... or 0, 1, 2, ..."""
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def is_rank(values: Array, totals: list[Array]) -> bool:
    """Tell whether a column holds places in the class, such as 1, 2, 2, 4.

    ``totals`` are what it may rank. The first is the sum of the other columns.
    """
    known = ~np.isnan(values)
    places = pd.Series(values[known])
    if not len(places) or places.min() != 1 or places.max() > len(values):
        return False
    distinct = places.nunique()
    # Whatever was ranked, no subject takes every place from 1 on in so orderly a way.
    if distinct >= 12 and (places.rank(method="min") == places).all():
        return True
    if distinct >= 12 and distinct == places.max() and np.ptp(totals[0][known]) > 0:
        return bool(places.corr(pd.Series(totals[0][known]).rank()) < -0.9)
    return distinct >= 6 and any(
        (pd.Series(-total[known].round(6)).rank(method=ties) == places).mean() >= 0.9
        for total in totals
        for ties in ("min", "dense", "first")
    )


def find_totals(marks: Array, suspect: list[bool]) -> dict[int, str]:
    """Return the columns that are a sum or an average of their neighbours, with the reason."""
    found: dict[int, str] = {}
    n, m = marks.shape
    filled, known = np.nan_to_num(marks), ~np.isnan(marks)
    for order in (range(m), range(m - 1, -1, -1)):  # a total may follow its parts or lead them
        parts: list[int] = []
        running = np.zeros((2, n))  # each student's sum and number of marks so far
        starts = [(0, running)]  # a total starts at the first subject or after the last total
        for j in (j for j in order if j not in found):
            for start, before in starts:
                if reason := _sum_or_mean(marks, j, parts[start:], running - before, suspect[j]):
                    found[j] = reason
            if j in found:
                starts[1:] = [starts[-1], (len(parts), running)]
            else:
                parts.append(j)
                running = running + [filled[:, j], known[:, j]]
    # Fitting weights costs more, so it is tried only where a final mark would be.
    rest = [j for j in range(m) if j not in found]
    for j in sorted({*rest[-3:], *[j for j in rest if suspect[j]][-5:]}):
        if _is_weighted(marks[:, j], marks[:, [k for k in rest if k < j and k not in found]]):
            found[j] = "a weighted total of other columns"
    return found


def _sum_or_mean(marks: Array, j: int, parts: list[int], run: Array, suspect: bool) -> str:
    """Say whether column j is the sum or the mean of the parts, or return ""."""
    values, (total, count) = marks[:, j], run
    if len(parts) < 2:
        return ""
    unit = last_place(values[:100]).min(where=~np.isnan(values[:100]), initial=1)
    for name, guess in (("sum", total), ("average", total / np.maximum(count, 1))):
        fits = np.abs(values - guess) <= 0.501 * unit
        # Teachers treat a missing mark in many ways, so only complete rows have to fit.
        must = (count == len(parts)) & ~np.isnan(values)
        if fits.sum() >= 2 and fits[must].all() and (must.sum() >= 2 or fits.mean() > 0.9):
            table = np.nan_to_num(marks[np.flatnonzero(fits)[:200]][:, [j, *parts]])
            if (suspect and name == "sum") or _luck(table, unit, 0) < (0.1 if suspect else CHANCE):
                return f"the {name} of other columns"
    return ""


def _is_weighted(values: Array, parts: Array) -> bool:
    """Tell whether the values are, to rounding, a sum of the parts with positive weights."""
    table = np.column_stack([values, parts[:, ~np.isnan(parts).all(axis=0)]])
    table = table[~np.isnan(table).any(axis=1)][: table.shape[1] + 200]
    if not 3 <= table.shape[1] <= len(table) - 4:
        return False
    weights = np.linalg.lstsq(table[:, 1:], table[:, 0])[0]
    unit = last_place(table[:, 0]).min()
    fits = np.abs(table[:, 1:] @ weights - table[:, 0]).max() <= 0.75 * unit
    return bool(fits and weights.min() > -0.02 and _luck(table, 3 * unit, len(weights)) < CHANCE)


def _luck(table: Array, unit: float, fitted: int) -> float:
    """Estimate the chance that a real subject, in column 0, fits the others to within a unit."""
    table = np.unique(table, axis=0)  # students with the same marks are no new evidence
    centred = table - table.mean(axis=0)
    own, others = centred[:, 0], centred[:, 1:]
    # Subjects are correlated: only the spread that no single other one explains could miss.
    explained = (own @ others) ** 2 / np.maximum((others**2).sum(axis=0), 1e-300)
    spread = np.sqrt(max(float(own @ own - explained.max()), 0) / len(table))
    return float(unit / max(2 * spread, unit)) ** max(len(table) - fitted, 0)


def statistics(marks: Array) -> dict[str, Array]:
    """Return what a teacher might write under each column."""
    table = pd.DataFrame(marks)
    found = {
        "mean": table.mean(),
        "sum": table.sum(),
        "standard deviation": table.std(),
        "median": table.median(),
        "maximum": table.max(),
        "minimum": table.min(),
        "count": table.count(),
    }
    return {name: values.to_numpy() for name, values in found.items()}


def summarizes(row: Array, above: dict[str, Array], label: str) -> tuple[str, bool]:
    """Return the statistic that a row equals ("" if none), and whether luck is ruled out."""
    unit = last_place(row)
    # A row labelled "Max" is a summary only if it is the maximum, and likewise for the others.
    for name in [name for name in above if name.startswith(label)] or above:
        fits = np.abs(row - above[name]) <= 0.501 * unit
        if fits.any() and fits.sum() >= 0.75 * (~np.isnan(row)).sum():
            luck = np.prod((unit / np.fmax(above["standard deviation"], unit))[fits])
            # A student may well tie with the best, the worst or the rounded mean.
            telling = name == "sum" or (
                name in ("mean", "standard deviation") and unit[fits].min() < 1
            )
            return name, bool(telling and luck < CHANCE)
    return "", False
