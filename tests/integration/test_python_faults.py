"""The Python client when the daemon or the network misbehaves."""

import itertools
import socket
import threading

import numpy as np
import pytest

from harness.streams import batches
from harness.wire import TIMEOUT_SECONDS
from proxy import Cut, Proxy, cut_replies
from python_client import failing
from shoal import Client
from talk import close_to, mean_of

ROWS = 2000


@pytest.fixture
def points(rng):
    return rng.integers(0, 5, (20 * ROWS, 2)).astype(np.float32)


def stream(python, points, between=lambda _: None):
    """Sends every batch from the same buffer, and spoils it at once."""
    buffer = np.empty_like(points[:ROWS])
    pending = []
    for number, batch in enumerate(batches(points, ROWS)):
        buffer[:] = batch
        pending.append(python.send_add("s", buffer))
        buffer[:] = 1e6
        between(number)
    return [each.result() for each in pending]


def assert_counted_once(client, points, replies):
    assert [reply["first_row"] for reply in replies] == list(range(0, len(points), ROWS))
    assert [reply["accepted"] for reply in replies] == [ROWS] * len(replies)
    assert client.describe("s")["count"] == len(points)
    assert mean_of(client.summary("s")) == close_to(points.mean(axis=0, dtype=float))


def test_killing_the_daemon_in_mid_stream_loses_and_doubles_nothing(python, daemon, points):
    replies = stream(python, points, lambda number: number % 6 == 3 and daemon.restart(kill=True))
    assert_counted_once(daemon.connect(), points, replies)


def test_a_call_waits_for_the_daemon_to_come_back(python, daemon):
    python.add("s", [1])
    daemon.kill()
    later = threading.Timer(0.1, daemon.start)
    later.start()
    assert python.add("s", [2])["count"] == 2
    later.join()


def test_batches_whose_replies_are_lost_count_once(daemon, client, points):
    with (
        Proxy(daemon.port, on_reply=cut_replies("add", 0, 3, 4, 9)) as proxy,
        Client(proxy.address) as python,
    ):
        replies = stream(python, points)
    assert proxy.connections == 5
    assert any(reply["duplicate"] for reply in replies)
    assert_counted_once(client, points, replies)


@pytest.mark.parametrize("code", ["busy", "storage"])
def test_passing_errors_are_retried_in_order_under_one_producer(daemon, client, points, code):
    calls = itertools.count()
    producers = set()

    def refuse_some(_, params):
        producers.add(params[2]["producer"])
        return f"{code}: not now" if next(calls) in (0, 2, 7, 20) else None

    with Proxy(daemon.port, refuse_some) as proxy, Client(proxy.address) as python:
        assert_counted_once(client, points, stream(python, points))
    assert len(producers) == 1


@pytest.mark.parametrize("lost", [(), (0,), (4,), (5,), (6,), (5, 7, 12)])
def test_a_refused_batch_costs_only_itself(daemon, client, lost):
    with (
        Proxy(daemon.port, on_reply=cut_replies("add", *lost)) as proxy,
        Client(proxy.address) as python,
    ):
        for number in range(12):
            python.send_add("s", [2**number], **({"colour": 1} if number == 5 else {}))
        assert python.add_all("other", [1])["count"] == 1
        with failing("invalid", "colour"):
            python.flush()
    assert client.summary("s")["points"] == [[2**number] for number in range(12) if number != 5]


def test_the_end_of_a_with_block_reports_a_failed_batch(daemon):
    with failing("no_session"), Client(daemon.address) as python:
        python.send_assign("absent", [1])


def test_a_session_dropped_by_another_is_started_again(python, client):
    python.add("s", [1])
    client.drop("s")
    assert python.add("s", [2])["count"] == 1


def test_the_callers_own_stamp_is_kept(python):
    assert python.add("s", [1], producer="gateway", seq=1)["accepted"] == 1
    assert python.add("s", [1], producer="gateway", seq=1)["accepted"] == 0
    with failing("conflict"):
        python.add("s", [2], producer="gateway", seq=1)


def test_a_merge_whose_reply_is_lost_counts_once_and_a_drop_is_not_repeated(daemon, client):
    client.add("s", [[1], [2]])
    cuts = [cut_replies("merge", 0), cut_replies("drop", 0)]
    with (
        Proxy(daemon.port, on_reply=lambda *reply: [cut(*reply) for cut in cuts]) as proxy,
        Client(proxy.address) as python,
    ):
        assert python.merge("total", ["s"])["count"] == 2
        with failing("connection", "may or may not"):
            python.drop("s")
    assert proxy.connections == 2


def test_replies_larger_than_the_servers_buffers_cannot_deadlock(python):
    points = np.arange(200_000, dtype=float)[:, None]
    python.add("s", [0])
    pending = [python.send_assign("s", points) for _ in range(20)]
    assert all(np.array_equal(each.result()["distances"], points[:, 0]) for each in pending)


def test_the_window_bounds_what_is_in_flight(listener):
    listener.listen()
    for window, room in [({"window_batches": 10_000}, 511), ({"window_bytes": 10_000}, 9)]:
        python = Client(address_of(listener), timeout=0.1, **window)
        point = np.zeros(120 if "window_bytes" in window else 1)
        pending = [python.send_add("s", point) for _ in range(room)]
        with failing("timeout", "no answer from"):
            python.send_add("s", point)
        with failing("timeout"):
            pending[0].result()


def test_a_lasting_error_is_named_at_the_timeout(daemon):
    with (
        Proxy(daemon.port, lambda *_: "storage: the disk is full") as proxy,
        failing("timeout", "the disk is full"),
    ):
        Client(proxy.address, timeout=0.5).ping()


@pytest.fixture
def listener():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        yield listener


def address_of(listener):
    return f"127.0.0.1:{listener.getsockname()[1]}"


def test_no_daemon_is_told_at_once(listener):
    with failing("connection", "is shoald running"):
        Client(address_of(listener), timeout=1000).ping()


@pytest.mark.parametrize("answer", [b"HTTP/1.1 400 Bad\r\n", b"\x94\x01\x63\xc0\xc0", b"\xc1"])
def test_another_kind_of_server_is_named(listener, answer):
    listener.listen()
    python = Client(address_of(listener))
    pending = python.send_centers("s")
    with listener.accept()[0] as connection, failing("protocol", "does not answer as shoald does"):
        connection.sendall(answer)
        pending.result()


def anomalous_rows(events, count):
    patiently = iter(lambda: events.poll(TIMEOUT_SECONDS), None)
    anomalies = (event["row"] for event in patiently if event["type"] == "anomaly")
    return list(itertools.islice(anomalies, count))


def raise_alarms(client, count):
    """Each takes six rows: an odd one, and five that end the anomaly."""
    client.add("s", [[1000], *[[1]] * 5] * count)


@pytest.fixture
def pinned(client):
    client.create("s", k=1)
    client.add("s", [[0], [2]])
    client.pin("s")


def test_a_watch_goes_on_where_its_connection_broke(daemon, client, pinned):
    seen = itertools.count()

    def cut_some(method, _):
        if method == "event" and next(seen) in (0, 3, 4):
            raise Cut

    with (
        Proxy(daemon.port, on_reply=cut_some) as proxy,
        Client(proxy.address).watch("s") as events,
    ):
        assert events.poll(0) is None
        raise_alarms(client, 4)
        assert anomalous_rows(events, 3) == [2, 8, 14]
    assert proxy.connections == 4
    assert list(events) == []
    with Client(daemon.address).watch("s", after=events.after) as later:
        assert anomalous_rows(later, 1) == [20]


def test_a_watch_outlives_a_restart_and_tells_of_the_gap(python, daemon, pinned):
    with python.watch("s") as events:
        client = daemon.restart(kill=True)
        assert next(events)["type"] == "missed"
        raise_alarms(client, 1)
        assert anomalous_rows(events, 1) == [2]
    with failing("invalid"):
        python.watch("s", score="high")
