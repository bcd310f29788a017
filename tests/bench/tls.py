"""What TLS costs during bulk ingest."""

from statistics import median

from bench import drive
from bench.table import Table
from bench.timing import timed
from bench.workloads import TYPICAL
from harness.certificates import Authority
from harness.daemon import Daemon
from harness.streams import Points
from harness.wire import Client

RUNS = 5


def millions_a_second(daemon: Daemon, client: Client, points: Points) -> float:
    seconds = timed(lambda: drive.learn(client, points, TYPICAL.k), daemon.pid)
    return len(points) / 1e6 / seconds.cpu


def run() -> None:
    points = TYPICAL.load()
    with drive.disk_folder() as folder, drive.fresh_daemon() as plain:
        authority = Authority(folder)
        with Daemon(folder / "shoal.db", *authority.server_flags()) as secure:
            pairs = [(plain, plain.connect()), (secure, secure.connect(authority.context()))]
            rates = [[millions_a_second(*pair, points) for pair in pairs] for _ in range(RUNS)]
    without, with_tls = (median(rate[side] for rate in rates) for side in (0, 1))
    Table(
        "TLS",
        "Bulk ingest at d = 16, k = 100, in million points a CPU-second of the daemon.",
        ["plain", "TLS", "% lost"],
    ).row(without, with_tls, 100 * (1 - with_tls / without))
