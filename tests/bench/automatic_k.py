"""The automatic k, where the true one is known and where it is not."""

import numpy as np

from bench import drive
from bench.table import Table
from bench.workloads import Workload, at_k_100
from harness.streams import Points, separated_mixture
from harness.wire import Client

MIXTURES = 100
LOOKS = 10


def choices(client: Client, points: Points, looks: int = 1, scale: str = "none") -> list[int]:
    """The k that is served after each of so many equal parts of the stream."""
    client.drop("s")
    client.create("s", scale=scale)
    chosen = []
    for part in np.array_split(points, looks):
        drive.add(client, "s", part)
        chosen.append(len(drive.centers(client, "s")))
    return chosen


def known(client: Client) -> None:
    table = Table(
        "Automatic k on simulated data",
        "Mixtures have 1 to 25 clusters at least 8 sigma apart, sizes up to 10:1 and d = 2 to 16; "
        "half are elongated. A cube or a Gaussian, at d = 1 to 16, should give 1.",
        ["data", "right", "of"],
    )
    for smallest in (30, 300):
        mixtures = (separated_mixture(seed, smallest) for seed in range(MIXTURES))
        right = sum(choices(client, points) == [k] for points, k in mixtures)
        table.row(f"mixtures, {smallest} to {10 * smallest:,} points a cluster", right, MIXTURES)
    rng = np.random.default_rng(0)
    sizes = [(n, dims) for n in (1000, 100_000) for dims in range(1, 17)]
    for name, shapes in [
        ("cube", map(rng.random, sizes)),
        ("Gaussian", map(rng.standard_normal, sizes)),
    ]:
        table.row(name, sum(choices(client, points) == [1] for points in shapes), len(sizes))


def unknown(client: Client, workloads: list[Workload]) -> None:
    table = Table(
        "Automatic k on the streams",
        "The choice at the end of the stream, and when asked after each tenth of it.",
        ["stream", "scale", "k", "along the way"],
    )
    for workload in workloads:
        points = workload.load()
        for scale in ("none", "standard"):
            along = ", ".join(map(str, choices(client, points, LOOKS, scale)))
            table.row(workload.name, scale, *choices(client, points, 1, scale), along)


def run(workloads: list[Workload]) -> None:
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        known(client)
        unknown(client, at_k_100(workloads))
