"""Merging keeps weight and spread, and refuses what does not fit."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness import oracle
from harness.streams import mixture
from talk import close_to, clusters, column, fill, refused, session_names

POINTS = mixture(16_000, 4, 10, by_cluster=True).astype("<f8")


def fill_parts(client, points, n, **options):
    names = [f"part-{number}" for number in range(n)]
    for name, part in zip(names, np.array_split(points, n), strict=True):
        fill(client, name, part, **options)
    return names


@pytest.mark.parametrize(
    "options",
    [{}, {"objective": "median"}, {"method": "phased"}, {"method": "coreset"}],
    ids=str,
)
def test_sixteen_parts_merged_cost_as_much_as_one_session(client, options):
    fill(client, "whole", POINTS, k=10, **options)

    merged = client.merge("merged", fill_parts(client, POINTS, 16, k=10, **options))

    assert merged["count"] == merged["weight"] == len(POINTS)
    assert merged["options"] == client.describe("whole")["options"]
    assert merged["facilities"] <= merged["capacity"]
    costs = [oracle.cost(POINTS, client.centers(name)["centers"]) for name in ("merged", "whole")]
    assert costs[0] <= 1.01 * costs[1]


def test_sources_of_any_method_and_capacity_keep_their_mean_and_spread(client, restart):
    sources = {
        "wide": {"capacity": 2000},
        "narrow": {"k": 2, "capacity": 8},
        "phased": {"method": "phased", "k": 4},
        "facility": {"method": "facility", "facility_cost": 100},
    }
    for (name, options), part in zip(sources.items(), np.split(POINTS, 4), strict=True):
        fill(client, name, part, **options)
    before = [client.summary(name) for name in sources]
    client.create("s", k=1, capacity=32)

    client.merge("s", list(sources))

    client = restart()
    model = client.centers("s")
    assert clusters(model) == close_to([[*POINTS.mean(axis=0), len(POINTS)]])
    assert model["cost"] == close_to(POINTS.var(axis=0).sum() * len(POINTS))
    assert [client.summary(name) for name in sources] == before


def test_merged_center_sessions_still_bound_the_largest_distance(client):
    client.merge("s", fill_parts(client, POINTS, 8, k=10, capacity=64, objective="center"))

    model = client.centers("s")

    assert oracle.cost(POINTS, model["centers"], "center") <= model["cost"] * (1 + 1e-9)


def test_sessions_that_learned_different_scales_merge_with_their_spread(client, rng):
    groups = [rng.normal(0, sigmas, (3000, 2)) for sigmas in ([1, 1000], [50, 10])]
    points = np.concatenate(groups)

    client.merge("s", fill_parts(client, points, 2, k=1, capacity=32, scale="standard"))

    model = client.centers("s")
    assert clusters(model) == close_to([[*points.mean(axis=0), 6000]])
    assert model["cost"] == close_to((points / model["scale"]).var(axis=0).sum() * 6000, rel=1e-6)


@pytest.mark.parametrize("sources", [["early", "late"], ["late", "early"]], ids=str)
def test_merged_weights_count_by_their_own_times(client, sources):
    for name, value, time in [("early", 0, 0), ("late", 30, 60)]:
        client.create(name, k=1, half_life=60)
        client.add(name, [value], time=time)

    client.merge("s", sources)

    assert clusters(client.centers("s")) == close_to([[20, 1.5]])


def test_kept_points_follow_those_of_the_target(client, restart):
    for name, points in [("s", [[0], [None]]), ("a", [[100], [None], [1]]), ("b", [[101]])]:
        client.create(name, k=2, keep="points")
        client.add(name, points)

    client.merge("s", ["a", "b"])

    client = restart()
    low, high = client.assign("s", column(0, 100), on="kept", k=2)["labels"]
    assert client.labels("s")["labels"] == [low, -1, high, -1, low, high]


def test_a_retried_merge_counts_once(client, restart):
    client.add("a", [1])
    client.add("b", [2])
    assert client.merge("s", ["a"], producer="g", seq=1)["duplicate"] is False
    client.add("a", [1])
    client = restart()

    again = client.merge("s", ["a"], producer="g", seq=1)

    assert (again["duplicate"], again["count"]) == (True, 1)
    with refused("conflict"):
        client.merge("s", ["b"], producer="g", seq=1)


@pytest.mark.parametrize(
    ("target", "source", "naming"),
    [
        ({"dims": 2}, {"dims": 3}, ["2", "3"]),
        ({"fields": ["temp", "rpm"]}, {"fields": ["temp", "volts"]}, ["rpm", "volts"]),
        ({"fields": ["temp", "rpm"]}, {"dims": 2}, ["fields"]),
        ({"dims": 2, "scale": "standard"}, {"dims": 2}, ["scale"]),
        ({"dims": 2, "objective": "center"}, {"dims": 2}, ["objective"]),
        ({"dims": 2, "keep": "points"}, {"dims": 2}, ["keep"]),
    ],
    ids=str,
)
def test_a_refusal_names_the_difference_and_merges_no_source(client, target, source, naming):
    for name, options in [("s", target), ("fitting", target), ("odd", source)]:
        client.add(name, [1] * client.create(name, **options)["dims"])

    with refused("conflict", "odd", *naming):
        client.merge("s", ["fitting", "odd"])

    assert client.describe("s")["count"] == 1


def test_senseless_merges_create_and_change_nothing(client):
    client.add("a", [1])
    client.create("placed", method="facility", facility_cost=1)

    with refused("no_session", "absent"):
        client.merge("new", ["a", "absent"])
    for target, sources in [("placed", ["a"]), ("a", ["a"]), ("new", []), ("new", [7])]:
        with refused("invalid"):
            client.merge(target, sources)

    assert session_names(client) == ["a", "placed"]
    assert client.describe("a")["count"] == 1


def test_a_merge_sees_the_calls_sent_before_it_and_is_seen_by_those_after(client):
    client.send("add", "a", column(1, 2))
    client.send("merge", "s", ["a"])
    client.send("add", "a", column(3))

    assert client.describe("s")["count"] == 2


@pytest.mark.threaded
def test_merges_that_cross_each_other_all_finish(daemon, client):
    def pull(target, sources):
        with daemon.connect() as own:
            calls = (own.send("merge", target, sources) for _ in range(8))
            return [reply["count"] for reply in own.results(calls)]

    for value, name in enumerate("abc"):
        client.add(name, [value])

    with ThreadPoolExecutor(3) as threads:
        counts = list(threads.map(pull, "abc", [["b", "c"], ["c", "a"], ["a", "b"]]))

    for name, seen in zip("abc", counts, strict=True):
        summary = client.summary(name)
        assert seen == sorted(set(seen))
        assert sorted(summary["points"]) == column(0, 1, 2) and sum(summary["weights"]) == seen[-1]


def test_sessions_merged_into_each_other_stop_before_their_counts_overflow(client, restart):
    client.add("a", [1])
    client.add("b", [2])
    with refused("too_large", "rows"):
        for _ in range(50):
            count = client.merge("a", ["b"])["count"]
            client.merge("b", ["a"])

    assert restart().describe("a")["count"] == count > 2**59
