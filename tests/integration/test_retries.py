"""A retry counts once."""

import math

import pytest

from talk import column, refused


def send(client, seq, producer="g", session="s"):
    return client.send("add", session, column(seq, -seq), producer=producer, seq=seq)


def add(client, seq, **names):
    return client.result(send(client, seq, **names))


def test_a_repeat_is_a_duplicate_with_its_first_row(client, restart):
    for seq in (1, 2, 3):
        assert add(client, seq)["duplicate"] is False

    for reply in (add(client, 2), add(restart(), 2)):
        assert reply["duplicate"] is True
        assert (reply["accepted"], reply["first_row"], reply["count"]) == (0, 2, 6)


@pytest.mark.parametrize("sent", [0, 2])
def test_a_skipped_number_is_refused(client, sent):
    for seq in range(1, sent + 1):
        add(client, seq)

    with refused("conflict"):
        add(client, sent + 2)
    assert add(client, sent + 1)["count"] == 2 * (sent + 1)


def test_a_failed_batch_is_not_passed_over(client):
    add(client, 1)
    failed, following = client.send("add", "s", "text", producer="g", seq=2), send(client, 3)

    with refused("invalid"):
        client.result(failed)
    with refused("conflict"):
        client.result(following)
    assert add(client, 2)["duplicate"] is False


def test_a_batch_of_bad_rows_uses_its_number(client, restart):
    add(client, 1)
    client.add("s", column(math.nan), producer="g", seq=2)

    assert add(restart(), 3)["first_row"] == 3


def test_a_number_reused_with_other_weights_is_a_conflict(client):
    client.add("s", column(1), weights=[1], producer="g", seq=1)

    with refused("conflict"):
        client.add("s", column(1), weights=[2], producer="g", seq=1)


def test_each_producer_counts_apart_in_each_session(client):
    replies = [add(client, 1, producer=p, session=s) for p in "gh" for s in "st"]

    assert [reply["duplicate"] for reply in replies] == [False] * 4


def test_the_last_1024_batches_are_recognised_and_older_ones_refused(client, restart):
    list(client.results(send(client, seq) for seq in range(1, 1101)))
    client = restart()

    assert add(client, 1100 - 1023)["duplicate"] is True
    with refused("conflict", 1100):
        add(client, 1100 - 1024)


@pytest.mark.parametrize("options", [{"producer": "g"}, {"seq": 1}, {"producer": "g", "seq": 0}])
def test_a_producer_and_a_seq_from_one_go_together(client, options):
    with refused("invalid"):
        client.add("s", [1], **options)


@pytest.mark.threaded
def test_a_retry_racing_its_original_counts_once(daemon):
    clients = [daemon.connect(), daemon.connect()]

    calls = [[(client, send(client, seq)) for client in clients] for seq in range(1, 201)]

    for pair in calls:
        assert sorted(client.result(call)["duplicate"] for client, call in pair) == [False, True]
    assert clients[0].describe("s")["count"] == 400


def test_a_repeat_is_not_rejected_for_having_aged(client):
    client.create("s", half_life=1)
    client.add("s", [[1], [2]], time=0, producer="g", seq=1)
    client.add("s", [3], time=1000)

    again = client.add("s", [[1], [2]], time=0, producer="g", seq=1)

    assert (again["duplicate"], again["rejected"]) == (True, 0)
