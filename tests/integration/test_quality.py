"""Centers are about as good as those of offline k-means, whatever the order, units and offsets."""

import numpy as np
import pytest

from harness import oracle
from harness.streams import REAL_STREAMS, mixture, real_stream
from talk import close_to, clusters, column, feed, mean_of

TOLERANCE = 1.03
POINTS = mixture(30_000, 4, 10).astype("<f8")


def learn(client, points, k, name="s"):
    client.create(name, k=k)
    feed(client, name, points)
    return client.centers(name, packed=True)["centers"]


@pytest.fixture(scope="module")
def offline_cost():
    return min(oracle.cost(POINTS, oracle.kmeans(POINTS, 10, seed=seed)) for seed in range(3))


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("name", REAL_STREAMS)
def test_a_real_stream_costs_no_more_than_offline(client, name):
    points = real_stream(name)

    centers = learn(client, points, 10)

    offline = oracle.kmeans(points, 10, rounds=8)
    assert oracle.cost(points, centers) <= TOLERANCE * oracle.cost(points, offline)
    assert mean_of(client.summary("s")) == close_to(points.mean(axis=0, dtype=float), abs=1e-9)


@pytest.mark.parametrize(
    "order",
    [POINTS, POINTS[POINTS[:, 0].argsort()], mixture(30_000, 4, 10, by_cluster=True)],
    ids=["shuffled", "by coordinate", "by cluster"],
)
def test_order_does_not_matter(client, offline_cost, order):
    assert oracle.cost(POINTS, learn(client, order, 10)) <= TOLERANCE * offline_cost


@pytest.mark.parametrize(
    ("unit", "offset"),
    [(1e-9, 0), (1e9, 0), (1e-60, 0), (1e90, 0), (1, 1.7e12), (1, [0, 0, 0, -1.7e12])],
    ids=str,
)
def test_units_and_offsets_do_not_matter(client, offline_cost, unit, offset):
    centers = learn(client, POINTS * unit + offset, 10)

    assert oracle.cost(POINTS, (centers - offset) / unit) <= TOLERANCE * offline_cost


@pytest.mark.parametrize(("first", "offset"), [(0, 1.7e12), (1.7e12, 0), (1e100, 0)])
@pytest.mark.parametrize("n_first", [1, 5000])
def test_what_came_first_does_not_matter(client, offline_cost, first, offset, n_first):
    stream = np.concatenate([np.full((n_first, 4), first), POINTS + offset])

    centers = learn(client, stream, 11)

    assert oracle.cost(POINTS, centers - offset) <= TOLERANCE * offline_cost


def test_weights_pass_32_bits_and_still_count_single_points(client, restart):
    client.add("s", column(0), weights=[2**40])
    client.add("s", column(0, 5))

    assert clusters(restart().centers("s")) == [[0, 2**40 + 1], [5, 1]]
