"""Cached `centers` and single-point `assign` over HTTP against nginx, both driven by wrk."""

import json
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench import drive
from bench.ports import free_port, wait_until_listening
from bench.table import Table
from harness.daemon import Daemon
from harness.paths import unpacked
from harness.process import cpu_seconds
from harness.streams import Points, batches, mixture
from harness.web import Web, path_of

SECONDS, ROUNDS, CONNECTIONS = 2, 3, 32
DIMS, K = 8, 10
INGEST_RATE, INGEST_ROWS = 1_000_000, 10_000

NGINX = unpacked("nginx", "nginx") or "nginx"
NGINX_CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
    access_log off; keepalive_requests 1000000000; open_file_cache max=16;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
    scgi_temp_path .;
    server { listen 127.0.0.1:%d; root .; default_type application/json; }
}
"""
REPORT = """
function done(summary, latency)
    local failed = 0
    for _, n in pairs(summary.errors) do failed = failed + n end
    print(summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3, failed)
end
"""


class Target(NamedTuple):
    pid: int
    url: str
    script: Path


class Outcome(NamedTuple):
    thousands_per_second: float
    thousands_per_cpu_second: float
    p99_ms: float


def load(target: Target) -> Outcome:
    flags = ["-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "-s", str(target.script)]
    start = cpu_seconds(target.pid)
    output = subprocess.check_output(["wrk", *flags, target.url], text=True)
    used = cpu_seconds(target.pid) - start
    requests, seconds, p99_ms, failed = map(float, output.splitlines()[-1].split())
    assert failed == 0, output
    return Outcome(requests / 1000 / seconds, requests / 1000 / used, p99_ms)


@contextmanager
def nginx_serving(folder: Path) -> Iterator[tuple[int, int]]:
    """One process, with no log and with open files cached. Yields its pid and port."""
    port = free_port()
    (folder / "nginx.conf").write_text(NGINX_CONFIG % port)
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until_listening(port)
            yield process.pid, port
        finally:
            process.terminate()


def compare(*targets: Target) -> list[Outcome]:
    """The medians of several rounds, in which the targets take turns."""
    rounds = [[load(target) for target in targets] for _ in range(ROUNDS)]
    return [Outcome(*figures) for figures in np.median(rounds, axis=0).tolist()]


def compare_during_ingest(daemon: Daemon, points: Points, *targets: Target) -> list[float]:
    """Each p99, and the millions of points a second that another session took meanwhile."""
    client = daemon.connect()
    client.create("hose", k=K)
    parts = batches(points, INGEST_ROWS)
    outcomes: list[Outcome] = []
    loading = threading.Thread(target=lambda: outcomes.extend(compare(*targets)))
    start = time.monotonic()

    def paced_adds() -> Iterator[int]:
        sent = 0
        while loading.is_alive():
            time.sleep(max(0, start + sent * INGEST_ROWS / INGEST_RATE - time.monotonic()))
            yield client.send("add", "hose", parts[sent % len(parts)])
            sent += 1

    loading.start()
    accepted = sum(reply["accepted"] for reply in client.results(paced_adds()))
    return [*(each.p99_ms for each in outcomes), accepted / 1e6 / (time.monotonic() - start)]


def run() -> None:
    version = subprocess.getoutput(f"{NGINX} -v").partition("/")[2]
    table = Table(
        "HTTP",
        f"Thousand JSON requests a second, from wrk on {CONNECTIONS} connections, against one "
        f"nginx {version} worker that serves the same reply as a file; d = {DIMS}, k = {K}. The "
        "p99, in ms, is taken while another session ingests the millions of points a second shown.",
        [
            "call",
            "bytes",
            "shoal",
            "nginx",
            "ratio",
            "ratio a CPU-second",
            "p99",
            "nginx p99",
            "ingest",
        ],
    )
    points = mixture(1_000_000, DIMS, K)
    with drive.fresh_daemon() as daemon, drive.disk_folder() as folder:
        session = drive.learn(daemon.connect(), points, K)
        body = json.dumps({"points": points[0].tolist()})
        (folder / "centers.lua").write_text(REPORT)
        (folder / "assign.lua").write_text(f"wrk.method = 'POST'\nwrk.body = '{body}'\n{REPORT}")
        with Web(daemon.http_port) as web:
            replies = {
                "centers": web.get(path_of(session, "centers")).body,
                "assign": web.post(path_of(session, "assign"), body.encode()).body,
            }
        with nginx_serving(folder) as (pid, port):
            for call, reply in replies.items():
                (folder / call).write_bytes(reply)
                url = f"http://127.0.0.1:{daemon.http_port}{path_of(session, call)}"
                ours = Target(daemon.pid, url, folder / f"{call}.lua")
                theirs = Target(pid, f"http://127.0.0.1:{port}/{call}", folder / "centers.lua")
                shoal, nginx = compare(ours, theirs)
                table.row(
                    f"`{call}`",
                    len(reply),
                    shoal.thousands_per_second,
                    nginx.thousands_per_second,
                    shoal.thousands_per_second / nginx.thousands_per_second,
                    shoal.thousands_per_cpu_second / nginx.thousands_per_cpu_second,
                    *compare_during_ingest(daemon, points, ours, theirs),
                )
