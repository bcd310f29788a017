"""Clustering done plainly, in double precision, to hold answers against."""

import itertools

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


def cost(points: Points, centers: ArrayLike, objective: str = "means") -> float:
    targets = np.asarray(centers, np.float64)
    squares = np.square(points - targets[_quick_labels(points, targets)]).sum(axis=1)
    if objective == "means":
        return float(squares.sum())
    return float(np.sqrt(squares).sum() if objective == "median" else np.sqrt(squares.max()))


def distances_between(points: Points, others: Points) -> Points:
    distances: Points = np.linalg.norm(points[:, None] - others, axis=2)
    return distances


def best_subset_cost(points: Points, k: int, objective: str) -> float:
    """The least cost with centers at k of the points, by trying them all."""
    return min(cost(points, subset, objective) for subset in itertools.combinations(points, k))


def best_partition_cost(points: Points, k: int) -> float:
    """The least k-means cost, by trying every labelling."""
    labellings = np.array(list(itertools.product(range(k), repeat=len(points))))
    members = labellings[:, None, :] == np.arange(k)[:, None]
    explained = np.square(members @ points).sum(axis=2) / np.maximum(members.sum(axis=2), 1)
    return float(np.square(points).sum() - explained.sum(axis=1).max())


def best_facility_cost(points: Points, sites: Points, site_costs: Points) -> float:
    """The least opening costs plus distances, by trying every set of sites."""
    distances = distances_between(points, sites)
    choices = np.array(list(itertools.product([True, False], repeat=len(sites)))[:-1])
    return float(
        min(site_costs[chosen].sum() + distances[:, chosen].min(axis=1).sum() for chosen in choices)
    )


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


def gonzalez(points: Points, k: int) -> Points:
    """The first point, and then always the farthest from those chosen."""
    chosen = [0]
    squares = np.full(len(points), np.inf)
    while len(chosen) < k:
        squares = np.minimum(squares, np.square(points - points[chosen[-1]]).sum(axis=1))
        chosen.append(int(squares.argmax()))
    return points[chosen]


def _two_nearest(distances: Points) -> tuple[Points, Points, Points]:
    """For each row: the column of its least entry, that entry, and the next."""
    least = np.partition(distances, 1, axis=1)
    return distances.argmin(axis=1), least[:, 0].copy(), least[:, 1].copy()


def swap_search(points: Points, k: int, *, patience: int) -> Points:
    """k-median centers, for k over 1, by the local search of Arya et al.

    A point is drawn by its distance, and replaces the center for which that saves most. The search
    ends when `patience` points in a row would save less than a ten-thousandth of the cost.
    """
    rng = np.random.default_rng(0)
    points = points.astype(np.float64)
    centers = kmeans(points, k, rounds=0)
    distances = np.stack([np.linalg.norm(points - center, axis=1) for center in centers], axis=1)
    owners, first, second = _two_nearest(distances)
    while True:
        for candidate in points[rng.choice(len(points), patience, p=first / first.sum())]:
            offered = np.linalg.norm(points - candidate, axis=1)
            added = np.minimum(offered, first)
            losses = np.bincount(owners, np.minimum(offered, second) - added, k)
            if added.sum() + losses.min() < 0.9999 * first.sum():
                break
        else:
            return centers
        leaving = losses.argmin()
        moved = np.minimum(distances[:, leaving], offered) <= second
        centers[leaving], distances[:, leaving] = candidate, offered
        owners[moved], first[moved], second[moved] = _two_nearest(distances[moved])


def weiszfeld(points: Points, centers: Points, *, rounds: int = 30) -> Points:
    """Moves each center, from its cluster's mean, towards the cluster's geometric median."""
    centers = centers.astype(np.float64)
    pulls = np.ones(len(points))
    labels = _quick_labels(points, centers)
    for _ in range(rounds):
        for i in np.unique(labels):
            centers[i] = np.average(points[labels == i], axis=0, weights=pulls[labels == i])
        labels = _quick_labels(points, centers)
        distances = np.linalg.norm(points - centers[labels], axis=1)
        pulls = 1 / np.maximum(distances, 1e-12 * distances.max())
    return centers


def auc(positives: Points, negatives: Points) -> float:
    """The chance that a positive's score is above a negative's."""
    return float((positives[:, None] > negatives).mean())
