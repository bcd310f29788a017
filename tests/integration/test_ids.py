"""Ids last, and a revision names one model for good."""

from harness.streams import mixture
from talk import column, feed


def test_clusters_keep_their_ids_as_the_stream_goes_on(client, restart):
    points = mixture(60_000, 8, 12)
    client.create("s", k=12)
    labels = []
    for part in range(6):
        feed(client, "s", points[part::6])
        client.centers("s")
        labels.append(client.assign("s", points[:500])["labels"].tolist())
        if part == 2:
            client = restart()

    assert labels == [labels[0]] * 6


def test_a_retired_id_is_never_used_again(client, restart):
    client.add("s", column(0, 10, 1000, 2000))
    client.configure("s", k=4)
    four = set(client.centers("s")["ids"])
    client.configure("s", k=3)
    three = set(client.centers("s")["ids"])
    client = restart()

    client.add("s", column(9000))
    client.configure("s", k=4)

    [born] = set(client.centers("s")["ids"]) - three
    assert three < four and born not in four


def test_another_k_is_exploratory(client):
    client.create("s", k=2)
    client.add("s", column(0, 2, 10, 12, 100, 102))
    served = client.centers("s")

    explored = client.centers("s", k=3)
    answer = client.assign("s", explored["centers"], k=3)

    assert explored["ids"] == answer["labels"] == [0, 1, 2]
    assert explored["revision"] != served["revision"]
    assert client.centers("s") == client.centers("s", k=2) == served


def test_a_revision_never_repeats_under_a_name(client, restart):
    revisions = []

    def learn(number):
        client.add("s", column(number, -number))
        revisions.extend(client.centers("s", **k)["revision"] for k in ({}, {"k": 1}))

    learn(1)
    learn(2)
    client = restart()
    learn(3)
    client.drop("s")
    learn(4)
    client.drop("s")
    client = restart()
    learn(5)

    assert len(set(revisions)) == len(revisions)
