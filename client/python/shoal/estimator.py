"""A session in the manner of a scikit-learn estimator."""

import warnings
import weakref
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from shoal.client import Client
from shoal.errors import ShoalError
from shoal.points import Batch, Points
from shoal.replies import Centers, Floats, Integers

ANY_AGE = 1e9
ATTEMPTS = 5


class StreamingKMeans:
    """k-means in the named session, whose other `options` are those of `create`."""

    def __init__(
        self,
        session: str,
        n_clusters: int | str | None = None,
        *,
        address: str | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.session = session
        self.n_clusters = n_clusters
        self.address = address
        self.options = options
        self._model: Centers | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_client"}

    def __sklearn_tags__(self) -> Any:
        """For pipelines. Only scikit-learn calls this, so it is there to import."""
        from sklearn.utils import Tags, TargetTags

        return Tags("clusterer", TargetTags(required=False), requires_fit=False)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("session", "n_clusters", "address", "options")}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"unknown parameters: {', '.join(sorted(unknown))}")
        vars(self).update(params, _model=None)
        vars(self).pop("_client", None)
        return self

    def fit(self, X: Points, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Replaces the session, and whatever it had learned, with one of these rows."""
        # What is no set of rows must raise before the session is gone.
        next(Batch.of(X, {"weights": sample_weight}).split())
        self._client.drop(self.session)
        self.labels_ = self.partial_fit(X, sample_weight=sample_weight).predict(X)
        return self

    def partial_fit(
        self, X: Points, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Adds the rows to the session. Bad ones are left out, with a warning."""
        self._model = None
        self._client.create(self.session, **{"k": self.n_clusters} | (self.options or {}))
        added = self._client.add_all(self.session, X, weights=sample_weight)
        if added["rejected"]:
            row, reason = added["errors"][0]
            message = f"rejected {added['rejected']} of the rows, first row {row}: {reason}"
            warnings.warn(message, stacklevel=2)
        return self

    def predict(self, X: Points) -> Integers:
        """Each row's index in `cluster_centers_`, or -1 for a bad row."""
        for _ in range(ATTEMPTS):
            model = self._fitted()
            parts = self._client.assign_all(self.session, X, max_age=ANY_AGE)
            if all(part["revision"] == model["revision"] for part in parts):
                return _indexes(np.concatenate([part["labels"] for part in parts]), model["ids"])
            # Another client has moved the session's model on.
            self._model = self._client.centers(self.session, max_age=ANY_AGE)
        raise ShoalError("busy", "the model kept changing; pin it, or predict fewer rows at a time")

    def fit_predict(
        self, X: Points, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Integers:
        return self.fit(X, sample_weight=sample_weight).labels_

    @property
    def cluster_centers_(self) -> Floats:
        return self._fitted()["centers"]

    @property
    def cluster_ids_(self) -> Integers:
        """The lasting id of each center."""
        return self._fitted()["ids"]

    @property
    def inertia_(self) -> float:
        return self._fitted()["cost"]

    @cached_property
    def _client(self) -> Client:
        client = Client(self.address)
        weakref.finalize(self, client.close)
        return client

    def _fitted(self) -> Centers:
        if self._model is None:
            self._model = self._client.centers(self.session)
        return self._model


def _indexes(labels: Integers, ids: Integers) -> Integers:
    order = np.argsort(ids)
    return np.where(labels < 0, -1, order[np.searchsorted(ids, labels, sorter=order)])
