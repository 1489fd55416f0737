"""Time ``pcalib.pca`` and scikit-learn's default ``PCA.fit`` in turn: ``make benchmark``.

Run it while the machine is otherwise idle. It prints Markdown tables, and fails if the two
libraries disagree on ordinary data by more than scikit-learn's own approximation explains.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import geometric_mean, median
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pcalib
from pcalib.table import Matrix

Job = Callable[[], Any]

SHAPES = [
    (88, 5, None),
    (1_797, 64, None),
    (1_000_000, 10, None),
    (500_000, 50, None),
    (60_000, 784, 50),
    (3_000, 800, None),
    (400, 10_304, None),
    (400, 10_304, 20),
    (10_000, 4_000, 10),
]
#: A second set, to show how far the first one's mean depends on the choice of shapes.
OTHER_SHAPES = [
    (200, 12, None),
    (8_000, 25, None),
    (250_000, 6, 2),
    (120_000, 80, None),
    (40_000, 250, 20),
    (1_500, 400, None),
    (80, 6_000, None),
    (700, 15_000, 8),
    (6_000, 2_500, 15),
]
INTERFACE_SHAPES = [(150, 8), (300_000, 30)]
TIMES = ("pcalib, ms", "scikit-learn, ms", "Ratio", "No pause")


def simulate(n: int, m: int) -> Matrix:
    """Return up to 100 factors of falling strength, plus noise, around a mean well above zero."""
    rng = np.random.default_rng(0)
    factors = min(n, m, 100)
    strength = 10 / np.arange(1, factors + 1)
    X = rng.standard_normal((n, factors)) * strength @ rng.standard_normal((factors, m))
    X += 0.5 * rng.standard_normal((n, m)) + 100
    return X


def race(*jobs: Job, rounds: int = 7) -> list[float]:
    """Return each job's median time in seconds, running the jobs in turn."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, record in zip(jobs, times, strict=True):
            time.sleep(0.15)  # BLAS threads spin for a while after the other job has ended.
            start, calls = time.perf_counter(), 0
            while calls == 0 or time.perf_counter() - start < 0.1:
                job()
                calls += 1
            record.append((time.perf_counter() - start) / calls)
    return [median(record) for record in times]


def alternate(ours: Job, theirs: Job) -> float:
    """Return the ratio of the median times when single calls alternate, with no pause at all."""
    times: list[list[float]] = [[], []]
    while len(times[0]) < 7 or sum(map(sum, times)) < 1:
        for job, record in zip((ours, theirs), times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return median(times[1]) / median(times[0])


def compare(ours: Job, theirs: Job) -> tuple[list[str], list[float]]:
    """Time two jobs both ways. Return the cells under ``TIMES``, and the two ratios."""
    our_time, their_time = race(ours, theirs)
    ratios = [their_time / our_time, alternate(ours, theirs)]
    return [ms(our_time), ms(their_time), *map(figures, ratios)], ratios


def figures(ratio: float) -> str:
    """Write a ratio, more finely if it is near or below 1."""
    return f"{ratio:.2f}" if ratio < 1.2 else f"{ratio:.1f}"


def row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    """Begin a Markdown table."""
    print()
    row(*names)
    row(*["---"] * len(names))


def ms(seconds: float) -> str:
    """Write a time in milliseconds, to three figures."""
    return f"{float(f'{1000 * seconds:.3g}'):,g}"


def disagreement(X: Matrix, k: int | None, *, skip_zeros: bool = False) -> float:
    """Return the largest relative difference between the two libraries' eigenvalues."""
    ours = pcalib.pca(X, k).eigenvalues
    ours = ours[ours > 0] if skip_zeros else ours
    return float(np.abs(PCA(k).fit(X).explained_variance_[: len(ours)] / ours - 1).max())


def fits(X: Matrix, k: int | None) -> tuple[Job, Job]:
    """Return the two libraries' default fits."""
    return lambda: pcalib.pca(X, k), lambda: PCA(k).fit(X)


def fit_ratios(n: int, m: int, k: int | None) -> list[float]:
    """Time one shape, print its row, and return how many times faster pcalib was."""
    X = simulate(n, m)
    gap = disagreement(X, k)
    # Given k, scikit-learn may take a randomized route that it does not run to convergence.
    if gap > (1e-2 if k else 1e-6):
        raise SystemExit(f"The eigenvalues of {n} x {m} differ by {gap:.1e}.")
    ours, theirs = fits(X, k)
    cells, ratios = compare(ours, theirs)
    route, share = ours().method, ""
    if route == "covariance":
        bare, whole = race(lambda: X.T @ X, ours, rounds=5)
        share = f"{bare / whole:.0%}"
    row(f"{n:,} x {m:,}", k or "all", route, *cells, share, f"{gap:.0e}")
    return ratios


def awkward() -> Iterator[tuple[str, Matrix, int | None]]:
    """Yield tables on which being right takes extra work."""
    rng = np.random.default_rng(1)
    X = simulate(100_000, 100)
    yield "Unequal units", X * np.geomspace(1, 1e5, 100), None
    yield "A total among the columns", np.column_stack([X, X.sum(axis=1)]), None
    yield "Rank 20", X[:, :20] @ rng.standard_normal((20, 100)), None
    falling = 0.9 ** np.arange(100)[:, np.newaxis] * rng.standard_normal((100, 100))
    yield "Many tiny eigenvalues", rng.standard_normal(X.shape) @ falling, None
    yield "float32", X.astype(np.float32), None
    yield "Repeated rows", np.tile(simulate(150, 5_000), (2, 1)), None
    yield "Pure noise", rng.standard_normal((4_000, 2_000)), 10


def interfaces(X: Matrix) -> Iterator[tuple[str, Job, Job]]:
    """Yield the other ways in which people call the two libraries."""
    frame, single = pd.DataFrame(X).add_prefix("x"), X.astype(np.float32)
    ours, theirs = pcalib.pca(X, 3), PCA(3).fit(X)
    scores = ours.transform(X)
    pipeline = make_pipeline(StandardScaler(), PCA())
    yield "standardized fit", lambda: pcalib.pca(X, standardize=True), lambda: pipeline.fit(X)
    yield "DataFrame fit", lambda: pcalib.pca(frame), lambda: PCA().fit(frame)
    yield "float32 fit", lambda: pcalib.pca(single), lambda: PCA().fit(single)
    yield "transform", lambda: ours.transform(X), lambda: theirs.transform(X)
    yield (
        "inverse_transform",
        lambda: ours.inverse_transform(scores),
        lambda: theirs.inverse_transform(scores),
    )


def plot_times(X: Matrix) -> list[float]:
    """Time each plot, up to the moment when its pixels exist."""
    plt.switch_backend("agg")
    result, plot = pcalib.pca(X), pcalib.plot

    def drawn(function: Callable[..., Any], *arguments: Any) -> Job:
        def job() -> None:
            function(*arguments).figure.canvas.draw()
            plt.close("all")

        return job

    return race(
        drawn(plot.scree, result),
        drawn(plot.loadings, result),
        drawn(plot.biplot, result, X),
        drawn(plot.projection, X[:, :2], [1, 1]),
        drawn(lambda: plot.reconstruction(X, [1, 2], shape=(2, X.shape[1] // 2))),
        rounds=3,
    )


def importing(module: str) -> Job:
    """Return a job that starts Python and imports one module."""
    return lambda: subprocess.run([sys.executable, "-c", f"import {module}"], check=True)


def main() -> None:
    """Print every table."""
    for shapes in (SHAPES, OTHER_SHAPES):
        header("n x m", "k", "Route", *TIMES, "Share of `X.T @ X`", "Disagreement")
        paused, unpaused = zip(*(fit_ratios(*shape) for shape in shapes), strict=True)
        print(
            f"\nGeometric mean {geometric_mean(paused):.1f}, lowest {min(paused):.2f}. "
            f"With no pause {geometric_mean(unpaused):.1f}, lowest {min(unpaused):.2f}."
        )

    header("Data", "n x m", "k", *TIMES, "Disagreement")
    for name, X, k in awkward():
        shape = "{:,} x {:,}".format(*X.shape)
        gap = disagreement(X, k, skip_zeros=True)
        row(name, shape, k or "all", *compare(*fits(X, k))[0], f"{gap:.0e}")

    header("Call", "n x m", *TIMES)
    for n, m in INTERFACE_SHAPES:
        for name, *jobs in interfaces(simulate(n, m)):
            row(name, f"{n:,} x {m}", *compare(*jobs)[0])

    header("Plots, ms", "scree", "loadings", "biplot", "projection", "reconstruction")
    for n, m in INTERFACE_SHAPES:
        row(f"{n:,} x {m}", *map(ms, plot_times(simulate(n, m))))

    ours, theirs = race(importing("pcalib"), importing("numpy"), rounds=15)
    print(f"\n`import pcalib` takes {ours / theirs:.2f} times as long as `import numpy`.")


if __name__ == "__main__":
    main()
