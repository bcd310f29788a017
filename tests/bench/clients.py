"""The Python client's ingest rate against the C client's."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import IO

import shoal
from bench import drive
from bench.table import Cell, Table
from bench.timing import Seconds, timed
from bench.workloads import Workload, simulated
from harness.paths import BUILD
from harness.streams import Points

SESSION = "stream"
PASSES = 4
ROUNDS = 7


def _from_c(address: str, rows: IO[bytes], batch: Points) -> Seconds:
    words = [BUILD / "bench" / "feeder", address, SESSION, batch.shape[1], len(batch), PASSES]
    return Seconds(*map(float, subprocess.check_output(list(map(str, words)), stdin=rows).split()))


def _from_python(address: str, batches: list[Points]) -> Seconds:
    def send() -> None:
        with shoal.Client(address) as client:
            for batch in batches * PASSES:
                client.send_add(SESSION, batch)

    return timed(send)


def _median(runs: Sequence[Seconds]) -> Seconds:
    return sorted(runs, key=lambda run: run.wall)[len(runs) // 2]


def measure(workload: Workload) -> list[Cell]:
    points = workload.load()
    batches = drive.bulk_batches(points)
    millions = PASSES * len(points) / 1e6
    with (
        drive.fresh_daemon() as daemon,
        shoal.Client(daemon.address) as client,
        tempfile.TemporaryFile() as rows,
    ):
        points.tofile(rows)

        def run_once(send: Callable[[], Seconds]) -> Seconds:
            client.drop(SESSION)
            client.create(SESSION, k=workload.k)
            seconds = send()
            assert client.describe(SESSION)["count"] == PASSES * len(points)
            return seconds

        senders = [
            partial(_from_c, daemon.address, rows, batches[0]),
            partial(_from_python, daemon.address, batches),
        ]
        rounds = [[run_once(send) for send in senders] for _ in range(ROUNDS)]
    c, python = map(_median, zip(*rounds, strict=True))
    rates = [millions / seconds for seconds in (c.wall, python.wall, c.cpu, python.cpu)]
    return [points.shape[1], workload.k, *rates[:2], c.wall / python.wall, *rates[2:]]


def run() -> None:
    table = Table(
        "The Python client",
        "Million points a second of wall time, pipelined in batches of 1 MB with durable "
        "acknowledgements; and a second of the client's own CPU time. The clients take turns, and "
        f"the median of {ROUNDS} runs counts.",
        ["stream", "d", "k", "C", "Python", "ratio", "C, by CPU", "Python, by CPU"],
    )
    for workload in simulated(4, 10), simulated(16, 100), simulated(128, 256):
        table.row(workload.name, *measure(workload))
