"""The four forms of points, and the promise that a bad row costs only itself."""

import math

import numpy as np
import pytest

from talk import close_to, clusters, column, refused, rejected_rows

ROWS = [[20.5, 900], [21, 910], [-0.25, 0]]
FORMS = {
    "rows": ROWS,
    "records": [{"a": a, "b": b} for a, b in ROWS],
    **{dtype: np.array(ROWS, dtype) for dtype in ("<f2", "<f4", "<f8")},
    "msgpack-numpy": {
        b"nd": True,
        b"type": "<f8",
        b"kind": b"",
        b"shape": [3, 2],
        b"data": np.array(ROWS).tobytes(),
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_carries_the_same_points(client, form):
    reply = client.add("s", FORMS[form])

    assert (reply["accepted"], reply["dims"]) == (3, 2)
    assert sorted(client.summary("s")["points"]) == sorted(ROWS)
    assert list(client.assign("s", FORMS[form], k=3)["distances"]) == [0, 0, 0]


def test_a_flat_list_is_always_one_point(client):
    client.create("s", dims=1)

    reply = client.add("s", [1, 2, 3])

    assert (reply["accepted"], reply["rejected"]) == (0, 1)


def test_replies_are_packed_if_the_points_were_or_on_request(client):
    client.add("s", ROWS)

    plain = client.assign("s", ROWS)
    for packed in (client.assign("s", np.array(ROWS)), client.assign("s", ROWS, packed=True)):
        for key in ("labels", "distances", "scores"):
            assert packed[key].tolist() == plain[key]
    assert client.centers("s", packed=True)["centers"].tolist() == client.centers("s")["centers"]


@pytest.mark.parametrize(
    "points",
    [
        "text",
        None,
        {"type": ">f4", "shape": [1, 1], "data": bytes(4)},
        {"type": "<f4", "shape": [2, 2], "data": bytes(15)},
        {"type": "<f4", "shape": [2**62, 4], "data": b""},
        {"type": "<f4", "shape": [1, 1, 1], "data": bytes(4)},
    ],
)
def test_what_is_no_form_of_points_is_invalid_and_creates_nothing(client, points):
    with refused("invalid"):
        client.add("s", points)
    assert client.list()["sessions"] == []


def test_a_billion_empty_rows_are_too_many(client):
    with refused("too_large"):
        client.add("s", {"type": "<f4", "shape": [2**30, 0], "data": b""})


def test_the_first_batch_gives_its_commonest_shape(client):
    reply = client.add("s", [[1], [1, 2], [3, 4], [1, 2, 3]])

    assert (reply["dims"], reply["fields"], rejected_rows(reply)) == (2, None, [0, 3])


def test_the_first_records_give_their_numeric_keys_sorted(client):
    reply = client.add("s", [{"temp": 20, "host": "a", "rpm": 900}])

    assert reply["fields"] == client.centers("s")["fields"] == ["rpm", "temp"]


def test_describe_lists_the_numeric_keys_that_were_ignored(client):
    client.create("s", fields=["temp"])

    client.add("s", [{"temp": 20, "rpm": 900, "host": "a"}])

    assert client.describe("s")["ignored_fields"] == ["rpm"]


@pytest.mark.parametrize("points", [[[900, 20]], np.array([[900.0, 20]])], ids=["rows", "packed"])
def test_the_fields_option_names_the_columns(client, points):
    client.create("s", fields=["temp", "rpm"])

    client.add("s", points, fields=["rpm", "temp"])

    assert client.summary("s")["points"] == [[20, 900]]
    assert list(client.assign("s", points, fields=["rpm", "temp"])["distances"]) == [0]


def test_weights_count_as_repeated_points(client):
    client.create("s", k=1)

    reply = client.add("s", column(0, 10, 99), weights=[3, 1, 0])

    assert reply["count"] == 3
    assert clusters(client.centers("s")) == close_to([[2.5, 4]])


def test_weights_must_match_the_rows(client):
    with refused("invalid", "weights"):
        client.add("s", column(1, 2), weights=[1, 2, 3])


@pytest.mark.parametrize(
    "bad", [[math.nan, 0], [0, -math.inf], [1.1e100, 0], [1], [], [1, None], [1, "2"], [1, [2]], 7]
)
def test_a_bad_row_keeps_its_number_and_its_place(client, bad):
    rows = [[0, 0], bad, [3, 4]]

    added, answer = client.add("s", rows), client.assign("s", rows)

    assert rejected_rows(added) == rejected_rows(answer) == [1]
    assert [label == -1 for label in answer["labels"]] == [False, True, False]
    assert np.isnan(answer["distances"]).tolist() == [False, True, False]
    assert client.add("s", [1, 1])["first_row"] == 3


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf])
def test_a_bad_weight_rejects_its_row(client, weight):
    reply = client.add("s", column(1, 2), weights=[weight, 1])

    assert rejected_rows(reply) == [0]
    assert clusters(client.centers("s")) == [[2, 1]]


@pytest.mark.parametrize("dtype", ["<f2", "<f4", "<f8"])
def test_a_packed_batch_lists_its_first_hundred_bad_rows(client, rng, dtype):
    points = rng.normal(size=(5000, 3)).astype(dtype)
    bad = np.sort(rng.choice(5000, 150, replace=False))
    points[bad, bad % 3] = np.nan

    reply = client.add("s", points)

    assert (reply["accepted"], reply["rejected"]) == (4850, 150)
    assert rejected_rows(reply) == bad[:100].tolist()
    assert np.flatnonzero(client.assign("s", points)["labels"] == -1).tolist() == bad.tolist()


def test_rejections_are_counted_by_field_across_restarts(client, restart):
    client.create("s", fields=["temp", "rpm"])
    client.add("s", [{"temp": 1}, {"temp": 1, "rpm": math.nan}, {"temp": 1, "rpm": 2}])
    client.add("s", [[1e200, 2]])

    described = restart().describe("s")

    assert (described["count"], described["rejected"]) == (1, 3)
    assert described["rejected_by_field"] == {"temp": 1, "rpm": 2}
    assert sum(described["rejected_by_reason"].values()) == 3
