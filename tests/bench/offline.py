"""Costs that methods with all points in hand reach. They are slow to find, so they are cached."""

import zlib
from collections.abc import Callable

import numpy as np
import sklearn
from scipy import sparse
from scipy.optimize import linprog

from bench import peers
from harness import oracle
from harness.paths import CACHE
from harness.streams import Points, thinned

SEARCH_ROWS = 50_000
SEARCH_PATIENCE = 300


def _cached(name: str, points: Points, find: Callable[[], Points]) -> Points:
    """Under a checksum of the points that ignores their order."""
    checksum = zlib.crc32(points.view("<u4").sum(axis=0, dtype="<u8").tobytes())
    file = CACHE / "offline" / name.format(f"{checksum:08x}")
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savetxt(file, find())
    return np.loadtxt(file, ndmin=1)


def kmeans_cost(points: Points, k: int) -> float:
    def find() -> Points:
        return np.array([oracle.cost(points, peers.offline_centers(points.astype(np.float64), k))])

    return float(_cached(f"{sklearn.__version__}-{{}}-{k}", points, find)[0])


def median_costs(points: Points, k: int) -> list[float]:
    """That of swap search among the points, and that after freeing its centers to move."""

    def find() -> Points:
        swapped = oracle.swap_search(points, k, patience=SEARCH_PATIENCE)
        freed = oracle.weiszfeld(points, swapped)
        return np.array([oracle.cost(points, each, "median") for each in (swapped, freed)])

    return [float(cost) for cost in _cached(f"median-{{}}-{k}", points, find)]


def gonzalez_cost(points: Points, k: int) -> float:
    def find() -> Points:
        return np.array([oracle.cost(points, oracle.gonzalez(points, k), "center")])

    return float(_cached(f"center-{{}}-{k}", points, find)[0])


def reference(points: Points, k: int, objective: str) -> tuple[Points, float]:
    """The points to judge an objective on, and their offline cost. Swap search cannot take all."""
    if objective == "median":
        points = thinned(points, SEARCH_ROWS)
        return points, median_costs(points, k)[0]
    return points, (kmeans_cost if objective == "means" else gonzalez_cost)(points, k)


def facility_bound(points: Points, sites: Points, site_costs: Points) -> float:
    """No choice of sites costs less than this, the optimum when sites may be partly open."""
    n, m = len(points), len(sites)
    costs = np.concatenate([oracle.distances_between(points, sites).ravel(), site_costs])

    def find() -> Points:
        served = sparse.hstack([sparse.kron(sparse.eye(n), np.ones(m)), sparse.coo_array((n, m))])
        if_open = sparse.hstack([sparse.eye(n * m), -sparse.vstack([sparse.eye(m)] * n)])
        return np.array([linprog(costs, if_open, np.zeros(n * m), served, np.ones(n)).fun])

    return float(_cached("facility-{}", costs, find)[0])
