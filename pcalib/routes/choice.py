"""Choose a route, and fall back on the SVD if a fast one cannot vouch for its answer."""

from functools import partial

from pcalib.centring import LARGE, SMALL, Centred, centre
from pcalib.routes.accuracy import Spectrum, squaring_error
from pcalib.routes.covariance import by_covariance
from pcalib.routes.gram import by_gram
from pcalib.routes.krylov import affordable_steps, by_krylov
from pcalib.routes.textbook import by_eig, by_svd
from pcalib.table import Table
from pcalib.threads import BLAS_SIDE, blas_threads_for


def solve(
    table: Table, k: int, *, method: str, center: bool, standardize: bool
) -> tuple[Centred, Spectrum, str]:
    """Return the centred table, the components of its varying columns, and the route's name."""
    n, m = table.shape
    tall = n >= m
    steps = affordable_steps(n, m, k)
    read = partial(centre, table, center=center, standardize=standardize)
    squaring = method == "auto" and not steps
    data = read(moments=squaring and tall, gram=squaring and not (tall or standardize))
    if not (isinstance(data.varying, slice) or data.varying.any()):
        what = "every column is constant" if center else "every entry is zero"
        raise ValueError(f"X has no variance to analyse: {what}. Check that rows are samples.")
    if method == "eig":
        return data, by_eig(data), "eig"
    if method == "auto" and _can_square(data):
        if steps:
            if spectrum := by_krylov(data, k, steps):
                return data, spectrum, "krylov"
            data = read(moments=True) if tall else data
        threaded = min(n, m) > BLAS_SIDE or (tall and data.blocks.squares_well())
        with blas_threads_for(n, m, threaded):
            spectrum = by_covariance(data, k) if tall else by_gram(data, k)
        if spectrum is not None:
            return data, spectrum, "covariance" if tall else "gram"
    return data, by_svd(data), "svd"


def _can_square(data: Centred) -> bool:
    """Tell whether squaring stays in range, and leaves every variable visible above rounding."""
    variances = data.variances[data.varying]
    smallest = variances[variances.argmin()]
    return SMALL < data.magnitude < LARGE and bool(smallest > squaring_error(data) / 100)
