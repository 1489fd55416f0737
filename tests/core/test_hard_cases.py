"""Small inputs that other tools get wrong, most of them silently."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcalib
from pcalib import datasets
from tests.core.exact import exact_eigenvalues

B = np.array([[6.0, 8], [-6, -8], [-4, 3], [4, -3]])
B20 = np.tile(B, (5, 1))
B20_EIGENVALUES = np.array([1000, 250]) / 19
MARKS = datasets.marks()

every_method = pytest.mark.parametrize("method", ["auto", "eig", "svd"])


@every_method
@pytest.mark.parametrize(
    ("X", "factor"),
    [
        (B20 + 1e9, 1),
        (B20 + 1e15, 1),
        (np.float32(B20 + 1e4), 1),
        (np.float16(B20 + 100), 1),
        (np.int8(10 * B20), 100),
        (np.uint8(10 * B20 + 100), 100),
        (np.int64(B20) + 2**62 + 77, 1),
        (pd.DataFrame(np.int64(B20) + [2**62, 0]).astype({1: float}), 1),
        ([[17 * 10**17 + int(a), float(b)] for a, b in B20], 1),
        ([[Decimal(10**17 + int(a)), b] for a, b in B20], 1),
        (B20 * 1e150, 1e300),
        (B20 * 1e-140, 1e-280),
    ],
)
def test_offsets_types_and_units(X, factor, method):
    result = pcalib.pca(X, method=method)
    assert_allclose(result.eigenvalues, factor * B20_EIGENVALUES, rtol=1e-9)
    assert_allclose(np.trace(pcalib.covariance(X)), factor * 1250 / 19, rtol=1e-9)
    scores = np.asarray(result.transform(X))[:4] / np.sqrt(factor)
    assert_allclose(scores, [[10, 0], [-10, 0], [0, -5], [0, 5]], atol=1e-8)


def test_nearly_collinear():
    X = np.tile([[1, 1], [-1, -1], [1e-9, -1e-9], [-1e-9, 1e-9]], (5, 1))
    assert_allclose(pcalib.pca(X).eigenvalues, [20 / 19, 20e-18 / 19], rtol=1e-6)


@pytest.mark.parametrize("digits", [6, 10, 13, 18])
@pytest.mark.parametrize(("rows", "position"), [(88, 0), (88, 2), (88, 5), (5, 3)])
def test_very_unequal_scales(digits, rows, position):
    huge = np.random.default_rng(0).integers(10 ** (digits - 1), 10**digits, rows)
    X = np.insert(MARKS.to_numpy(float)[:rows], position, huge, axis=1)
    result = pcalib.pca(X)
    assert_allclose(result.eigenvalues, exact_eigenvalues(X)[: result.n_components], rtol=1e-7)
    assert_allclose(result.communalities, 1)


@every_method
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("marks", [MARKS, MARKS / 7 + 1000])
def test_total_among_the_columns(marks, standardize, method):
    X = marks.assign(total=marks.sum(axis=1))
    result = pcalib.pca(X, standardize=standardize, method=method)
    assert result.eigenvalues[5] == 0 < result.eigenvalues[4]
    with pytest.raises(ValueError, match="PC6.*n_components=5"):
        result.transform(X, whiten=True)
    assert pcalib.pca(X, threshold=1, method=method).n_components == 5
    assert pcalib.from_covariance(X.cov(), standardize=standardize).eigenvalues[5] == 0


@every_method
def test_fewer_rows_than_columns(method):
    assert_allclose(pcalib.pca(MARKS[:3], method=method).eigenvalues, [104.87, 21.46], atol=0.005)


@pytest.mark.parametrize("standardizing", [pcalib.standardize, pcalib.correlation, None])
@pytest.mark.parametrize("copies", [1, 50])
@pytest.mark.parametrize(
    "constant",
    [[7, 7], [0, 0], [0.1, 0.1], [0.3, 0.1 + 0.2], np.float32([1, 1.0000001]), [1e300, 1e300]],
)
def test_constant_column_is_not_standardized(constant, copies, standardizing):
    X = pd.DataFrame(np.tile(B20, (copies, 1))).assign(flat=np.tile(constant, 10 * copies))
    with pytest.raises(ValueError, match="column 'flat'.*constant"):
        standardizing(X) if standardizing else pcalib.pca(X, standardize=True)


@every_method
def test_constant_column_is_a_component_of_zero_variance(method):
    result = pcalib.pca(np.insert(B20, 1, 0.1, axis=1), method=method)
    assert_allclose(result.eigenvalues, [*B20_EIGENVALUES, 0])
    assert_allclose(result.eigenvectors, [[0.6, 0.8, 0], [0, 0, 1], [0.8, -0.6, 0]])
    assert (result.loadings[1] == 0).all()


@every_method
@pytest.mark.parametrize("units", [[1e200, 1e-200], [1e307, 1], [1e-170, 1e-300]])
def test_extreme_units_standardize(units, method):
    r = np.corrcoef(B20.T)[0, 1]
    result = pcalib.pca(B20 * units, standardize=True, method=method)
    assert_allclose(result.eigenvalues, [1 + r, 1 - r])
    assert_allclose(result.transform(B20 * units).var(axis=0, ddof=1), [1 + r, 1 - r])


@pytest.mark.parametrize("function", [pcalib.pca, pcalib.covariance])
@pytest.mark.parametrize(("unit", "word"), [(1e160, "overflows"), (1e-170, "underflows")])
def test_variance_out_of_range_is_refused(function, unit, word):
    with pytest.raises(ValueError, match=word):
        function(B20 * unit)


@every_method
@pytest.mark.parametrize("value", [0, 1, 0.1])
def test_no_variance(value, method):
    with pytest.raises(ValueError, match="no variance"):
        pcalib.pca(np.full((7, 2), value), method=method)


@every_method
@pytest.mark.parametrize("factor", [1, 0.7, 0.1, 3e5])
def test_threshold_met_exactly(factor, method):
    assert pcalib.pca(factor * B, threshold=0.8, method=method).n_components == 1
    assert pcalib.pca(factor * B, threshold=0.800001, method=method).n_components == 2


def test_threshold_met_to_within_the_rounding_of_the_input():
    assert pcalib.pca(0.1 * B + 1e6, threshold=0.8).n_components == 1
    assert pcalib.pca(np.float32(0.7 * B), threshold=0.8).n_components == 1
    assert pcalib.pca(B, threshold=np.float32(0.8)).n_components == 1


@every_method
def test_tied_entries_give_steady_signs(method):
    rng = np.random.default_rng(0)
    X = MARKS.to_numpy()[:, :2]
    for _ in range(200):
        A = pcalib.pca(rng.permutation(X), standardize=True, method=method).eigenvectors
        assert_allclose(A * np.sqrt(2), [[1, 1], [1, -1]])


def test_flat_spectrum():
    X = np.random.default_rng(0).normal(size=(200, 60))
    assert_allclose(pcalib.pca(X, 2).eigenvalues, np.linalg.eigvalsh(np.cov(X.T))[:-3:-1])


@pytest.mark.parametrize("units", [[1, 1, 1], [1e9, 1, 1e-9]])
@pytest.mark.parametrize(
    ("S", "message"),
    [
        ([[2, 1, 0], [0, 2, 0], [0, 0, 1]], "not symmetric"),
        ([[1, 0, 0], [0, 2, 1], [0, 0, 2]], "not symmetric"),
        ([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]], "not positive semidefinite"),
        ([[1, 0, 0], [0, 0, 1], [0, 1, 1]], "not positive semidefinite"),
        ([[1, 0, 0], [0, -1, 0], [0, 0, 1]], "negative"),
        (np.zeros((3, 3)), "no variance"),
    ],
)
def test_not_a_covariance_in_any_units(S, message, units):
    with pytest.raises(ValueError, match=message):
        pcalib.from_covariance(S * np.outer(units, units))


def test_whitening_in_tiny_units():
    X = np.array([[1, 1], [-1, -1], [1e-9, -1e-9], [-1e-9, 1e-9]]) * 1e-300
    white = pcalib.pca(X, standardize=True).transform(X, whiten=True)
    assert_allclose(np.cov(white.T), np.eye(2), atol=1e-5)


@pytest.mark.parametrize("fitted", [1e-140, 1, 1e153])
@pytest.mark.parametrize("unit", [1e-170, 1, 1e170])
def test_cos2_of_a_row_whose_square_is_out_of_range(fitted, unit):
    rows = np.array([[12, 16], [14, 2]]) * unit
    shares = pcalib.pca(B20 * fitted, center=False).cos2(rows)
    assert_allclose(shares, [[1, 0], [0.5, 0.5]], atol=1e-12)
