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


def thinned(points: Points, n: int) -> Points:
    """About n rows, evenly spaced and in order."""
    return np.ascontiguousarray(points[:: max(1, len(points) // n)])


def _packed_centers(rng: np.random.Generator, k: int, dims: int, gap: float) -> Points:
    """Centers at least `gap` apart, in a box that grows only as they fail to fit."""
    centers, side = np.zeros((1, dims)), gap / dims
    while len(centers) < k:
        candidate = rng.uniform(-side, side, dims)
        if np.linalg.norm(centers - candidate, axis=1).min() >= gap:
            centers = np.vstack([centers, candidate])
        else:
            side *= 1.01
    return centers


def separated_mixture(seed: int, smallest: int) -> tuple[Points, int]:
    """Shuffled rows and their number of clusters: 1 to 25, in 2 to 16 dimensions.

    The clusters are at least 8 sigma apart, and have from `smallest` to ten times as many rows.
    With an odd seed, each is up to four times as long as it is wide, in a direction of its own.
    """
    rng = np.random.default_rng(seed)
    k, dims = int(rng.integers(1, 26)), int(rng.integers(2, 17))
    groups = []
    for center in _packed_centers(rng, k, dims, 8):
        sigmas = np.append(1, rng.uniform(0.25, 0.5, dims - 1)) if seed % 2 else np.ones(dims)
        rotation, _ = np.linalg.qr(rng.normal(size=(dims, dims)))
        size = int(smallest * 10 ** rng.uniform())
        groups.append(center + rng.normal(0, sigmas, (size, dims)) @ rotation)
    return rng.permutation(np.concatenate(groups)), k


def regime_change(old: Points, new: Points, half_lives: float) -> tuple[Points, Points]:
    """Both regimes at one even pace, and times at which the new lasts `half_lives` seconds."""
    points = np.concatenate([old, new])
    return points, 1.7e9 + np.arange(len(points)) * (half_lives / len(new))
