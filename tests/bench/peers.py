"""scikit-learn and faiss, in this process, on one thread, with no network and no disk."""

from collections.abc import Callable

import faiss
import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans

from harness.streams import Points, batches

MINIBATCH_ROWS = (1024, 8192)
OFFLINE_RUNS = 3

Assigner = Callable[[Points], object]


def minibatch_centers(points: Points, k: int, rows: int) -> Points:
    model = MiniBatchKMeans(k, batch_size=rows, random_state=0)
    for batch in batches(points, rows):
        model.partial_fit(batch)
    return np.asarray(model.cluster_centers_)


def offline_centers(points: Points, k: int, runs: int = OFFLINE_RUNS) -> Points:
    return np.asarray(KMeans(k, n_init=runs, random_state=0).fit(points).cluster_centers_)


def sklearn_assigner(centers: Points) -> Assigner:
    predict: Assigner = KMeans(len(centers), init=centers, max_iter=1).fit(centers).predict
    return predict


def faiss_assigner(centers: Points) -> Assigner:
    index = faiss.IndexFlatL2(centers.shape[1])
    index.add(centers)
    return lambda points: index.search(points, 1)
