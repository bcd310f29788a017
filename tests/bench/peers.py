"""scikit-learn and faiss, in this process, on one thread, with no network and no disk."""

import zlib
from collections.abc import Callable

import faiss
import numpy as np
import sklearn
from sklearn.cluster import KMeans, MiniBatchKMeans

from harness import oracle
from harness.paths import CACHE
from harness.streams import Points, batches

MINIBATCH_ROWS = (1024, 8192)
OFFLINE_RUNS = 3

Assigner = Callable[[Points], object]


def minibatch_centers(points: Points, k: int, rows: int) -> Points:
    model = MiniBatchKMeans(k, batch_size=rows, random_state=0)
    for batch in batches(points, rows):
        model.partial_fit(batch)
    return np.asarray(model.cluster_centers_)


def offline_centers(points: Points, k: int) -> Points:
    return np.asarray(KMeans(k, n_init=OFFLINE_RUNS, random_state=0).fit(points).cluster_centers_)


def offline_cost(points: Points, k: int) -> float:
    """Slow, so it is cached under a checksum of the points that ignores their order."""
    checksum = zlib.crc32(points.view("<u4").sum(axis=0, dtype="<u8").tobytes())
    cached = CACHE / "offline" / f"{sklearn.__version__}-{checksum:08x}-{k}"
    if not cached.exists():
        cost = oracle.cost(points, offline_centers(points.astype(np.float64), k))
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_text(repr(cost))
    return float(cached.read_text())


def sklearn_assigner(centers: Points) -> Assigner:
    predict: Assigner = KMeans(len(centers), init=centers, max_iter=1).fit(centers).predict
    return predict


def faiss_assigner(centers: Points) -> Assigner:
    index = faiss.IndexFlatL2(centers.shape[1])
    index.add(centers)
    return lambda points: index.search(points, 1)
