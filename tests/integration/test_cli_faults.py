"""The command line, and the library under it, when the daemon or the network misbehaves."""

import itertools
import signal
import socket
import time

import msgpack
import numpy as np
import pytest

from command_line import Shoal, finish, npy, write
from proxy import Proxy, cut_replies, messages
from talk import close_to, mean_of

ROWS = 400_000


@pytest.fixture
def points(rng):
    return rng.integers(0, 5, (ROWS, 2)).astype(np.float32)


def assert_counted_once(client, points):
    assert client.describe("s")["count"] == len(points)
    assert mean_of(client.summary("s")) == close_to(points.mean(axis=0, dtype=float))


def test_killing_the_daemon_in_mid_stream_loses_and_doubles_nothing(shoal, daemon, points):
    process = shoal.start("add", "s", "-", "--json")
    *parts, last = np.array_split(np.frombuffer(npy(points), np.uint8), 5)
    for part in parts:
        write(process, part.tobytes())
        client = daemon.restart(kill=True)
    assert finish(process, last.tobytes()).json["accepted"] == ROWS
    assert_counted_once(client, points)


def test_batches_whose_replies_are_lost_count_once(daemon, client, points):
    points[[5, 300_000]] = np.nan
    with Proxy(daemon.port, on_reply=cut_replies("add", 0, 3, 4, 9)) as proxy:
        reply = Shoal(proxy.address)("add", "s", "-", "--json", stdin=npy(points)).json
    assert proxy.connections == 5
    assert (reply["accepted"], reply["rejected"], reply["count"]) == (ROWS - 2, 2, ROWS - 2)
    assert [row for row, _ in reply["errors"]] == [5, 300_000]
    assert_counted_once(client, np.delete(points, [5, 300_000], axis=0))


@pytest.mark.parametrize("code", ["busy", "storage"])
def test_passing_errors_are_retried_under_one_producer(daemon, client, points, code):
    calls = itertools.count()
    producers = set()

    def refuse_some(method, params):
        if method == "add":
            producers.add(params[2]["producer"])
        return f"{code}: not now" if next(calls) in (0, 2, 7, 20) else None

    with Proxy(daemon.port, refuse_some) as proxy:
        Shoal(proxy.address)("add", "s", "-", stdin=npy(points))
    assert len(producers) == 1
    assert_counted_once(client, points)


def test_labels_keep_their_order_through_lost_replies(shoal, daemon, points):
    shoal("add", "s", "-", "-k", 3, stdin=npy(points[:1000]))
    words = ["assign", "s", "-"]
    with Proxy(daemon.port, on_reply=cut_replies("assign", 1, 2)) as proxy:
        through_faults = Shoal(proxy.address)(*words, stdin=npy(points[:100_000])).out
    assert (
        through_faults.splitlines() == shoal(*words, stdin=npy(points[:100_000])).out.splitlines()
    )


def test_a_lasting_error_is_named_at_the_timeout(daemon):
    with Proxy(daemon.port, lambda *_: "storage: the disk is full") as proxy:
        run = Shoal(proxy.address)("ping", "--timeout", 1, status=1)
    assert "gave up after 1 s" in run.err and "the disk is full" in run.err


def test_a_drop_whose_reply_is_lost_is_not_repeated(daemon):
    with Proxy(daemon.port, on_reply=cut_replies("drop", 0)) as proxy:
        assert "may or may not" in Shoal(proxy.address)("drop", "s", status=1).err
    assert proxy.connections == 1


@pytest.fixture
def listener():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        yield listener


def shoal_at(listener):
    return Shoal(f"127.0.0.1:{listener.getsockname()[1]}")


def test_no_daemon_is_told_at_once(listener):
    assert "is shoald running" in shoal_at(listener)("ping", "--timeout", 1000, status=1).err


def test_a_silent_server_times_out(listener):
    listener.listen()
    assert "no answer from" in shoal_at(listener)("ping", "--timeout", 0.1, status=1).err


@pytest.mark.parametrize(
    "answer", [b"HTTP/1.1 400 Bad Request\r\n", b"\x94\x01\x63\xc0\xc0", b"\xdd\xff\xff\xff\xff"]
)
def test_another_kind_of_server_is_named(listener, answer):
    listener.listen()
    process = shoal_at(listener).start("ping")
    with listener.accept()[0] as connection:
        connection.sendall(answer)
        assert "does not answer as shoald does" in finish(process, status=1).err


def test_progress_holds_off_the_timeout(listener):
    listener.listen()
    process = shoal_at(listener).start("curve", "s", "--timeout", 1, "--json")
    with listener.accept()[0] as connection:
        _, call_id, _, params = next(messages(connection))
        assert params == ["s", {"progress": True}]
        for step in range(15):
            connection.sendall(msgpack.packb([2, "progress", [call_id, step / 15]]))
            time.sleep(0.1)
        connection.sendall(msgpack.packb([1, call_id, None, {"costs": [4], "k": 1}]))
        assert finish(process).json == {"costs": [4], "k": 1}


def test_ctrl_c_cancels_the_running_call(listener):
    listener.listen()
    process = shoal_at(listener).start("centers", "s")
    with listener.accept()[0] as connection:
        requests = messages(connection)
        call_id = next(requests)[1]
        process.send_signal(signal.SIGINT)
        assert next(requests) == [2, "cancel", [call_id]]
        connection.sendall(msgpack.packb([1, call_id, [1, "cancelled: as asked"], None]))
        assert "cancelled: as asked" in finish(process, status=-signal.SIGINT).err


def test_a_merge_whose_reply_is_lost_counts_once(daemon, client):
    client.add("part", [[1], [2], [3]])
    with Proxy(daemon.port, on_reply=cut_replies("merge", 0, 1)) as proxy:
        assert Shoal(proxy.address)("merge", "all", "part").out == "all now holds 3 points\n"
    assert proxy.connections == 3 and client.describe("all")["count"] == 3


def test_an_interrupted_add_stores_and_reports_what_it_read(shoal, client):
    process = shoal.start("add", "s", "-", "--assign")
    write(process, b"1,2\n3,4\n")
    assert process.stdout.readline() == b"1,2,-1,,\n"
    process.send_signal(signal.SIGINT)
    process.wait(60)
    assert "added 2 rows" in finish(process, status=-signal.SIGINT).err
    assert client.describe("s")["count"] == 2
