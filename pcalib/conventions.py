"""The choices that the mathematics leaves open, made once for every route."""

from numbers import Integral, Real

import numpy as np

from pcalib.table import Matrix, Vector

#: Contributions closer than this to a threshold have reached it.
ROUNDING = 1e-12

#: Entries of an eigenvector whose magnitudes agree this closely, relatively, are tied. Rounding
#: is divided by the gap between eigenvalues on its way into an eigenvector, hence the margin.
TIE = 1e-8


def fix_signs(vectors: Matrix, out: Matrix | None = None) -> Matrix:
    """Flip each column so that its largest entry is positive; among tied entries, the first.

    The answer is a new array, unless ``out`` is given to hold it.

    Examples
    --------
    >>> fix_signs(np.array([[0.6, -1.0], [-0.8, 1.0]]))
    array([[-0.6,  1. ],
           [ 0.8, -1. ]])
    """
    high, low = np.maximum.reduce(vectors), np.minimum.reduce(vectors)
    leading = high + low
    if np.count_nonzero(np.abs(leading) <= TIE * high):
        tied = np.abs(vectors) >= (1 - TIE) * np.maximum(high, -low)
        leading = vectors[tied.argmax(axis=0), np.arange(len(leading))]
    signed = np.multiply(vectors, np.copysign(1.0, leading), out=out)
    signed += 0.0  # Turns -0.0 into 0.0.
    return signed


def count_reaching(contribution: Vector, threshold: float, slack: float = ROUNDING) -> int:
    """Return the fewest components whose contributions add up to ``threshold``.

    Examples
    --------
    >>> count_reaching(np.array([0.7, 0.1, 0.1, 0.1]), 0.8)
    2
    """
    if threshold == 1:
        # All of the variance means every component that has any, however little.
        return int(np.count_nonzero(contribution))
    # In floating point 0.7 + 0.1 is a hair under 0.8, so compare with some slack.
    short = np.cumsum(contribution) < float(threshold) - slack
    return min(int(np.count_nonzero(short)) + 1, len(contribution))


def check_request(n_components: int | None, threshold: float | None, available: int) -> int:
    """Return how many components must be computed to honour a count or a threshold."""
    if threshold is not None:
        if n_components is not None:
            raise ValueError("Give n_components or threshold, not both.")
        if isinstance(threshold, bool) or not isinstance(threshold, Real):
            raise TypeError(f"threshold must be a number such as 0.9, not {threshold!r}.")
        if not 0 < float(threshold) <= 1:
            raise ValueError(
                f"threshold must be above 0 and at most 1, not {threshold}. For 90%, give 0.9."
            )
    if n_components is None:
        return available
    if isinstance(n_components, bool) or not isinstance(n_components, Integral):
        raise TypeError(
            f"n_components must be a whole number, not {n_components!r}. "
            "To keep a share of the variance, give threshold= instead."
        )
    if not 1 <= n_components <= available:
        raise ValueError(
            f"n_components must be between 1 and {available} for this data, not {n_components}."
        )
    return int(n_components)


def component_names(count: int) -> list[str]:
    """Return the labels ``PC1``, ``PC2``, ... of the first ``count`` components."""
    return [f"PC{k}" for k in range(1, count + 1)]
