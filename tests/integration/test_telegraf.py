"""Metrics as Telegraf's socket_writer sends them, built from its documented MessagePack format."""

import struct

import pytest
from msgpack import Timestamp

from harness.wire import encode
from talk import close_to, clusters, session_names, wait_until

NOON = 1_700_000_000
RULES = """
    [telegraf pump]
    session = pump-{machine}

    [telegraf env_*]
    session = {site}/{name}

    [session pump-*]
    k = 1
    half_life = 60
"""


def timestamp32(seconds):
    return struct.pack(">BbI", 0xD6, -1, seconds)


def timestamp64(seconds, nanoseconds=0):
    return struct.pack(">BbQ", 0xD7, -1, nanoseconds << 34 | seconds)


def timestamp96(seconds, nanoseconds=0):
    return struct.pack(">BBbIq", 0xC7, 12, -1, nanoseconds, seconds)


def metric(name, tags, fields, time=None):
    time = time or timestamp32(NOON)
    head = b"\x84" + encode("name") + encode(name) + encode("time") + time
    return head + b"".join(map(encode, ["tags", tags, "fields", fields]))


def deliver(client, *metrics):
    """Telegraf reads nothing, so nothing may come back but the answer to a ping."""
    client.socket.sendall(b"".join(metrics))
    assert client.ping() == "pong"
    assert client.notifications == client.unclaimed_replies() == []


@pytest.mark.parametrize(
    ("time", "seconds"),
    [
        (timestamp32(NOON - 60), 60),
        (timestamp64(NOON - 60, 500_000_000), 59.5),
        (timestamp96(NOON - 60, 250_000_000), 59.75),
    ],
    ids=["32 bits", "64 bits", "96 bits"],
)
def test_a_metric_is_a_record_at_its_own_time(start_configured, time, seconds):
    client = start_configured(RULES).connect()
    tags = {"machine": "17", "host": "gateway"}

    deliver(
        client,
        metric("pump", tags, {"temp": 30.0, "rpm": 900, "state": "on", "ok": True}),
        metric("pump", tags, {"rpm": 900, "temp": 0.0}, time),
    )

    model, weight = client.centers("pump-17"), 1 + 0.5 ** (seconds / 60)
    assert model["fields"] == ["rpm", "temp"]
    assert clusters(model) == close_to([[900, 30 / weight, weight]])


def test_rules_name_the_sessions_and_drop_the_rest(start_configured):
    client = start_configured(RULES).connect()

    deliver(
        client,
        metric("cpu", {"machine": "1"}, {"idle": 99}),
        metric("pump", {"host": "lacks the tag"}, {"temp": 1}),
        metric("pump", {"machine": "x" * 300}, {"temp": 1}),
        metric("env_air", {"site": "Köln"}, {"temp": 1}),
    )

    assert client.describe("Köln/env_air")["count"] == 1
    assert session_names(client) == ["Köln/env_air"]


def test_without_rules_the_name_is_the_measurement_and_its_tags(client):
    deliver(
        client, metric("cpu", {"host": "a", "core": "0"}, {"x": 1}), metric("mem", {}, {"x": 1})
    )

    wait_until(lambda: session_names(client) == ["cpu/0/a", "mem"])


def test_a_bad_metric_costs_only_itself(client):
    good = metric("m", {}, {"x": 1})

    deliver(
        client,
        good,
        metric("m", {}, {"y": 1}),
        metric("m", {}, {"x": float("nan")}),
        metric("m", {}, {"x": 1}, encode(Timestamp(2**33))),
        good,
    )

    described = client.describe("m")
    assert described["count"] == 2
    assert described["rejected_by_reason"] == {"missing": 1, "not_finite": 1, "future": 1}


@pytest.mark.threaded
def test_a_stream_cut_anywhere_arrives_whole_even_if_the_sender_then_leaves(daemon, client):
    stream = b"".join(metric("m", {"n": str(i % 4)}, {"x": i}) for i in range(2000))

    with daemon.connect() as telegraf:
        for start in range(0, len(stream), 997):
            telegraf.socket.sendall(stream[start : start + 997])

    wait_until(lambda: [each["count"] for each in client.list()["sessions"]] == [500] * 4)
    assert clusters(client.centers("m/1", k=1)) == close_to([[999, 500]])
