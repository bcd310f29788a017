"""Bulk `assign` against scikit-learn's `predict` and faiss's flat search."""

from functools import partial

from bench import drive, peers
from bench.table import Cell, Table
from bench.timing import median_timed
from bench.workloads import Workload, lengthened
from harness.streams import Points


def peer_seconds(assigner: peers.Assigner, points: Points) -> float:
    """The better of taking the points all at once, and in the batches that shoal gets."""
    whole = median_timed(partial(assigner, points))
    batched = median_timed(lambda: [assigner(batch) for batch in drive.bulk_batches(points)])
    return min(whole.cpu, batched.cpu)


def measure(workload: Workload) -> list[Cell]:
    points = workload.load()
    stream = lengthened(points)
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        session = drive.learn(client, points, workload.k)
        centers = client.centers(session, packed=True)["centers"].astype("<f4")
        shoal = median_timed(partial(drive.assign, client, session, stream), daemon.pid)
    sklearn = peer_seconds(peers.sklearn_assigner(centers), stream)
    faiss = peer_seconds(peers.faiss_assigner(centers), stream)
    rates = [len(stream) / 1e6 / seconds for seconds in (shoal.cpu, shoal.wall, sklearn, faiss)]
    return [points.shape[1], workload.k, *rates, min(sklearn, faiss) / shoal.cpu]


def run(workloads: list[Workload]) -> None:
    table = Table(
        "Bulk assign",
        "Million points a CPU-second, against the same centers; shoal's go over TCP. The ratio is "
        "to the faster peer.",
        ["stream", "d", "k", "shoal", "by wall time", "scikit-learn", "faiss", "ratio"],
    )
    for workload in workloads:
        table.row(workload.name, *measure(workload))
    table.summarise()
