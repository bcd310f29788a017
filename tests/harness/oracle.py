"""k-means done plainly, in double precision, to hold answers against."""

import numpy as np
from numpy.typing import ArrayLike

from harness.streams import Points, batches

BLOCK_VALUES = 1 << 18


def nearest(points: ArrayLike, centers: ArrayLike) -> tuple[Points, Points]:
    """Each point's nearest center (the first, in a tie), and the distance to it."""
    targets = np.asarray(centers, np.float64)
    indexes, distances = [], []
    for block in batches(np.asarray(points), 1 + BLOCK_VALUES // targets.size):
        differences = block[:, None, :] - targets
        squares = np.einsum("pcd,pcd->pc", differences, differences)
        indexes.append(squares.argmin(axis=1))
        distances.append(np.sqrt(squares.min(axis=1)))
    return np.concatenate(indexes), np.concatenate(distances)


def _quick_labels(points: Points, centers: Points) -> Points:
    """As `nearest`, through a matrix product: far faster, but a near-tie may go either way."""
    half_norms = np.square(centers).sum(axis=1) / 2
    blocks = batches(points, 1 + BLOCK_VALUES // len(centers))
    return np.concatenate([(half_norms - block @ centers.T).argmin(axis=1) for block in blocks])


def cost(points: Points, centers: ArrayLike) -> float:
    targets = np.asarray(centers, np.float64)
    return float(np.square(points - targets[_quick_labels(points, targets)]).sum())


def kmeans(points: Points, k: int, *, rounds: int = 20, seed: int = 0) -> Points:
    """Centers from one run of k-means++ and Lloyd's iteration."""
    rng = np.random.default_rng(seed)
    points = points.astype(np.float64)
    centers: Points = points[rng.integers(len(points), size=k)]
    squares = np.full(len(points), np.inf)
    for i in range(1, k):
        squares = np.minimum(squares, np.square(points - centers[i - 1]).sum(axis=1))
        centers[i] = points[rng.choice(len(points), p=squares / squares.sum())]
    for _ in range(rounds):
        labels = _quick_labels(points, centers)
        for i in np.unique(labels):
            centers[i] = points[labels == i].mean(axis=0)
    return centers
