"""Automatic k, and the curve of cost against k."""

import numpy as np
import pytest

from harness import oracle
from harness.streams import REAL_STREAMS, batches, real_stream, separated_mixture, thinned
from talk import close_to, column, fill


def chosen_k(client, name, points):
    fill(client, name, points)
    return len(client.centers(name)["centers"])


def test_it_is_right_on_95_of_100_mixtures(client):
    wrong = {}
    for seed in range(100):
        points, k = separated_mixture(seed, smallest=30)
        if (chosen := chosen_k(client, str(seed), points)) != k:
            wrong[seed] = (k, chosen)

    assert len(wrong) <= 5, wrong


@pytest.mark.parametrize("shape", ["uniform", "normal"])
def test_it_is_one_where_there_is_no_structure(client, rng, shape):
    sizes = [(n, dims) for n in (200, 10_000) for dims in (1, 2, 5, 16)]

    chosen = [chosen_k(client, str(size), getattr(rng, shape)(size=size)) for size in sizes]

    assert chosen == [1] * len(sizes)


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("name", REAL_STREAMS)
def test_it_is_a_useful_few_on_a_real_stream(client, name):
    assert 1 < chosen_k(client, "s", thinned(real_stream(name), 100_000)) < 32


@pytest.mark.parametrize("seed", [2, 3])
def test_it_is_steady_as_the_stream_goes_on(client, seed):
    points, k = separated_mixture(seed, smallest=300)
    ids = []
    for batch in batches(points, len(points) // 10):
        client.add("s", batch)
        ids.append(client.centers("s")["ids"])

    assert len(ids[0]) == k and ids == [ids[0]] * len(ids)


def test_a_new_regime_gets_a_cluster_and_the_others_keep_their_ids(client, rng):
    ids = []
    for center in (0, 50, 100):
        client.add("s", rng.normal(center, 1, (500, 2)))
        ids.append(client.centers("s")["ids"])

    assert ids == [[0], [0, 1], [0, 1, 2]]


def test_k_can_be_made_automatic_and_asked_for_as_such(client, rng):
    fill(client, "s", rng.normal(np.repeat([0, 50, 100], 100))[:, None], k=2)

    assert len(client.centers("s", k="auto")["ids"]) == 3
    assert len(client.centers("s")["ids"]) == 2
    client.configure("s", k="auto")
    assert len(client.centers("s")["ids"]) == 3


def test_the_curve_of_a_small_case_is_the_optimum_at_each_k(client):
    client.add("s", column(0, 2, 10, 12, 100, 102))

    assert client.curve("s")["costs"][:6] == close_to([12139 + 1 / 3, 106, 6, 4, 2, 0])


@pytest.mark.parametrize("own_k", [2, "auto"])
def test_the_curve_falls_from_the_total_spread_and_leaves_the_model_alone(client, own_k):
    points, k = separated_mixture(2, smallest=50)
    fill(client, "s", points, k=own_k)
    served = client.centers("s")

    curve = client.curve("s")

    costs = curve["costs"]
    assert curve["k"] == k and len(costs) == 32 and costs == sorted(costs, reverse=True)
    assert costs[0] == close_to(points.var(axis=0).sum() * len(points))
    assert costs[k - 1] == close_to(oracle.cost(points, client.centers("s", k=k)["centers"]), 0.01)
    assert client.centers("s") == served
