"""What durability costs during bulk ingest."""

from bench import drive
from bench.table import Table
from bench.timing import timed
from bench.workloads import TYPICAL
from harness.process import disk_bytes

PASSES = 20


def run() -> None:
    points = TYPICAL.load()
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        before, disk_before = client.info()["store"], disk_bytes(daemon.pid)
        seconds = timed(lambda: drive.learn(client, points, TYPICAL.k, PASSES), daemon.pid)
        store = {key: value - before[key] for key, value in client.info()["store"].items()}
        disk = disk_bytes(daemon.pid) - disk_before

    table = Table(
        "Commits",
        "Bulk ingest at d = 16, k = 100. The share of the daemon's CPU covers the store's thread "
        "and the encoding of snapshots. Disk writes include SQLite's log and checkpoints.",
        ["points", "MB sent", "commits", "MB committed", "MB of disk writes", "% of CPU"],
    )
    table.row(
        PASSES * len(points),
        PASSES * points.nbytes / 1e6,
        store["commits"],
        store["bytes"] / 1e6,
        disk / 1e6,
        100 * store["cpu_seconds"] / seconds.cpu,
    )
