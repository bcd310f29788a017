"""Speed, memory and cost of each method and objective."""

from functools import partial
from statistics import geometric_mean
from typing import Any

from bench import drive, offline
from bench.table import Cell, Table
from bench.timing import timed
from bench.workloads import Workload, at_k_100, lengthened
from harness import oracle

CHOICES: list[dict[str, Any]] = [
    {"method": "kmeans", "objective": "means"},
    {"method": "kmeans", "objective": "median"},
    {"method": "kmeans", "objective": "center"},
    {"method": "phased", "objective": "means"},
    {"method": "phased", "objective": "median"},
    {"method": "coreset", "objective": "means"},
    {"method": "coreset", "objective": "median"},
    {"method": "kmeans", "objective": "means", "keep": "points"},
]


def measure_load(workload: Workload, k: int | None, **options: Any) -> list[float]:
    """Million points a CPU-second, megabytes, and the CPU milliseconds of a first `centers`."""
    points = workload.load()
    stream, on = lengthened(points), "kept" if "keep" in options else None
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        ingest = timed(partial(drive.learn, client, stream, k, **options), daemon.pid)
        session = drive.learn(client, points, k, **options)
        megabytes = client.describe(session)["bytes"] / 1e6
        solve = timed(partial(drive.centers, client, session, on=on), daemon.pid)
    return [len(stream) / 1e6 / ingest.cpu, megabytes, 1e3 * solve.cpu]


def cost_ratio(workload: Workload, **options: Any) -> float:
    objective, on = options["objective"], "kept" if "keep" in options else None
    points, reference = offline.reference(workload.load(), workload.k, objective)
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        centers = drive.centers(client, drive.learn(client, points, workload.k, **options), on=on)
    return oracle.cost(points, centers, objective) / reference


def facility_cost(workload: Workload) -> float:
    """What a cluster of the offline k-median solution costs, over the whole stream."""
    points = workload.load()
    sample, cost = offline.reference(points, workload.k, "median")
    return cost * len(points) / len(sample) / workload.k


def _means(rows: list[list[float]]) -> list[Cell]:
    return [geometric_mean(column) for column in zip(*rows, strict=True)]


def run(workloads: list[Workload]) -> None:
    workloads = at_k_100(workloads)
    table = Table(
        "Methods",
        f"Geometric means over {', '.join(each.name for each in workloads)}, at k = 100. Cost is "
        "over that of offline KMeans (best of 3), swap local search, or Gonzalez.",
        ["method", "objective", "million points/s", "MB", "first solve, ms", "cost", "worst cost"],
    )
    for options in CHOICES:
        load = _means([measure_load(each, each.k, **options) for each in workloads])
        costs = [cost_ratio(each, **options) for each in workloads]
        method = "kept points" if "keep" in options else f"`{options['method']}`"
        table.row(method, f"`{options['objective']}`", *load, geometric_mean(costs), max(costs))
    placing = [
        measure_load(each, None, method="facility", facility_cost=facility_cost(each))
        for each in workloads
    ]
    table.row("`facility`", "", *_means(placing), "", "")
