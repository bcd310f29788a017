"""Small inputs with known answers, each for a kind of fault that clustering systems have had."""

import math
import struct

import numpy as np
import pytest

from harness.streams import batches
from harness.wire import encode
from talk import (
    close_to,
    clusters,
    column,
    export,
    feed,
    fill,
    import_parts,
    mean_of,
    refused,
    rejected_rows,
)


def test_a_query_before_any_point_is_empty(client):
    client.create("s", k=3)

    model = client.centers("s")

    assert [model[key] for key in ("ids", "centers", "weights", "radii")] == [[], [], [], []]
    assert model["count"] == 0
    with refused("empty"):
        client.assign("s", [1, 2])
    with refused("no_session", "unknown"):
        client.centers("unknown")


def test_one_point_is_one_center(client):
    client.create("s", k=5)
    client.add("s", [3, 4])

    model = client.centers("s")
    answer = client.assign("s", [0, 0])

    assert (model["centers"], model["weights"], model["radii"]) == ([[3, 4]], [1], [0])
    assert (answer["labels"], answer["distances"]) == (model["ids"], [5])
    assert math.isfinite(answer["scores"][0])


def test_duplicates_share_a_center(client):
    client.create("s", k=4)
    client.add("s", column(*[7] * 1000, 9))

    model = client.centers("s")

    assert clusters(model) == [[7, 1000], [9, 1]]
    assert model["cost"] == 0


def test_a_large_offset_keeps_small_differences(client):
    client.create("s", k=1)
    client.add("s", column(1.7e12, 1.7e12 + 2, 1.7e12 + 4))

    model = client.centers("s")

    assert model["centers"] == [[1.7e12 + 2]]
    assert model["radii"] == close_to([1.63299], rel=1e-5)


def test_a_dirty_batch_loses_only_its_bad_rows(client):
    client.create("s", k=1)

    reply = client.add("s", [[1, 1], [math.nan, 2], [math.inf, 0], [1e200, 0], [3, 3]])

    assert (reply["accepted"], reply["rejected"], rejected_rows(reply)) == (2, 3, [1, 2, 3])
    assert client.centers("s")["centers"] == [[2, 2]]


def test_a_wrong_width_is_rejected_naming_both_widths(client):
    client.add("s", [1, 2])

    reply = client.add("s", [1, 2, 3])

    [[row, reason]] = reply["errors"]
    assert (reply["accepted"], reply["count"], row) == (0, 1, 0)
    assert "2" in reason and "3" in reason


def test_every_number_encoding_is_read_exactly_a_byte_at_a_time(client):
    point = b"\x95\x07\xfd" + struct.pack(">BfBdBQ", 0xCA, 1.5, 0xCB, 0.1, 0xCF, 2**63 + 2048)

    for byte in b"\x94\x00\x63" + encode("add") + b"\x92" + encode("s") + point:
        client.socket.sendall(bytes([byte]))

    assert client.result(0x63)["accepted"] == 1
    assert client.summary("s")["points"] == [[7, -3, 1.5, 0.1, 2**63 + 2048]]


def test_an_unknown_method_in_a_pipeline_fails_alone(client):
    first, middle, last = [client.send(method) for method in ("ping", "frobnicate", "ping")]

    assert client.result(first) == client.result(last) == "pong"
    with refused("unknown_method", "frobnicate"):
        client.result(middle)
    assert client.ping() == "pong"


def test_a_retry_after_a_restart_counts_once(client, restart):
    client.create("s", k=1)
    client.add("s", column(0), producer="g", seq=1)
    client.add("s", column(10), producer="g", seq=2)
    client = restart()

    assert client.add("s", column(10), producer="g", seq=2)["duplicate"] is True
    assert clusters(client.centers("s")) == [[5, 2]]


def test_a_rebooted_sender_is_told_its_last_seq(client):
    for seq in range(1, 51):
        client.add("s", column(seq), producer="g", seq=seq)

    with refused("conflict", 50):
        client.add("s", column(-1), producer="g", seq=1)


def test_ids_last_while_weights_shift(client, restart):
    def labels():
        client.centers("s")
        return client.assign("s", column(0, 12))["labels"]

    client.create("s", k=2)
    client.add("s", column(0, 2, 10, 12))
    first = labels()
    assert first[0] != first[1]

    client.add("s", column(*[11] * 1000))
    assert labels() == first
    client = restart()
    assert labels() == first
    client.add("s", column(*[1] * 5000))
    assert labels() == first


def test_batch_size_does_not_change_the_summary(client):
    points = (37.0 * np.arange(5000) % 1009).reshape(-1, 1)
    for rows in (1, 7, 5000):
        client.create(f"by-{rows}", capacity=32)
        feed(client, f"by-{rows}", points, rows)

    assert client.summary("by-1") == client.summary("by-7") == client.summary("by-5000")


def test_a_tie_takes_the_lower_id(client):
    client.create("s", k=2)
    client.add("s", column(10, 0))

    answer = client.assign("s", column(4, 5, 6))

    left, tie, right = answer["labels"]
    assert answer["distances"] == [4, 5, 4]
    assert left != right and tie == min(left, right)


def test_any_k_can_be_asked(client):
    client.add("s", column(0, 2, 10, 12, 100, 102))

    two, three = client.centers("s", k=2), client.centers("s", k=3)

    assert clusters(two) == close_to([[6, 4], [101, 2]])
    assert clusters(three) == close_to([[1, 2], [11, 2], [101, 2]])
    assert [two["cost"], three["cost"]] == close_to([106, 6])


def test_sorted_input_stays_within_capacity(client):
    client.create("s", capacity=64)
    for batch in batches(np.arange(1.0, 1e6 + 1).reshape(-1, 1), 9973):
        client.add("s", batch)
        assert client.describe("s")["facilities"] <= 64
        assert len(client.summary("s")["weights"]) <= 64

    summary = client.summary("s")
    assert sum(summary["weights"]) == 1e6
    assert mean_of(summary) == close_to([500000.5])


def test_records_are_read_by_field_name(client):
    client.create("s", k=1, fields=["temp", "rpm"])

    reply = client.add(
        "s", [{"temp": 20, "rpm": 900}, {"rpm": 1100, "temp": 22, "host": "a"}, {"temp": 21}]
    )

    [[row, reason]] = reply["errors"]
    assert row == 2 and "rpm" in reason
    assert client.centers("s")["centers"] == [[21, 1000]]


def test_a_merge_through_export_drops_no_spread(client, start_daemon):
    other = start_daemon().connect()
    fill(client, "low", column(*range(10_000)), k=1, capacity=64)
    fill(other, "high", column(*range(10_000, 20_000)), k=1, capacity=64)

    import_parts(other, "low", export(client, "low"))
    other.merge("all", ["low", "high"])

    model = other.centers("all")
    assert clusters(model) == close_to([[9999.5, 20_000]])
    assert model["cost"] == close_to(666_666_665_000)


def test_a_scale_decides_the_clusters_and_centers_keep_their_units(client):
    points = [[100_000, 1], [100_400, 1], [100_000, 5], [100_400, 5]]
    fill(client, "s", points, k=2, scale=[1000, 1])

    model = client.centers("s")

    assert clusters(model) == close_to([[100_200, 1, 2], [100_200, 5, 2]])
    assert model["radii"] == close_to([0.2, 0.2])


def test_sentinels_outside_the_range_are_rejected(client):
    client.create("s", k=1, ranges=[-40, 60])

    client.add("s", column(20, -127, 22, 85, 65535))

    assert client.centers("s")["centers"] == [[21]]
    assert client.describe("s")["rejected_by_reason"] == {"out_of_range": 3}


@pytest.mark.parametrize("rows", [[(0, 0), (30, 60)], [(30, 60), (0, 0)]], ids=["in order", "late"])
def test_a_row_counts_by_its_own_time(client, rows):
    client.create("s", k=1, half_life=60)

    for value, time in rows:
        client.add("s", [value], time=time)

    assert clusters(client.centers("s")) == close_to([[20, 1.5]])


def test_a_score_is_the_distance_in_radii_of_the_nearest_cluster(client):
    fill(client, "s", [[-1, 0], [1, 0], [90, 0], [110, 0]] * 100, k=2)

    answer = client.assign("s", [[0, 5], [105, 0]], explain=True)

    assert answer["distances"] == close_to([5, 5])
    assert answer["scores"] == close_to([5, 0.5])
    assert answer["shares"] == close_to([[0, 1], [1, 0]])


def test_a_pinned_model_never_learns_a_lasting_fault(client):
    fill(client, "s", column(9, 11) * 500, k=1)
    client.pin("s")

    replies = client.results(client.send("add", "s", [50], assign=True) for _ in range(1000))

    assert [reply["scores"] for reply in replies] == close_to([[40]] * 1000)
