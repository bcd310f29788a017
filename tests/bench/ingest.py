"""Ingest speed against MiniBatchKMeans, and cost against offline k-means."""

from functools import partial

from bench import drive, offline, peers
from bench.table import Cell, Table
from bench.timing import median_timed
from bench.workloads import Workload, lengthened
from harness import oracle


def measure(workload: Workload) -> list[Cell]:
    points, k = workload.load(), workload.k
    stream = lengthened(points)
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        shoal = median_timed(partial(drive.learn, client, stream, k), daemon.pid)
        centers = drive.centers(client, drive.learn(client, points, k))
    peer, peer_rows = min(
        (median_timed(partial(peers.minibatch_centers, stream, k, rows)), rows)
        for rows in peers.MINIBATCH_ROWS
    )
    reference = offline.kmeans_cost(points, k)
    millions = len(stream) / 1e6
    return [
        points.shape[1],
        k,
        millions / shoal.cpu,
        millions / shoal.wall,
        millions / peer.cpu,
        peer.cpu / shoal.cpu,
        oracle.cost(points, centers) / reference,
        oracle.cost(points, peers.minibatch_centers(points, k, peer_rows)) / reference,
    ]


def run(workloads: list[Workload]) -> None:
    table = Table(
        "Ingest and cost",
        "Million points a CPU-second: the whole daemon, over TCP with durable acknowledgements, "
        "against MiniBatchKMeans at its faster batch size. Cost is after one pass, over that of "
        "offline KMeans (best of 3).",
        ["stream", "d", "k", "shoal", "by wall time", "peer", "ratio", "shoal cost", "peer cost"],
    )
    for workload in workloads:
        table.row(workload.name, *measure(workload))
    table.summarise()
