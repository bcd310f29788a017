"""What forgetting gains after a change of regime, and what it and scaling cost in speed."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench import drive, offline
from bench.table import Cell, Table
from bench.timing import median_timed
from bench.workloads import Workload, lengthened
from harness import oracle
from harness.streams import Points, mixture, regime_change, thinned

HALF_LIVES = 10
REGIME_ROWS = 50_000


def changes(workloads: list[Workload]) -> Iterator[tuple[str, int, Points, Points]]:
    """A name, k, the old regime and the new."""
    for dims, k in [(4, 10), (16, 100)]:
        old, new = (mixture(REGIME_ROWS, dims, k, seed=seed) for seed in (0, 1))
        yield "simulated, in the same box", k, old, new
        yield "simulated, five boxes away", k, old + 100, new
    for workload in workloads:
        old, new = (thinned(half, REGIME_ROWS) for half in np.array_split(workload.load(), 2))
        yield workload.name, workload.k, old, np.random.default_rng(0).permutation(new)


def run_drift(workloads: list[Workload]) -> None:
    table = Table(
        "After a change of regime",
        f"The k-means cost on the new regime, {HALF_LIVES} half-lives after the change, over that "
        "of offline KMeans on it (best of 3). A real stream changes from its first half to its "
        f"second, shuffled; each is thinned to about {REGIME_ROWS:,} rows.",
        ["stream", "k", "with a half-life", "without"],
    )
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        for name, k, old, new in changes(workloads):
            points, times = regime_change(old, new, HALF_LIVES)
            sessions = [drive.learn(client, points, k, times=times, half_life=h) for h in (1, None)]
            costs = [oracle.cost(new, drive.centers(client, session)) for session in sessions]
            table.row(name, k, *(cost / offline.kmeans_cost(new, k) for cost in costs))


def measure_speed(workload: Workload) -> list[Cell]:
    stream = lengthened(workload.load())
    times = 1.7e9 + np.linspace(0, HALF_LIVES * 3600, len(stream))
    with drive.fresh_daemon() as daemon:
        plain = partial(drive.learn, daemon.connect(), stream, workload.k)
        both = partial(plain, scale="standard", half_life=3600)
        runs = [plain, both, partial(both, times=times)]
        base, *others = (median_timed(run, daemon.pid).cpu for run in runs)
    return [stream.shape[1], workload.k, len(stream) / 1e6 / base, *(base / cpu for cpu in others)]


def run_speed(workloads: list[Workload]) -> None:
    table = Table(
        "Ingest with scale and decay",
        'Million points a CPU-second, and the share of it that is left with `scale: "standard"` '
        f"and a half-life: by arrival, and with a time for each row over {HALF_LIVES} half-lives.",
        ["stream", "d", "k", "plain", "by arrival", "by row times"],
    )
    for workload in workloads:
        table.row(workload.name, *measure_speed(workload))
    table.summarise()
