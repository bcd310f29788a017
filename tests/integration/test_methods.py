"""Each method and objective, against an oracle that sees all the points."""

from functools import cache

import numpy as np
import pytest

from harness import oracle
from harness.streams import REAL_STREAMS, batches, mixture, real_stream, thinned
from talk import close_to, clusters, column, fill, refused

SOLVED = [
    ("kmeans", "means"),
    ("kmeans", "median"),
    ("kmeans", "center"),
    ("phased", "means"),
    ("phased", "median"),
    ("coreset", "means"),
    ("coreset", "median"),
]
TOLERANCES = {"means": 1.05, "median": 1.05, "center": 2.5}
POINTS = mixture(10_000, 4, 10).astype("<f8")


@pytest.fixture(params=SOLVED, ids=" ".join)
def options(request):
    return dict(zip(("method", "objective"), request.param, strict=True))


@cache
def stream(name):
    return POINTS if name == "simulated" else thinned(real_stream(name), 10_000)


@cache
def offline_cost(name, objective):
    points = stream(name)
    if objective == "means":
        return min(oracle.cost(points, oracle.kmeans(points, 10, seed=seed)) for seed in range(3))
    if objective == "median":
        return oracle.cost(points, oracle.swap_search(points, 10, patience=50), objective)
    return oracle.cost(points, oracle.gonzalez(points, 10), objective)


def assert_near_offline(name, centers, objective):
    cost = oracle.cost(stream(name), centers, objective)
    assert cost <= TOLERANCES[objective] * offline_cost(name, objective)


def test_small_cases_come_out_as_well_as_trying_everything(client, rng, options):
    objective = options["objective"]
    for case in range(12):
        points, k = rng.normal(size=(8, 1 + case % 3)), 1 + case // 4
        fill(client, str(case), points, k=k, **options)

        model = client.centers(str(case))

        assert model["cost"] == close_to(oracle.cost(points, model["centers"], objective), rel=1e-6)
        if objective == "means":
            assert model["cost"] == close_to(oracle.best_partition_cost(points, k))
        else:
            slack = 2 if objective == "center" else 1.001
            assert model["cost"] <= slack * oracle.best_subset_cost(points, k, objective)


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("name", REAL_STREAMS)
def test_a_real_stream_costs_about_as_much_as_offline(client, options, name):
    fill(client, "s", stream(name), k=10, **options)

    assert_near_offline(name, client.centers("s")["centers"], options["objective"])


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1.7e12)])
def test_order_units_and_offsets_do_not_matter(client, options, unit, offset):
    fill(client, "s", POINTS[POINTS[:, 0].argsort()] * unit + offset, k=10, **options)

    centers = client.centers("s", packed=True)["centers"]

    assert_near_offline("simulated", (centers - offset) / unit, options["objective"])


def test_answers_are_valid_from_the_first_point(client, options):
    client.create("s", k=4, **options)
    assert client.centers("s")["centers"] == []

    client.add("s", column(7))
    assert clusters(client.centers("s")) == [[7, 1]]

    client.add("s", column(*[7] * 9999, 9))
    assert clusters(client.centers("s")) == [[7, 10_000], [9, 1]]
    assert client.centers("s")["cost"] == 0


def test_the_summary_keeps_its_weight_within_its_capacity(client, rng, options):
    client.create("s", k=4, capacity=128, **options)
    total = 0
    for batch in batches(POINTS, 777):
        weights = rng.uniform(0, 3, len(batch))
        total += weights.sum()

        client.add("s", batch, weights=weights)

        summary = client.summary("s")
        assert len(summary["weights"]) <= 128
        assert sum(summary["weights"]) == close_to(total)


def test_the_median_is_euclidean_and_not_coordinatewise(client):
    fill(client, "s", [[0, 0], [1, 0], [0, 1]], k=1, objective="median")

    fermat = (3 - np.sqrt(3)) / 6
    assert client.centers("s")["centers"] == close_to([[fermat, fermat]], abs=0.01)


def test_an_outlier_drags_the_mean_but_not_the_median(client):
    fill(client, "s", column(1, 2, 3, 4, 1000), k=1)
    served = client.centers("s")

    explored = client.centers("s", objective="median")

    assert explored["centers"] == close_to([[3]], abs=0.1)
    assert client.assign("s", [3], objective="median")["distances"] == close_to([0], abs=0.1)
    assert served["centers"] == [[202]] and client.centers("s") == served


@pytest.mark.parametrize("seed", range(4))
def test_a_center_session_bounds_the_distance_of_even_its_lightest_point(client, seed):
    points, weights = mixture(20_000, 3, 5, seed=seed), np.ones(20_000)
    points[15_000], weights[15_000] = [60, 0, 0], 1e-9
    client.create("s", k=6, capacity=64, objective="center", seed=seed)
    client.add("s", points, weights=weights)

    model = client.centers("s")

    largest = oracle.cost(points, model["centers"], "center")
    assert largest <= model["cost"] * (1 + 1e-9)
    assert largest <= 2.5 * oracle.cost(points, oracle.gonzalez(points, 6), "center")


@pytest.mark.parametrize("constants", [{"constants": "proof"}, {"beta": 3, "gamma": 5}], ids=str)
def test_phased_takes_other_constants(client, constants):
    fill(client, "s", POINTS, k=10, method="phased", **constants)

    assert constants.items() <= client.describe("s")["options"].items()
    assert_near_offline("simulated", client.centers("s")["centers"], "means")


@pytest.mark.parametrize(
    ("senseless", "naming"),
    [
        ({"method": "phased", "objective": "center"}, "center"),
        ({"method": "coreset", "objective": "center"}, "center"),
        ({"method": "phased", "beta": 1}, "beta"),
        ({"gamma": 3}, "gamma"),
        ({"sites": [[0]]}, "sites"),
        ({"objective": "mode"}, "median"),
    ],
    ids=str,
)
def test_options_that_do_not_go_together_are_named(client, senseless, naming):
    with refused("invalid", naming):
        client.create("s", **senseless)


@pytest.mark.parametrize("on", ["summary", "kept"])
def test_the_ball_step_moves_each_center_to_the_mean_of_its_core(client, rng, on):
    points = np.concatenate([rng.normal(center, 2.5, (100, 2)) for center in (0, 12, 30)])
    fill(client, "s", points, k=3, keep="points")
    served = client.centers("s")
    centers = np.array(served["centers"])
    gaps = np.sort(oracle.distances_between(centers, centers), axis=1)[:, 1]
    cores = oracle.distances_between(centers, points) <= gaps[:, None] / 3

    refined = client.centers("s", refine="ball", on=on)

    assert cores.sum() < len(points)
    assert sorted(refined["centers"]) == close_to(sorted(list(points[c].mean(0)) for c in cores))
    assert client.centers("s") == served
