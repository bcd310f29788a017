"""The daemon's memory as a stream grows."""

from bench import drive
from bench.table import Table
from bench.workloads import TYPICAL
from harness.process import memory_bytes

COUNTS = (0, 10_000_000, 100_000_000)


def run() -> None:
    table = Table(
        "Memory",
        "One session at d = 16, k = 100, fed a million simulated points over and over.",
        ["points", "facilities", "resident MB", "peak MB"],
    )
    points = TYPICAL.load()
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        session = client.create("s", k=TYPICAL.k)
        for count in COUNTS:
            drive.add(client, "s", points, passes=(count - session["count"]) // len(points))
            session = client.describe("s")
            megabytes = [memory_bytes(daemon.pid, kind) / 1e6 for kind in ("VmRSS", "VmHWM")]
            table.row(session["count"], session["facilities"], *megabytes)
