"""A solve on kept points against scikit-learn's KMeans."""

from bench import drive, offline, peers
from bench.table import Cell, Table
from bench.timing import timed
from bench.workloads import Workload, at_k_100
from harness import oracle
from harness.streams import Points


def measure(workload: Workload) -> list[Cell]:
    points, k = workload.load(), workload.k
    found: list[Points] = []
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        session = drive.learn(client, points, k, keep="points")
        shoal = timed(lambda: found.append(drive.centers(client, session, on="kept")), daemon.pid)
    peer = timed(lambda: found.append(peers.offline_centers(points, k, runs=1)))
    cost, peer_cost = (oracle.cost(points, centers) for centers in found)
    best_cost = offline.kmeans_cost(points, k)
    return [shoal.cpu, peer.cpu, shoal.cpu / peer.cpu, cost / peer_cost, cost / best_cost]


def run(workloads: list[Workload]) -> None:
    table = Table(
        "Kept points",
        'CPU seconds of `centers` with `on: "kept"` at k = 100, on all threads, against one run of '
        "KMeans on the same float32 points.",
        ["stream", "shoal", "KMeans", "time ratio", "cost ratio", "cost over best of 3"],
    )
    for workload in at_k_100(workloads):
        table.row(workload.name, *measure(workload))
    table.summarise()
