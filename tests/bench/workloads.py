"""The streams that are measured."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from harness.paths import DATA
from harness.streams import REAL_STREAMS, Points, mixture, real_stream


@dataclass(frozen=True)
class Workload:
    name: str
    k: int
    load: Callable[[], Points]


def full_length(dims: int) -> int:
    """A million float32 points, or 200 MB of them."""
    return min(1_000_000, 200_000_000 // (4 * dims))


def lengthened(points: Points) -> Points:
    """Repeats a short set until it has the full length."""
    return np.tile(points, (math.ceil(full_length(points.shape[1]) / len(points)), 1))


def simulated(dims: int, k: int, *, by_cluster: bool = False) -> Workload:
    name = "simulated, sorted" if by_cluster else "simulated, shuffled"
    return Workload(name, k, partial(mixture, full_length(dims), dims, k, by_cluster=by_cluster))


TYPICAL = simulated(16, 100)


def select_workloads(words: list[str]) -> list[Workload]:
    """Those with one of the words in their name, or all."""
    workloads = []
    if DATA.is_dir():
        for name in REAL_STREAMS:
            workloads += [Workload(name, k, partial(real_stream, name)) for k in (10, 100)]
    else:
        print(f"\nThe real streams are left out: there is no {DATA}. Set SHOAL_DATA.")
    for dims, k in [(4, 10), (16, 100), (128, 256)]:
        workloads += [simulated(dims, k), simulated(dims, k, by_cluster=True)]
    return [each for each in workloads if not words or any(word in each.name for word in words)]


def real_workloads(words: list[str]) -> list[Workload]:
    """The real streams among those selected; if there are none, the typical simulated one."""
    return [each for each in select_workloads(words) if each.name in REAL_STREAMS] or [TYPICAL]


def at_k_100(workloads: list[Workload]) -> list[Workload]:
    return [each for each in workloads if each.k == 100]
