"""Two one-thread workers on this computer, beside two local threads."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from distributed import Client, LocalCluster
from oddsmith import SMC, simulate

from .timing import Row, rate, rates

SPINS = 3 * 10**10


def run() -> Iterator[Row]:
    local = rate(lambda n: simulate(SMC(), n, threads=2), SPINS, 2)
    with ProcessPoolExecutor(2) as pool:
        ours = rate(lambda n: simulate(SMC(), n, executor=pool), SPINS, 2)
    yield rates("SMC spins on a pool of two processes", ours, "two threads", local, 0.85)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        ours = rate(lambda n: simulate(SMC(), n, executor=client), SPINS, 2)
    yield rates("SMC spins on two Dask workers", ours, "two threads", local, 0.85)
