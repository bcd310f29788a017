"""A stream cut into sessions and merged, against one session."""

import numpy as np

from bench import drive
from bench.table import Cell, Table
from bench.timing import timed
from bench.workloads import Workload, at_k_100
from harness import oracle

PARTS = 16


def measure(workload: Workload) -> list[Cell]:
    points, k = workload.load(), workload.k
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        parts = [drive.learn(client, part, k) for part in np.array_split(points, PARTS)]
        seconds = timed(lambda: client.merge("merged", parts), daemon.pid)
        merged = drive.centers(client, "merged")
        single = drive.centers(client, drive.learn(client, points, k))
    return [oracle.cost(points, merged) / oracle.cost(points, single), 1e3 * seconds.cpu]


def run(workloads: list[Workload]) -> None:
    table = Table(
        "Merging",
        f"The k-means cost at k = 100 of {PARTS} consecutive parts merged, over that of one "
        "session.",
        ["stream", "cost", "CPU ms to merge"],
    )
    for workload in at_k_100(workloads):
        table.row(workload.name, *measure(workload))
    table.summarise()
