"""The estimator keeps scikit-learn's conventions."""

import pickle

import numpy as np
import pytest

from harness import oracle
from harness.streams import batches, mixture
from shoal import StreamingKMeans
from talk import close_to


@pytest.fixture
def model(daemon):
    return StreamingKMeans("s", n_clusters=4, address=daemon.address)


def assert_labels_index_centers(model, points):
    labels = model.predict(points)
    assert np.array_equal(labels, oracle.nearest(points, model.cluster_centers_)[0])


def test_fit_starts_afresh_and_is_as_good_as_offline_k_means(model):
    points = mixture(20_000, 3, 4)
    labels = model.fit(points + 1000).fit_predict(points)
    assert np.array_equal(labels, oracle.nearest(points, model.cluster_centers_)[0])
    assert model.inertia_ == pytest.approx(oracle.cost(points, model.cluster_centers_), rel=0.01)
    assert model.inertia_ < 1.01 * oracle.cost(points, oracle.kmeans(points, 4))


def test_labels_index_the_centers_after_ids_have_moved_on(model):
    points = mixture(12_000, 3, 12, by_cluster=True)
    for batch in batches(points, 1000):
        assert_labels_index_centers(model.partial_fit(batch), points[::50])
    assert model.cluster_ids_.max() >= 4


def test_labels_index_the_centers_when_another_client_moves_the_model(model, client):
    model.fit(mixture(1000, 3, 4))
    elsewhere = mixture(5000, 3, 4, seed=1) + 100
    client.add("s", elsewhere)
    client.centers("s")
    assert_labels_index_centers(model, elsewhere)
    assert model.cluster_centers_.max() > 90


def test_weights_count_and_bad_rows_are_told(model):
    model.set_params(n_clusters=1)
    with pytest.warns(UserWarning, match="rejected 1 of the rows, first row 2: .*NaN"):
        model.fit([[0], [4], [np.nan]], sample_weight=[3, 1, 1])
    assert model.cluster_centers_ == close_to([[1]])
    assert model.labels_.tolist() == [0, 0, -1]


def test_clones_and_pickles_share_the_session(model, client):
    points = mixture(1000, 3, 4)
    model.fit(points)
    for twin in StreamingKMeans(**model.get_params()), pickle.loads(pickle.dumps(model)):
        assert np.array_equal(twin.predict(points), model.labels_)


def test_a_fit_with_wrong_arguments_keeps_what_was_learned(model):
    model.fit([[1.0], [2.0]])

    with pytest.raises(TypeError):
        model.fit("readings.csv")
    with pytest.raises(ValueError, match="weights"):
        model.fit([[5.0], [6.0]], sample_weight=[1])

    assert sorted(model.cluster_centers_.tolist()) == [[1], [2]]
