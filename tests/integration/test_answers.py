"""Answers are valid from the first point, fresh, and agree with each other."""

import time

import numpy as np
import pytest

from harness import oracle
from harness.streams import mixture
from talk import close_to, clusters, column, feed, refused


def assert_exact(client, name, points):
    """`assign` must agree with a plain search of the model that `centers` gives."""
    model = client.centers(name, packed=True)
    by_id = np.argsort(model["ids"])
    indexes, distances = oracle.nearest(points, model["centers"][by_id])

    answer = client.assign(name, points)

    assert answer["revision"] == model["revision"]
    np.testing.assert_array_equal(answer["labels"], model["ids"][by_id][indexes])
    np.testing.assert_allclose(answer["distances"], distances, rtol=1e-6)


def test_a_summary_is_lossless_up_to_its_capacity(client, rng):
    distinct = rng.normal(size=(64, 3))
    client.create("s", capacity=64)

    feed(client, "s", rng.permutation(np.repeat(distinct, 100, axis=0)), rows=999)

    summary = client.summary("s")
    assert sorted(summary["points"]) == sorted(distinct.tolist())
    assert summary["weights"] == [100] * 64
    assert client.centers("s", k=64)["cost"] == 0


def test_a_k_too_large_for_a_lossy_summary_names_the_capacity_needed(client):
    client.create("s", capacity=64)
    feed(client, "s", mixture(5000, 2, 20))

    assert len(client.centers("s", k=16)["centers"]) == 16
    with refused("invalid", 68):
        client.centers("s", k=17)


def test_radii_cost_and_scores_include_the_spread_inside_facilities(client, rng):
    groups = [rng.normal(center, spread, (20_000, 2)) for center, spread in [(0, 1), (1000, 5)]]
    squares = np.array([np.square(group - group.mean(axis=0)).sum() for group in groups])
    radii = np.sqrt(squares / 20_000)
    client.create("s", k=2, capacity=32)
    feed(client, "s", rng.permutation(np.concatenate(groups)))

    model = client.centers("s")
    answer = client.assign("s", [[3, 3], [990, 990]])

    assert clusters(model) == close_to([[*group.mean(axis=0), 20_000] for group in groups])
    assert sorted(model["radii"]) == close_to(radii)
    assert model["cost"] == close_to(squares.sum())
    assert answer["scores"] == close_to(answer["distances"] / radii, rel=1e-6)


@pytest.mark.threaded
def test_centers_cover_every_acknowledged_point(daemon, rng):
    writer, reader = daemon.connect(), daemon.connect()
    for _ in range(30):
        count = writer.add("s", rng.normal(size=(rng.integers(1, 200), 2)))["count"]

        model = reader.centers("s")

        assert model["count"] == sum(model["weights"]) == count


def test_max_age_allows_an_older_model(client):
    client.add("s", column(1, 2))
    first = client.centers("s")
    client.add("s", column(3))

    assert client.centers("s", max_age=3600) == first
    assert client.centers("s", max_age=0)["count"] == 3


def test_an_unchanged_session_serves_the_same_model(client, restart):
    feed(client, "s", mixture(5000, 4, 10))
    model = client.centers("s")

    assert client.centers("s") == model
    assert restart().centers("s") == model


def test_assign_solves_anew_when_the_model_misses_most_of_the_weight(client):
    client.create("s", k=2)
    client.add("s", column(0))
    client.centers("s")

    client.add("s", column(100), weights=[1.5])

    assert client.assign("s", [100])["distances"] == [0]


def test_assign_solves_anew_when_an_old_model_misses_over_a_hundredth(client):
    for name, missed in [("barely", 0.5), ("clearly", 2)]:
        client.add(name, column(0), weights=[100])
        client.centers(name)
        client.add(name, column(100), weights=[missed])

    time.sleep(1.1)

    assert client.assign("barely", [100])["distances"] == [100]
    assert client.assign("clearly", [100])["distances"] == [0]


@pytest.mark.parametrize(("dims", "k"), [(1, 3), (2, 17), (5, 8), (16, 100), (67, 33)])
@pytest.mark.parametrize("dtype", ["<f4", "<f8"])
def test_assign_is_exact(client, dims, k, dtype):
    client.create("s", k=k)
    feed(client, "s", mixture(1000, dims, k))

    for n in (1, 7, 2001):
        assert_exact(client, "s", mixture(n, dims, 50, seed=n).astype(dtype))


def test_assign_is_exact_where_float32_cannot_tell(client, rng):
    centers = rng.normal(size=(20, 8))
    client.create("s", k=20)
    client.add("s", centers)
    midpoints = ((centers[:, None] + centers) / 2).reshape(-1, 8)

    assert_exact(client, "s", midpoints + rng.normal(0, 1e-10, midpoints.shape))
    assert_exact(client, "s", np.concatenate([centers * 1e9, centers * 1e-30]))


def test_the_baseline_kernel_is_exact_too(start_daemon):
    client = start_daemon("--kernel", "baseline").connect()
    feed(client, "s", mixture(5000, 9, 8))

    assert client.info()["kernel"] == "baseline"
    assert_exact(client, "s", mixture(1000, 9, 50))


def test_add_with_assign_answers_as_assign_would_have_just_before(client):
    assert client.add("s", column(0, 10), assign=True)["labels"] == [-1, -1]
    client.centers("s")
    points = column(1, 50, 50, 50)
    before = client.assign("s", points)

    reply = client.add("s", points, assign=True)

    assert reply["accepted"] == 4
    for key in ("revision", "labels", "distances", "scores"):
        assert reply[key] == before[key]
