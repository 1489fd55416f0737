"""A fit borrows BLAS's thread count, which belongs to the whole process, and must give it back."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import pcalib
from pcalib import threads

X = np.random.default_rng(0).normal(100, 1, size=(60_000, 30))


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_blas_threads():
    with threadpool_limits(2, user_api="blas"):
        if blas_threads() != {2}:
            pytest.skip("This BLAS does not let its threads be counted.")
        yield


def test_fits_at_the_same_time_agree_and_restore_blas():
    alone = pcalib.pca(X).eigenvalues
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(pcalib.pca, [X] * 12):
            np.testing.assert_array_equal(result.eigenvalues, alone)
    assert blas_threads() == {2}


def test_a_refusal_restores_blas():
    gap = X.copy()
    gap[-1, -1] = np.nan
    with pytest.raises(ValueError, match="row 59999, column 29"):
        pcalib.pca(gap)
    assert blas_threads() == {2}


def test_the_users_limit_on_blas_limits_the_library():
    assert threads.thread_count(1e12) > 1
    with threadpool_limits(1, user_api="blas"):
        assert threads.thread_count(1e12) == 1


def test_an_error_in_another_thread_reaches_the_caller():
    def work(share):
        return 1 / (share.start == 0)

    with pytest.raises(ZeroDivisionError):
        threads.spread(work, 10, 1e12)
    assert blas_threads() == {2}


@pytest.mark.parametrize("length", [1, 2, 7, 8, 9, 1001])
@pytest.mark.parametrize("job", [0, 5e7, 1e12])
def test_slices_cover_the_range_in_order(length, job):
    parts = threads.spread(lambda part: range(length)[part], length, job)
    assert all(parts)
    assert [i for part in parts for i in part] == list(range(length))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux threads are tied to cores.")
def test_a_long_job_leaves_the_callers_cores_alone():
    allowed = os.sched_getaffinity(0)
    for cores in threads.spread(lambda _: os.sched_getaffinity(0), 100, 1e12):
        assert cores <= allowed
    assert os.sched_getaffinity(0) == allowed
