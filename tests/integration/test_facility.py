"""Online facility location: each row's label is decided in turn, for good."""

import numpy as np
import pytest

from harness import oracle
from harness.streams import batches, mixture
from talk import close_to, column, refused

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
