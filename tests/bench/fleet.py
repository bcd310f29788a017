"""Many small senders: a connection for each sensor, and more sessions than memory holds."""

import os
import resource
import select
import socket
import time
from collections import deque

import msgpack
import numpy as np

from bench import drive
from bench.table import Table
from harness.daemon import Daemon
from harness.process import cpu_seconds, disk_bytes, memory_bytes
from harness.streams import Points
from harness.wire import REQUEST, Client, encode

DIMS = 8
SENSORS = 10_000
SESSIONS = 100_000
MOST_ROWS = 1500  # to start with; a session holds at most 512 facilities by default
SECONDS = int(os.environ.get("FLEET_SECONDS", "30"))


def readings(n: int) -> Points:
    return np.random.default_rng(0).normal(size=(n, DIMS)).astype(np.float32)


def fill(client: Client, sizes: list[int]) -> None:
    points = readings(max(sizes))
    sends = (client.send("add", f"sensor-{i}", points[:rows]) for i, rows in enumerate(sizes))
    assert sum(reply["accepted"] for reply in client.results(sends, 512)) == sum(sizes)


def trickle(port: int) -> list[float]:
    """Each sensor sends a point a second, at a moment of its own. Returns the seconds from when
    each point was due until it was acknowledged."""
    sensors = [socket.create_connection(("127.0.0.1", port)) for _ in range(SENSORS)]
    waiting = {
        sensor.fileno(): (sensor, deque[float](), msgpack.Unpacker(read_size=256))
        for sensor in sensors
    }
    poller = select.epoll()
    for sensor in sensors:
        sensor.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        poller.register(sensor, select.EPOLLIN)
    points = np.random.default_rng(1).normal(size=(65537, DIMS)).tolist()
    order = np.random.default_rng(2).permutation(SENSORS).tolist()
    latencies: list[float] = []
    sent, total, start = 0, SENSORS * SECONDS, time.monotonic()
    while len(latencies) < total:
        assert time.monotonic() - start < SECONDS + 60, "the daemon has stopped answering"
        while sent < total and (due := start + sent / SENSORS) <= time.monotonic():
            second, number = sent // SENSORS, order[sent % SENSORS]
            stamp = {"producer": "run", "seq": second + 1}
            params = [f"sensor-{number}", points[sent % len(points)], stamp]
            sensors[number].sendall(encode([REQUEST, second, "add", params]))
            waiting[sensors[number].fileno()][1].append(due)
            sent += 1
        for descriptor, _ in poller.poll(0.001):
            sensor, dues, unpacker = waiting[descriptor]
            unpacker.feed(sensor.recv(4096))
            for _, _, error, _ in unpacker:
                assert error is None, error
                latencies.append(time.monotonic() - dues.popleft())
    for sensor in sensors:
        sensor.close()
    return latencies


def run_connections() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with drive.fresh_daemon() as daemon:
        client = daemon.connect()
        fill(client, np.random.default_rng(0).integers(1, MOST_ROWS, SENSORS).tolist())
        cpu, disk = cpu_seconds(daemon.pid), disk_bytes(daemon.pid)
        latencies = 1000 * np.array(trickle(daemon.port))
        cpu, disk = cpu_seconds(daemon.pid) - cpu, disk_bytes(daemon.pid) - disk
        largest = max(s["bytes"] for s in client.list(limit=SENSORS)["sessions"])
        peak = memory_bytes(daemon.pid, "VmHWM")

    Table(
        "A fleet",
        f"{SENSORS:,} connections each send a point a second (d = {DIMS}) to a session of "
        "their own, most of them full. Times are from when a point was due until it was "
        "acknowledged, in ms.",
        [
            "seconds",
            "median",
            "p99",
            "worst",
            "cores",
            "disk MB/s",
            "largest session, KB",
            "peak MB",
        ],
    ).row(
        SECONDS,
        *map(float, np.percentile(latencies, [50, 99, 100])),
        cpu / SECONDS,
        disk / 1e6 / SECONDS,
        largest / 1024,
        peak / 2**20,
    )


def run_sessions() -> None:
    rows = 128
    with (
        drive.disk_folder() as folder,
        Daemon(folder / "shoal.db", "--max-memory", "512M") as daemon,
    ):
        client = daemon.connect()
        start = time.monotonic()
        fill(client, [rows] * SESSIONS)
        filled = time.monotonic()
        fill(client, [1] * SESSIONS)
        revisited = time.monotonic()
        assert client.centers("sensor-0")["count"] == rows + 1
        loaded = client.info()["memory"]["sessions"]
        peak = memory_bytes(daemon.pid, "VmHWM")
        stored = (folder / "shoal.db").stat().st_size

    Table(
        "More sessions than memory",
        f"{SESSIONS:,} sessions of {rows} points (d = {DIMS}) under `--max-memory 512M`; then one "
        "more point for each, which loads it again.",
        ["created a second", "revisited a second", "in memory", "peak MB", "database MB"],
    ).row(
        SESSIONS / (filled - start),
        SESSIONS / (revisited - filled),
        loaded,
        peak / 2**20,
        stored / 2**20,
    )
