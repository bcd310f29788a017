"""Single-point calls and cached `centers` against Redis, from one load generator."""

import subprocess
from typing import NamedTuple

from bench import drive, redis
from bench.table import Table
from bench.workloads import TYPICAL
from harness.daemon import Daemon
from harness.paths import BUILD
from harness.process import cpu_seconds
from harness.streams import Points
from harness.wire import REQUEST, encode

SECONDS = 2
DISTINCT_POINTS = 65536
SHAPES = [(1, 1), (50, 1), (50, 16)]  # connections, and calls in flight on each

Requests = list[bytes]


class Outcome(NamedTuple):
    thousands_per_cpu_second: float
    p99_ms: float


def generate(server: Daemon | redis.Redis, requests: Requests, shape: tuple[int, int]) -> Outcome:
    protocol = "msgpack" if isinstance(server, Daemon) else "resp"
    [request_size] = {len(request) for request in requests}
    arguments = [BUILD / "bench" / "caller", protocol, server.port, *shape, SECONDS, request_size]
    start = cpu_seconds(server.pid)
    output = subprocess.check_output(list(map(str, arguments)), input=b"".join(requests))
    seconds = cpu_seconds(server.pid) - start
    calls, p99_seconds = map(float, output.split())
    return Outcome(calls / 1000 / seconds, p99_seconds * 1000)


def matched_requests(
    daemon: Daemon, peer: redis.Redis, points: Points
) -> dict[str, tuple[Requests, Requests]]:
    """Prepares both servers. Each of Redis's values is as long as shoal's answer."""
    client = daemon.connect()
    session = drive.learn(client, points, TYPICAL.k)
    sample = points[:DISTINCT_POINTS]
    peer.set(b"centers", encode(client.centers(session)))
    peer.set(b"assign", encode(client.assign(session, sample[0].tolist())))

    def with_each_point(method: str) -> Requests:
        return [encode([REQUEST, 1, method, [session, point]]) for point in sample.tolist()]

    return {
        "`assign`, `GET`": (with_each_point("assign"), [redis.command(b"GET", b"assign")]),
        "`centers`, `GET`": (
            [encode([REQUEST, 1, "centers", [session]])],
            [redis.command(b"GET", b"centers")],
        ),
        "`add`, `XADD`": (
            with_each_point("add"),
            [redis.command(b"XADD", b"points", b"*", b"p", point.tobytes()) for point in sample],
        ),
    }


def run() -> None:
    table = Table(
        "Small calls",
        f"Thousand calls a server CPU-second, and p99 in ms, against Redis {redis.version()} with "
        "`appendfsync always`. One point a call, d = 16, k = 100; depth is the calls in flight "
        "on each connection.",
        ["calls", "connections", "depth", "shoal", "Redis", "ratio", "shoal p99", "Redis p99"],
    )
    with drive.fresh_daemon() as daemon, redis.fresh_redis() as peer:
        for name, (ours, theirs) in matched_requests(daemon, peer, TYPICAL.load()).items():
            for shape in SHAPES:
                rate, p99 = generate(daemon, ours, shape)
                peer_rate, peer_p99 = generate(peer, theirs, shape)
                table.row(name, *shape, rate, peer_rate, rate / peer_rate, p99, peer_p99)
