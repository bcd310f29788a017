"""Kept points: solving on all of them, and paging through their labels."""

import numpy as np
import pytest

from harness import oracle
from harness.streams import REAL_STREAMS, mixture, real_stream, thinned
from talk import close_to, clusters, column, feed, fill, refused

POINTS = mixture(20_000, 5, 12)


def all_labels(client, name, limit):
    labels, start = [], 0
    while start is not None:
        page = client.labels(name, start=start, limit=limit)
        assert page["start"] == start and len(page["labels"]) <= limit
        labels += page["labels"]
        start = page["next"]
    return labels


@pytest.mark.parametrize("objective", ["means", "median", "center"])
def test_the_cost_and_weights_are_those_of_all_points(client, objective):
    fill(client, "s", POINTS, k=12, capacity=64, keep="points")

    model = client.centers("s", on="kept", objective=objective)

    labels, _ = oracle.nearest(POINTS, model["centers"])
    assert model["ids"] == list(range(12))
    assert model["weights"] == np.bincount(labels).tolist()
    assert model["cost"] == close_to(oracle.cost(POINTS, model["centers"], objective), rel=1e-6)
    offline = oracle.gonzalez(POINTS, 12) if objective == "center" else oracle.kmeans(POINTS, 12)
    slack = 2 if objective == "center" else 1.001
    assert model["cost"] <= slack * oracle.cost(POINTS, offline, objective)


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("name", REAL_STREAMS)
def test_a_real_stream_costs_no_more_than_offline(client, name):
    points = thinned(real_stream(name), 10_000)
    fill(client, "s", points, keep="points")

    model = client.centers("s", on="kept", k=20)

    assert model["cost"] <= 1.005 * oracle.cost(points, oracle.kmeans(points, 20))


def test_k_is_not_bound_by_the_capacity_and_the_served_model_stays(client):
    fill(client, "s", POINTS[:2000], k=2, capacity=16, keep="points")
    served = client.centers("s")

    assert len(client.centers("s", on="kept", k=50)["centers"]) == 50
    assert client.centers("s") == served


def test_kept_points_count_with_their_weights_as_sent(client):
    client.create("s", k=1, keep="points", half_life=1)
    client.add("s", column(0, 10, 1000), weights=[3, 1, 0], time=[0, 20, 20])

    assert clusters(client.centers("s", on="kept")) == close_to([[2.5, 4]])


def test_the_scale_applies_to_kept_points(client):
    fill(client, "s", [[0, 1], [400, 1], [0, 5], [400, 5]], k=2, scale=[1000, 1], keep="points")

    assert clusters(client.centers("s", on="kept")) == close_to([[200, 1, 2], [200, 5, 2]])


@pytest.mark.parametrize("limit", [1, 97, 100_000])
def test_labels_page_through_every_row_with_rejected_ones_in_place(client, limit):
    points = POINTS[:500].copy()
    bad = [0, 1, 96, 97, 250, 499]
    points[bad] = np.nan
    client.create("s", k=12, keep="points")
    for batch in (points[:200], points[200:201].tolist(), points[201:].astype("<f8")):
        client.add("s", batch)

    expected, _ = oracle.nearest(POINTS[:500], client.centers("s", on="kept")["centers"])

    expected[bad] = -1
    assert all_labels(client, "s", limit) == expected.tolist()


def test_points_labels_and_their_model_survive_a_restart(client, restart):
    fill(client, "s", POINTS, k=3, keep="points")
    model = client.centers("s", on="kept", k=12)
    labels = all_labels(client, "s", 7000)

    client = restart()

    answer = client.assign("s", POINTS, on="kept")
    assert all_labels(client, "s", 9000) == answer["labels"].tolist() == labels
    assert client.labels("s", limit=1)["revision"] == answer["revision"] == model["revision"]
    feed(client, "s", POINTS)
    assert sum(client.centers("s", on="kept")["weights"]) == 2 * len(POINTS)


@pytest.mark.threaded
def test_threads_and_batch_sizes_do_not_change_the_result(start_daemon):
    models = []
    for threads, rows in [("1", 20_000), ("4", 333)]:
        client = start_daemon("--threads", threads).connect()
        client.create("s", k=20, keep="points")
        feed(client, "s", POINTS, rows)
        models.append(client.centers("s", on="kept"))

    assert models[0]["centers"] == models[1]["centers"]


def test_what_is_missing_is_named(client):
    client.add("plain", [1])
    fill(client, "unsolved", column(1), keep="points")

    with refused("invalid", "keep"):
        client.centers("plain", on="kept")
    with refused("empty", "kept"):
        client.labels("unsolved")


def test_a_dropped_session_takes_its_points_with_it(client, restart):
    fill(client, "s", column(1, 2, 3), k=1, keep="points")
    client.drop("s")
    fill(client, "s", column(7), k=1, keep="points")

    assert clusters(restart().centers("s", on="kept")) == [[7, 1]]


def test_a_copy_and_its_source_keep_their_own_points(client, restart):
    client.create("a", keep="points", k=1)
    for value in (1, 2, 3):  # which leaves room behind them
        client.add("a", [value])
    client.copy("a", "b")

    client.add("a", [10])
    client.add("b", [-10])

    def means(connection):
        return [connection.centers(name, on="kept")["centers"] for name in "ab"]

    assert means(client) == means(restart()) == [[[4]], [[-1]]]
