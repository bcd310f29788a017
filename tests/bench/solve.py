"""A first `centers` against offline k-means, and how prompt `ping` stays meanwhile."""

from concurrent.futures import ThreadPoolExecutor, wait
from statistics import median

from bench import drive, peers
from bench.table import Table
from bench.timing import REPEATS, timed
from bench.workloads import TYPICAL
from harness.daemon import Daemon
from harness.streams import Points

PING_INTERVAL_SECONDS = 0.001


def first_centers(daemon: Daemon, points: Points) -> tuple[float, list[float]]:
    """The wall seconds of the solve, and of each ping sent during it."""
    client, pinger = daemon.connect(), daemon.connect()
    session = drive.learn(client, points, TYPICAL.k)
    pings = []
    with ThreadPoolExecutor(1) as thread:
        solve = thread.submit(timed, lambda: client.centers(session, packed=True))
        while True:
            pings.append(timed(pinger.ping).wall)
            if wait([solve], PING_INTERVAL_SECONDS).done:
                return solve.result().wall, pings


def run() -> None:
    points = TYPICAL.load()
    with drive.fresh_daemon() as daemon:
        runs = [first_centers(daemon, points) for _ in range(REPEATS)]
    solve = median(seconds for seconds, _ in runs)
    pings = [ping for _, during in runs for ping in during]
    offline = timed(lambda: peers.offline_centers(points, TYPICAL.k)).wall / peers.OFFLINE_RUNS

    table = Table(
        "First centers",
        "Wall time in ms, after a million simulated points at d = 16, k = 100, against a single "
        "run of offline KMeans on one thread. Pings go over another connection during the solve.",
        ["`centers`", "offline KMeans", "times faster", "median ping", "slowest ping"],
    )
    table.row(1e3 * solve, 1e3 * offline, offline / solve, 1e3 * median(pings), 1e3 * max(pings))
