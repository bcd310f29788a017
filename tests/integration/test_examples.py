"""Examples are real points of their cluster, at their row numbers."""

import numpy as np
import pytest

from harness.streams import batches, mixture


def dirty_stream(seed):
    points = mixture(6000, 3, 5)[np.random.default_rng(seed).permutation(6000)]
    points[seed::7, 1] = np.nan
    return points


def send(client, name, points, **options):
    client.create(name, **options)
    for batch in batches(points, 613):
        client.add(name, batch)


def assert_real_examples(client, name, sent, **options):
    model = client.centers(name, examples=3, **options)
    assert len(model["ids"]) > 1
    for label, examples, rows in zip(
        model["ids"], model["examples"], model["example_rows"], strict=True
    ):
        answer = client.assign(name, examples, **options)
        assert 1 <= len(set(rows)) == len(rows) <= 3
        assert examples == sent[rows].tolist()
        assert answer["labels"] == [label] * len(rows)
        assert answer["distances"] == sorted(answer["distances"])


@pytest.mark.parametrize(
    "options",
    [
        {"k": 5},
        {"k": 5, "objective": "center"},
        {"k": 5, "method": "phased"},
        {"k": 5, "method": "coreset"},
        {"k": 5, "scale": "standard", "half_life": 1e6},
        {"method": "facility", "facility_cost": 2000},
    ],
    ids=str,
)
def test_examples_keep_their_row_numbers_among_rejected_rows(daemon, client, options):
    points = dirty_stream(0)

    send(client, "s", points, **options)

    assert_real_examples(daemon.restart(kill=True), "s", points)


@pytest.mark.parametrize("options", [{"k": 3}, {"on": "kept"}], ids=str)
def test_an_exploratory_model_has_examples_too(client, options):
    points = dirty_stream(0)

    send(client, "s", points, k=5, keep="points")

    assert_real_examples(client, "s", points, **options)


def test_merged_rows_are_numbered_behind_those_of_the_target(client):
    streams = [dirty_stream(seed) + 100 * seed for seed in range(4)]
    for name, points in zip("sab", streams[:3], strict=True):
        send(client, name, points, k=8)

    client.merge("s", ["a", "b"])

    assert client.add("s", streams[3])["first_row"] == 18_000
    assert_real_examples(client, "s", np.concatenate(streams))


def test_a_small_cluster_gives_all_it_has_the_most_typical_first(client):
    client.create("s", k=2)
    client.add("s", [[0], [100], [None], [5], [1]])

    model = client.centers("s", examples=10)

    assert sorted(model["examples"]) == [[[1], [0], [5]], [[100]]]
    assert sorted(model["example_rows"]) == [[1], [4, 0, 3]]
