"""Points to cluster: the public streams, and simulated mixtures."""

import lzma
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.paths import CACHE, DATA

Points = NDArray[Any]

REAL_STREAMS = ["beijing_air", "motionsense", "sports_imu", "kdd99"]


def real_stream(name: str) -> Points:
    """Read-only float32 rows in file order. Unpacking is slow, so it is cached."""
    unpacked = CACHE / "data" / f"{name}.npy"
    if not unpacked.exists():
        unpacked.parent.mkdir(parents=True, exist_ok=True)
        partial = unpacked.with_suffix(".partial")
        partial.write_bytes(lzma.decompress((DATA / f"{name}.npy.xz").read_bytes()))
        partial.replace(unpacked)
    points: Points = np.load(unpacked)
    return points


def mixture(n: int, dims: int, k: int, *, by_cluster: bool = False, seed: int = 0) -> Points:
    """Float32 rows from k unit Gaussians whose centers are uniform in [-10, 10] on each axis."""
    rng = np.random.default_rng(seed)
    centers = rng.uniform(-10, 10, (k, dims)).astype("<f4")
    labels = rng.integers(k, size=n)
    points: Points = centers[labels] + rng.standard_normal((n, dims), dtype=np.float32)
    return points[np.argsort(labels, kind="stable")] if by_cluster else points


def batches(points: Points, rows: int) -> list[Points]:
    return [points[start : start + rows] for start in range(0, len(points), rows)]
