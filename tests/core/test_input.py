"""What is accepted, what is refused, and what the messages say."""

import copy
import dataclasses
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import pcalib
from pcalib import datasets

MARKS = datasets.marks()
RESULT = pcalib.pca(MARKS)


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        ([[1, 2]], ValueError, "only one row"),
        ([], ValueError, "no rows"),
        (MARKS[:0], ValueError, "no rows"),
        (MARKS[[]], ValueError, "no columns"),
        ([1, 2, 3], ValueError, "1-D"),
        (MARKS["algebra"], ValueError, "1-D"),
        (np.ones((2, 2, 2)), ValueError, "3-D"),
        ([[1, 2], [3, 4], [5]], ValueError, "ragged.*row 2"),
        ([[1, 2j], [3, 4]], TypeError, "complex"),
        (MARKS.assign(z=1j), TypeError, "complex"),
        ([[1, 2], [3, "4"]], TypeError, "column 1 has text.*row 1"),
        (MARKS.assign(name="x"), TypeError, "column 'name' has text"),
        (MARKS.assign(day=pd.Timestamp(2020, 1, 1)), TypeError, "column 'day'"),
        (np.ones((2, 2), dtype="datetime64[s]"), TypeError, "datetime"),
        (MARKS.astype({"algebra": "category"}), TypeError, "'algebra' holds categories"),
        (MARKS.to_records(), TypeError, "pandas.DataFrame"),
        ([[10**30 + 1, 1], [10**30, 2]], ValueError, "too long"),
        ("marks.csv", TypeError, "not str"),
        (None, TypeError, "table of numbers"),
        (scipy.sparse.eye(3), TypeError, "sparse"),
        (np.broadcast_to(0.0, (20_001, 20_001)), ValueError, "at most 20,000"),
    ],
)
def test_not_a_table_of_numbers(X, error, message):
    with pytest.raises(error, match=message):
        pcalib.pca(X)


@pytest.mark.parametrize(
    "function",
    [pcalib.pca, pcalib.covariance, pcalib.standardize, pcalib.pca([[0, 1], [1, 0]]).transform],
)
@pytest.mark.parametrize(
    "X",
    [
        [[1, 2], [3, 5], [4, np.nan]],
        [[1, 2], [3, 5], [4, -np.inf]],
        [[1, 2], [3, 5], [4, None]],
        np.ma.masked_equal([[1, 2], [3, 5], [4, 9]], 9),
        np.ma.masked_equal([[1, 2], [3, 5], [4, 9]], 9).astype(object),
        list(np.ma.masked_equal([[1, 2], [3, 5], [4, 9]], 9)),
        pd.DataFrame([[1, 2], [3, 5], [4, None]], dtype="Int64"),
    ],
)
def test_gaps_are_located(X, function):
    with pytest.raises(ValueError, match="row 2, column 1.*predict_missing"):
        function(X)


def test_gap_in_a_large_table_is_located_by_label():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(400_000, 3)), columns=list("abc"))
    X.index += 1000
    X.loc[399_999, "b"] = np.inf
    with pytest.raises(ValueError, match="infinite value at row 399999, column 'b'"):
        pcalib.pca(X)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"n_components": 0}, ValueError, "between 1 and 5"),
        ({"n_components": 6}, ValueError, "between 1 and 5"),
        ({"n_components": 0.9}, TypeError, "threshold="),
        ({"n_components": True}, TypeError, "whole number"),
        ({"threshold": 90}, ValueError, "0.9"),
        ({"threshold": 0}, ValueError, "above 0"),
        ({"threshold": np.nan}, ValueError, "above 0"),
        ({"threshold": "0.9"}, TypeError, "number"),
        ({"n_components": 2, "threshold": 0.9}, ValueError, "not both"),
        ({"method": "qr"}, ValueError, "'svd'"),
        ({"standardize": True, "center": False}, ValueError, "centring"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        pcalib.pca(MARKS, **options)


@pytest.mark.parametrize(
    "X",
    [
        MARKS.to_numpy().tolist(),
        MARKS.astype("Int64"),
        MARKS.astype(object),
        MARKS.astype({"algebra": "float32", "vectors": "uint8"}),
        np.ma.array(MARKS),
    ],
)
def test_containers_agree(X):
    assert_allclose(pcalib.pca(X).eigenvectors, RESULT.eigenvectors)


def test_labelled_input_is_matched_by_name():
    shuffled = MARKS[MARKS.columns[::-1]].assign(note="text")
    scores = RESULT.transform(shuffled)
    pd.testing.assert_frame_equal(scores, RESULT.transform(MARKS))
    assert_allclose(RESULT.transform(shuffled.iloc[3]), scores.iloc[3])
    pd.testing.assert_frame_equal(RESULT.inverse_transform(scores.iloc[:, ::-1]), 1.0 * MARKS)
    with pytest.raises(ValueError, match="lacks the columns.*algebra"):
        RESULT.transform(MARKS.drop(columns="algebra"))
    with pytest.raises(ValueError, match="names two columns"):
        RESULT.transform(pd.concat([MARKS, MARKS["algebra"]], axis=1))
    with pytest.raises(ValueError, match="4 columns, but 5"):
        RESULT.transform(np.ones((3, 4)))

    given = pcalib.from_covariance(MARKS.cov()[::-1], mean=MARKS.mean()[::-1])
    pd.testing.assert_frame_equal(given.transform(MARKS), scores)


@pytest.mark.parametrize("method", ["auto", "eig", "svd"])
@pytest.mark.parametrize("shape", [(400, 3), (4, 30)])
def test_input_is_untouched_and_result_is_immutable(shape, method):
    X = np.random.default_rng(0).normal(size=shape)
    before = X.copy()
    result = pcalib.pca(X, standardize=True, method=method)
    result.transform(X), result.cos2(X), result.reconstruction_error(X)
    assert_array_equal(X, before)
    assert X.flags.writeable
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.eigenvalues = None
    for name in ("eigenvalues", "eigenvectors", "loadings", "communalities", "contribution"):
        with pytest.raises(ValueError, match="read-only"):
            getattr(result, name)[0] = 0
        assert not getattr(copy.deepcopy(result), name).flags.writeable


def peak_bytes(job):
    job()  # Imports and caches are not the job's memory.
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("cores", [1, 4])
@pytest.mark.parametrize("method", ["auto", "svd"])
@pytest.mark.parametrize("kind", ["memmap", "float32", "frame", "by column"])
def test_tall_data_is_not_copied(kind, method, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: cores)
    X = np.random.default_rng(0).normal(1000, 1, size=(400_000, 20))
    expected = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]
    if kind == "memmap":
        np.save(tmp_path / "X.npy", X)
        X = np.load(tmp_path / "X.npy", mmap_mode="r")
    size = X.nbytes // 2 if kind == "float32" else X.nbytes
    if kind == "float32":
        X = X.astype(np.float32)
    if kind == "by column":
        X = np.asfortranarray(X)
    if kind == "frame":
        X = pd.DataFrame(X).astype({3: np.float32})
    assert peak_bytes(lambda: pcalib.pca(X, standardize=True, method=method)) < size / 10
    assert_allclose(pcalib.pca(X, standardize=True, method=method).eigenvalues, expected, 1e-5)


@pytest.mark.parametrize("kind", ["zeros", "long integers", "timestamps", "huge units"])
def test_awkward_tall_data_is_not_copied(kind, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 2)
    X = np.random.default_rng(0).normal(size=(100_000, 30))
    table = {
        "zeros": lambda: X * (np.arange(30) > 24),
        "long integers": lambda: (100 * X).astype(np.int64) + 2**60,
        "timestamps": lambda: pd.DataFrame(X).assign(time=2**60 + np.arange(len(X))),
        "huge units": lambda: X * 1e200,
    }[kind]()
    assert peak_bytes(lambda: pcalib.pca(table, standardize=kind != "zeros")) < X.nbytes / 10


@pytest.mark.filterwarnings("error")
def test_half_precision_beside_integers():
    frame = pd.DataFrame({"a": np.float16([1, 2, 4]), "b": np.int8([1, 5, 2])})
    expected = np.linalg.eigvalsh(np.cov([[1, 2, 4], [1, 5, 2]]))[::-1]
    assert_allclose(pcalib.pca(frame).eigenvalues, expected)
    assert_allclose(pcalib.pca(list(frame.to_numpy())).eigenvalues, expected)


@pytest.mark.parametrize("method", ["auto", "eig", "svd"])
def test_wide_data_builds_no_square_matrix(method):
    X = np.random.default_rng(0).normal(size=(10, 5000))
    assert peak_bytes(lambda: pcalib.pca(X, method=method)) < 10 * X.nbytes


def test_numerics_load_numpy_alone():
    program = (
        "import sys, pcalib; r = pcalib.pca([[1, 2], [3, 5], [4, 4]]); r.transform([1, 1]);"
        "pcalib.hyperplane(r); print({'pandas', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize("standardize", [False, True])
def test_a_few_components_of_wide_data_need_no_copy(standardize, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 2)
    X = np.random.default_rng(0).normal(1000, 1, size=(150, 40_000))
    assert peak_bytes(lambda: pcalib.pca(X, 2, standardize=standardize)) < X.nbytes / 4


@pytest.mark.parametrize("smallest", [-7, -12])
def test_measuring_small_eigenvalues_again_needs_little_memory(smallest, monkeypatch):
    monkeypatch.setattr(pcalib.threads, "cores", lambda: 2)
    rng = np.random.default_rng(0)
    spread = np.r_[1, 1, np.logspace(-5, smallest, 128)]
    X = rng.normal(size=(28_600, 130)) * spread @ np.linalg.qr(rng.normal(size=(130, 130))).Q + 100
    assert peak_bytes(lambda: pcalib.pca(X)) < X.nbytes / 10
