"""Online facility location: each row's label is decided in turn, for good."""

import numpy as np
import pytest

from harness import oracle
from harness.streams import batches, mixture
from talk import close_to, column, fill, refused

OPTIONS = {"method": "facility", "facility_cost": 200}
POINTS = mixture(6000, 3, 10)


def open_facilities(client):
    """The centers, as an array indexed by id."""
    model = client.centers("s", packed=True)
    assert sorted(model["ids"]) == list(range(len(model["ids"])))
    return model["centers"][np.argsort(model["ids"])]


def test_a_far_point_opens_a_facility_and_a_repeated_one_does_not(client):
    client.create("s", **OPTIONS)

    reply = client.add("s", column(0, 1000, 0, 1000), assign=True)

    assert (reply["labels"], reply["distances"]) == ([0, 1, 0, 1], [0, 0, 0, 0])


def test_each_row_joins_the_nearest_facility_open_at_its_turn(client):
    client.create("s", **OPTIONS)

    reply = client.add("s", POINTS, assign=True)

    centers = open_facilities(client)
    n_open = np.maximum.accumulate(reply["labels"]) + 1
    for n in np.unique(n_open):
        labels, distances = oracle.nearest(POINTS[n_open == n], centers[:n])
        np.testing.assert_array_equal(reply["labels"][n_open == n], labels)
        np.testing.assert_allclose(reply["distances"][n_open == n], distances, rtol=1e-6)
    model = client.centers("s")
    assert model["cost"] == close_to(200 * len(centers) + reply["distances"].sum(), rel=1e-6)
    assert sorted(model["weights"]) == sorted(np.bincount(reply["labels"]))


@pytest.mark.threaded
def test_labels_are_irrevocable_across_kills(daemon, client):
    def add(seq, batch):
        return client.add("s", batch, assign=True, producer="g", seq=seq)

    client.create("s", **OPTIONS)
    client.create("undisturbed", **OPTIONS)
    labels = []
    for seq, batch in enumerate(batches(POINTS, 750), start=1):
        labels.append(add(seq, batch)["labels"].tolist())
        centers = open_facilities(client)

        client = daemon.restart(kill=True)

        np.testing.assert_array_equal(open_facilities(client), centers)
        assert add(seq, batch)["labels"].tolist() == labels[-1]

    assert add(1, POINTS[:750])["labels"].tolist() == labels[0]
    undisturbed = client.add("undisturbed", POINTS, assign=True)["labels"]
    np.testing.assert_array_equal(np.concatenate(labels), undisturbed)


def test_assign_opens_nothing_and_sees_every_open_facility(client):
    client.create("s", **OPTIONS)
    client.add("s", column(*[0] * 1000))

    assert client.assign("s", [5000])["distances"] == [5000]
    client.add("s", [5000])
    assert client.assign("s", [5000])["distances"] == [0]


def test_at_capacity_nothing_more_opens_and_replies_say_so(client):
    client.create("s", capacity=4, **OPTIONS)
    assert not client.describe("s")["full"]

    reply = client.add("s", column(0, 1000, 2000, 3000, 4000), assign=True)

    assert (reply["labels"], reply["distances"][-1]) == ([0, 1, 2, 3, 3], 1000)
    assert reply["full"] and client.describe("s")["full"]


def test_k_is_refused(client):
    with refused("invalid", "k"):
        client.create("s", k=3, **OPTIONS)
    client.create("s", **OPTIONS)
    client.add("s", [1])

    for method in ("centers", "configure"):
        with refused("invalid", "k"):
            client.call(method, "s", k=3)


@pytest.mark.parametrize(
    ("options", "naming"),
    [
        ({"half_life": 60}, "half_life"),
        ({"objective": "median"}, "objective"),
        ({"pin_after": 10}, "pin_after"),
        ({"scale": "standard"}, "scale"),
        ({"site_costs": [1]}, "sites"),
        ({"sites": [[0], [1]], "site_costs": [1]}, "site_costs"),
        ({"sites": [[0], [1]], "site_costs": [1, -1]}, "site_costs"),
        ({"sites": [[0], [1, 2]]}, "sites"),
        ({"sites": [[0], [np.nan]]}, "sites"),
        ({"sites": [[0], [1]], "dims": 2}, "sites"),
    ],
    ids=str,
)
def test_options_that_make_no_sense_for_facilities_are_named(client, options, naming):
    with refused("invalid", naming):
        client.create("s", **OPTIONS, **options)


def test_facilities_open_only_at_sites_and_are_charged_their_true_costs(client, restart, rng):
    sites, costs = rng.uniform(-10, 10, (40, 3)), rng.uniform(20, 900, 40)
    client.create("s", method="facility", sites=sites, site_costs=costs)

    reply = client.add("s", POINTS, assign=True)

    client = restart()
    centers, model = open_facilities(client), client.centers("s")
    opened, offsets = oracle.nearest(centers, sites)
    distances = np.linalg.norm(POINTS - centers[reply["labels"]], axis=1)
    assert not offsets.any() and len(set(opened)) == len(opened) > 5
    np.testing.assert_allclose(reply["distances"], distances, rtol=1e-6)
    assert model["opening_cost"] == close_to(costs[opened].sum())
    assert model["cost"] == close_to(costs[opened].sum() + distances.sum(), rel=1e-6)


def test_a_cheap_site_is_preferred_to_a_dear_one_a_little_nearer(client):
    options = {"method": "facility", "sites": column(0, 1), "site_costs": [1e12, 1]}

    fill(client, "s", column(0) * 20, **options)

    assert [1] in client.centers("s")["centers"]
    assert client.centers("s")["cost"] == 21


@pytest.mark.parametrize("with_sites", [False, True], ids=["uniform", "sites"])
def test_shuffled_input_costs_under_twice_the_optimum_on_average(client, rng, with_sites):
    points = mixture(200 if with_sites else 12, 2, 4).astype(float)
    sites = rng.uniform(-10, 10, (12, 2)) if with_sites else points
    costs = rng.uniform(20, 200, 12) if with_sites else np.full(12, 5.0)
    options = {"sites": sites, "site_costs": costs} if with_sites else {"facility_cost": 5}
    optimum = oracle.best_facility_cost(points, sites, costs)

    ratios = []
    for seed in range(30):
        fill(client, str(seed), rng.permutation(points), method="facility", seed=seed, **options)
        ratios.append(client.centers(str(seed))["cost"] / optimum)

    assert min(ratios) >= 1 - 1e-9 and np.mean(ratios) <= 2


@pytest.mark.parametrize("shape", [{}, {"dims": 1}], ids=str)
def test_a_retry_has_no_labels_once_the_session_is_replaced_by_an_empty_one(client, shape):
    client.create("s", **OPTIONS)
    client.create("empty", **OPTIONS, **shape)
    client.add("s", column(0, 1000), assign=True, producer="p", seq=1)
    client.copy("empty", "s", replace=True)

    retry = client.add("s", column(0, 1000), assign=True, producer="p", seq=1)

    assert (retry["duplicate"], retry["labels"]) == (True, [-1, -1])
