"""Times work in this process or in a server."""

import time
from collections.abc import Callable
from typing import NamedTuple

from harness.process import cpu_seconds

REPEATS = 3


class Seconds(NamedTuple):
    cpu: float
    wall: float


def timed(work: Callable[[], object], pid: int | None = None) -> Seconds:
    """The CPU time is that of process `pid`, or else of this one."""

    def now() -> Seconds:
        return Seconds(cpu_seconds(pid) if pid else time.process_time(), time.perf_counter())

    start = now()
    work()
    end = now()
    return Seconds(end.cpu - start.cpu, end.wall - start.wall)


def median_timed(work: Callable[[], object], pid: int | None = None) -> Seconds:
    """The middle one of a few runs, by CPU time."""
    return sorted(timed(work, pid) for _ in range(REPEATS))[REPEATS // 2]
