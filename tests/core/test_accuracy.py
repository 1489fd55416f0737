"""The accuracy promise, against exact arithmetic on seeded inputs of every awkward kind."""

import numpy as np
import pytest

import pcalib
from tests.core.exact import assert_promise, eigenvalues_of, exact_eigenvalues, rational

LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    lambda X: X[::-1],
    lambda X: X.astype(X.dtype.newbyteorder()),
]


def with_spectrum(rng, n, singular_values, m=None):
    r = len(singular_values)
    noise = rng.normal(size=(n, r))
    U = np.linalg.qr(noise - noise.mean(axis=0)).Q
    return U * singular_values @ np.linalg.qr(rng.normal(size=(m or r, r))).Q.T


def awkward(seed):
    rng = np.random.default_rng(seed)
    n, m = int(rng.choice([2, 3, 5, 8, 12, 40, 300])), int(rng.integers(1, 11))
    kind = rng.choice(["graded", "spectrum", "collinear", "integers"])
    if kind == "integers":
        dtype = rng.choice(["int8", "uint8", "int16", "int32", "int64", "uint64"])
        limits = np.iinfo(dtype)
        width = min(limits.max - limits.min, 10 ** int(rng.integers(1, 19)))
        low = limits.min if rng.random() < 0.5 else limits.max - width
        X = rng.integers(low, low + width, size=(n, m), dtype=dtype, endpoint=True)
    elif kind == "collinear":
        r = rng.integers(1, m + 1)
        X = rng.integers(-99, 100, (n, r)) @ rng.integers(-3, 4, (r, m))
        X = X + rng.integers(0, 10 ** rng.integers(1, 13), m)
        X = X * 2.0 ** rng.integers(-20, 20, m) ** rng.integers(2)
    else:
        decay = 10 ** -np.sort(rng.uniform(0, rng.uniform(0, 9), min(n - 1, m)))
        X = with_spectrum(rng, n, decay if kind == "spectrum" else np.ones_like(decay), m)
        X = X + rng.integers(2) * rng.normal(size=m) * 10 ** rng.uniform(-1, 9)
        X = X * 10 ** (rng.uniform(-1, 1, m) * rng.uniform(0, 9 if kind == "graded" else 1))
        X = X.astype(rng.choice(["float64", "float64", "float32", "longdouble"]))
    if m > 1 and rng.random() < 0.2:
        X[:, rng.integers(m)] = X[0, 0]
    return LAYOUTS[rng.integers(len(LAYOUTS))](X)


@pytest.mark.parametrize("seed", range(250))
def test_default_meets_the_promise(seed):
    X = awkward(seed)
    center = seed % 5 > 0
    if center and (X[0] == X).all():
        with pytest.raises(ValueError, match="no variance"):
            pcalib.pca(X)
        return
    exact = exact_eigenvalues(X, center=center)
    for method in ("auto", "svd"):
        result = pcalib.pca(X, center=center, method=method)
        assert_promise(result.eigenvalues, exact)
        A = result.eigenvectors
        np.testing.assert_allclose(A.T @ A, np.eye(A.shape[1]), atol=1e-9)
    k = 1 + seed % result.n_components
    assert_promise(pcalib.pca(X, k, center=center).eigenvalues, exact)

    spread = np.asarray(X, dtype=float).std(axis=0)
    if (spread > 1e-6 * np.abs(np.asarray(X, dtype=float)).max(axis=0)).all():
        standardized = pcalib.pca(X, standardize=True)
        assert_promise(standardized.eigenvalues, exact_eigenvalues(X, standardize=True))


@pytest.mark.parametrize("smallest", [1e-4, 1e-6, 1.1e-8, 0])
@pytest.mark.parametrize("repeat", ["rows", "table", "columns"])
@pytest.mark.parametrize("seed", [1, 2])
def test_long_sums_of_repeated_values(seed, repeat, smallest):
    """Repeated values make rounding errors add up instead of cancelling."""
    rng = np.random.default_rng(seed)
    base = with_spectrum(rng, 7, [1, 0.5, 0.1, smallest or 0.05]) + 0.3 * seed**10
    if not smallest:
        base[:, 3] = 2 * base[:, 0]
    copies = 30_001
    exact = exact_eigenvalues(base) * copies
    if repeat == "columns":
        X, exact = np.repeat(base, copies, axis=1), np.append(exact, [0, 0])
    else:
        X = np.repeat(base, copies, axis=0) if repeat == "rows" else np.tile(base.T, copies).T
        exact *= 6 / (7 * copies - 1)
    for method in ("auto", "svd"):
        assert_promise(pcalib.pca(X, method=method).eigenvalues, exact)


def test_shift_chosen_from_unrepresentative_rows():
    X = np.random.default_rng(2).normal(size=(640, 3))
    X[::10] += 1e7  # Exactly the rows from which the shift is chosen.
    assert_promise(pcalib.pca(X).eigenvalues, exact_eigenvalues(X))


@pytest.mark.parametrize("seed", range(40))
def test_given_matrix_meets_the_promise(seed):
    rng = np.random.default_rng(seed)
    Z = with_spectrum(rng, 9, 10 ** -rng.uniform(0, 7, 6)) * 10 ** rng.uniform(0, seed % 9, 6)
    S = Z.T @ Z
    assert_promise(pcalib.from_covariance(S).eigenvalues, eigenvalues_of(rational(S)))


@pytest.mark.parametrize(
    ("shape", "singular_values", "route"),
    [
        ((200, 4), [1, 0.5, 0.1, 1e-2], "covariance"),
        ((200, 4), [1, 0.5, 0.1, 1e-7], "covariance"),
        ((200, 4), [1, 1e-3, 1e-6, 1e-10], "svd"),
        ((5, 40), [1, 0.5, 0.1, 1e-5], "gram"),
        ((5, 40), [1, 1e-3, 1e-6, 1e-10], "svd"),
    ],
)
def test_result_names_its_route(shape, singular_values, route):
    X = with_spectrum(np.random.default_rng(3), shape[0], singular_values, shape[1])
    result = pcalib.pca(X)
    assert result.method == route
    expected = np.square(singular_values) / (shape[0] - 1)
    np.testing.assert_allclose(result.eigenvalues, expected, rtol=1e-4)


@pytest.mark.parametrize("shape", [(1300, 900), (900, 1300)])
@pytest.mark.parametrize(
    ("singular_values", "offset", "routes"),
    [
        (0.7 ** np.arange(60), 0, {"krylov"}),
        (0.7 ** np.arange(60), 0.5, {"krylov"}),
        (0.7 ** np.arange(60), 1e4, {"krylov"}),
        ([1] * 3 + [0.5] * 30 + [0.1] * 30, 0, {"krylov"}),
        (np.linspace(1, 0.9, 800), 0, {"covariance", "gram"}),
        ([1, 0.1, 1e-3, 1e-5, 1e-7], 0, {"covariance", "gram", "svd"}),
    ],
    ids=["decaying", "some mean", "large mean", "tied", "flat", "steep"],
)
def test_few_components_of_a_large_table(shape, singular_values, offset, routes):
    n, m = shape
    X = with_spectrum(np.random.default_rng(4), n, singular_values, m - 1) + offset
    X = np.insert(X, 7, 3.3, axis=1)
    result = pcalib.pca(X, 5)
    assert result.method in routes
    expected = np.array(singular_values[:5])
    np.testing.assert_allclose(result.eigenvalues, expected**2 / (n - 1), rtol=1e-6)
    Y = result.transform(X) / expected
    np.testing.assert_allclose(Y.T @ Y, np.eye(5), atol=1e-6)


@pytest.mark.parametrize("seed", [5, 11])
def test_iteration_gives_the_loadings_and_signs_of_the_full_decomposition(seed):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(600, 8))
    X = factors @ rng.normal(size=(8, 250)) + rng.normal(size=(600, 250))
    X[:, :2] = np.outer(factors[:, 0], [10, -10])  # Tied for the largest entry.
    X[:, 2] *= 1e-6
    full = pcalib.pca(X, 2, method="svd")
    np.testing.assert_allclose(pcalib.pca(X, 2).loadings, full.loadings, atol=1e-6)


def test_iteration_does_not_start_from_the_simulations_own_numbers():
    Q = np.linalg.qr(np.random.default_rng(0).standard_normal((300, 300)).T).Q
    U = with_spectrum(np.random.default_rng(1), 600, np.ones(300))
    d = np.linspace(1.9, 0.1, 300)
    d[[0, 1, 100]] = 3, 2.9, 5
    assert pcalib.pca(U * d @ Q.T, 1).eigenvalues[0] == pytest.approx(25 / 599)


@pytest.mark.parametrize("shape", [(700, 500), (500, 700), (700, 350)])
@pytest.mark.parametrize("spread", [0, 1e-9, 1e-6])
def test_a_tie_with_more_copies_than_the_iteration_has_vectors(shape, spread):
    d = np.concatenate([1 + spread * np.arange(18)[::-1], 0.7 * 0.97 ** np.arange(200)])
    X = with_spectrum(np.random.default_rng(6), shape[0], d, shape[1])
    expected = d[:20] ** 2 / (shape[0] - 1)
    np.testing.assert_allclose(pcalib.pca(X, 20).eigenvalues, expected, rtol=1e-6)


def stretched(seed, shape):
    """Return a table of several blocks, and its exact eigenvalues, from a small one repeated."""
    rng = np.random.default_rng(seed)
    base = awkward(seed)
    while (base[0] == base).all() or len(base) > 12:
        base = awkward(rng.integers(10**6))
    (n, m), (rows, columns) = base.shape, -(-np.array(shape) // base.shape)
    X = base[np.ix_(rng.permutation(n * rows) % n, rng.permutation(m * columns) % m)]
    exact = exact_eigenvalues(base) * columns * rows * (n - 1) / (n * rows - 1)
    return LAYOUTS[rng.integers(len(LAYOUTS))](X), np.pad(exact, (0, m * columns - m))


@pytest.mark.parametrize("shape", [(40_000, 1), (2500, 40), (200, 400), (20, 6000)])
@pytest.mark.parametrize("seed", range(25))
def test_tables_of_many_blocks_meet_the_promise(seed, shape, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 1 + seed % 3)
    monkeypatch.setattr(pcalib.threads, "WORTH_A_THREAD", 10**5)
    X, exact = stretched(seed, shape)
    result = pcalib.pca(X)
    assert_promise(result.eigenvalues, exact)
    A = result.eigenvectors
    np.testing.assert_allclose(A.T @ A, np.eye(A.shape[1]), atol=1e-9)
    assert result.reconstruction_error(X).max() < 1e-12 * exact[0]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("unit", [1, 2.0**-900, 2.0**900])
def test_a_standardized_table_of_many_strips(unit, layout, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 2)
    monkeypatch.setattr(pcalib.threads, "WORTH_A_THREAD", 10**5)
    rng = np.random.default_rng(3)
    Z = rng.normal(size=(30, 30_001))
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0, ddof=1)
    _, d, Vt = np.linalg.svd(Z / np.sqrt(29), full_matrices=False)
    X = (Z + 50) * rng.uniform(1, 1000, Z.shape[1]) * unit
    result = pcalib.pca(layout(X), 5, standardize=True)
    assert result.method == "gram"
    np.testing.assert_allclose(result.eigenvalues, d[:5] ** 2, rtol=1e-10)
    np.testing.assert_allclose(np.abs(result.eigenvectors), np.abs(Vt[:5].T), atol=1e-10)


def test_signs_of_many_long_eigenvectors(monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 3)
    monkeypatch.setattr(pcalib.threads, "WORTH_A_THREAD", 10**5)
    X = np.random.default_rng(4).normal(size=(40, 5000))
    A = pcalib.pca(X).eigenvectors
    assert (A[np.abs(A).argmax(axis=0), np.arange(39)] > 0).all()
    np.testing.assert_allclose(A, pcalib.pca(X, method="svd").eigenvectors, atol=1e-9)


def test_two_points_repeated_in_unequal_units_have_one_component():
    X, exact = stretched(1690, (40_000, 1))
    assert len(np.unique(X, axis=0)) == 2
    assert_promise(pcalib.pca(X).eigenvalues, exact)


def test_a_covariance_near_the_largest_double():
    X = np.array([[1e160], [1.0000001e160]])
    np.testing.assert_allclose(pcalib.covariance(X), [exact_eigenvalues(X)])


def test_a_constant_column_of_the_largest_double():
    d = 0.7 ** np.arange(30)
    X = with_spectrum(np.random.default_rng(8), 900, d, 800) * 1000
    result = pcalib.pca(np.insert(X, 3, np.finfo(float).max, axis=1), 3)
    assert result.method == "krylov"
    np.testing.assert_allclose(result.eigenvalues, (1000 * d[:3]) ** 2 / 899)


@pytest.mark.parametrize("shape", [(90, 30), (30, 90)])
@pytest.mark.parametrize("hidden", [0, 2.0**-14, 2.0**-21])
def test_one_small_eigenvalue_among_many_zeros(shape, hidden):
    rng = np.random.default_rng(7)
    X = rng.integers(-3, 4, (shape[0], 3)) @ rng.integers(-3, 4, (3, shape[1])) + 100.0
    X[5, 7] += 16 * hidden
    result = pcalib.pca(X)
    # Centred rows have the same nonzero eigenvalues whichever way round they are multiplied.
    Z = rational(X) - rational(X).sum(axis=0) / len(X)
    square = Z.T @ Z if shape[0] > shape[1] else Z @ Z.T
    assert_promise(result.eigenvalues, eigenvalues_of(square / (len(X) - 1)))
    assert np.count_nonzero(result.eigenvalues) == 3 + bool(hidden)
    assert hidden or result.method != "svd"


@pytest.mark.parametrize("seed", range(10))
def test_unequal_units_stay_on_the_fast_route(seed):
    rng = np.random.default_rng(seed)
    X = with_spectrum(rng, 60, np.geomspace(1, 0.02, 8)) + rng.normal(size=8)
    X *= rng.permutation(np.geomspace(1, 10 ** (4 + seed / 4), 8))
    result = pcalib.pca(X)
    assert result.method == "covariance"
    np.testing.assert_allclose(result.eigenvalues, exact_eigenvalues(X), rtol=1e-6)


@pytest.mark.parametrize("method", ["auto", "svd"])
def test_rows_shared_between_threads(method, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 3)
    base = with_spectrum(np.random.default_rng(5), 7, [1, 0.1, 1e-3, 1e-7]) + 1000
    copies = 60_001
    X = np.repeat(base, copies, axis=0)
    result = pcalib.pca(X, method=method)
    assert_promise(result.eigenvalues, exact_eigenvalues(base) * 6 * copies / (7 * copies - 1))
    np.testing.assert_allclose(result.transform(X).var(axis=0, ddof=1), result.eigenvalues, 1e-6)
