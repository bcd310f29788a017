"""Limits on memory, sessions, connections and work."""

import numpy as np
import pytest

from harness.oracle import nearest
from harness.waiting import eventually
from talk import column, feed, refused


@pytest.mark.threaded
def test_idle_sessions_leave_memory_and_come_back_as_they_were(start_daemon, rng):
    tight, roomy = start_daemon("--max-memory", "32M").connect(), start_daemon().connect()
    points = rng.normal(size=(400, 64))
    names = [f"s{number}" for number in range(100)]

    for batch in (points[:390], points[390:]):  # the second leaves a journal
        for name in names:
            tight.add(name, batch)
        roomy.add("s", batch)
    model = tight.centers("s0")
    for name in names:
        assert tight.describe(name)["count"] == 400

    memory = tight.info()["memory"]
    assert memory["sessions"] < len(names) and memory["bytes"] <= 16 << 20
    assert tight.centers("s0") == model
    assert tight.summary("s1") == roomy.summary("s")


def test_one_session_cannot_outgrow_the_memory(start_daemon, rng):
    client = start_daemon("--max-memory", "32M").connect()
    client.create("kept", keep="points")
    points = rng.normal(size=(100_000, 4))

    with refused("too_large", "max-memory"):
        client.create("wide", dims=1000, capacity=10_000)
    with refused("too_large", "max-memory"):
        for _ in range(10):
            count = client.add("kept", points)["count"]
    assert client.describe("kept")["count"] == count


def test_sessions_past_the_limit_are_refused_even_when_pipelined(start_daemon):
    client = start_daemon("--max-sessions", "3").connect()
    client.add("first", [1])

    for number in range(10):
        client.notify("add", f"s{number}", [1])
    with refused("too_large", "max-sessions"):
        for number in range(10):
            client.add(f"s{number}", [1])

    eventually(lambda: len(client.list()["sessions"]) == 3)
    with refused("too_large"):
        client.copy("first", "twin")
    client.drop("first")
    assert client.add("last", [1])["count"] == 1


def test_a_connection_past_the_limit_is_told_so(start_daemon):
    daemon = start_daemon("--max-connections", "2")
    held = [daemon.connect(), daemon.connect()]
    assert [client.ping() for client in held] == ["pong"] * 2

    extra = daemon.connect()

    extra.wait_for_hangup()
    assert extra.notifications[0][1][0].startswith("busy")
    assert held[0].ping() == "pong"


def test_a_call_that_asks_too_much_work_is_refused_at_once(client):
    client.create("s", method="facility", facility_cost=1, capacity=1 << 20)

    with refused("too_large", 65536):
        client.add("s", np.zeros((70_000, 1), np.float32))
    assert client.add("s", column(1))["first_row"] == 0


@pytest.mark.threaded
def test_a_large_assign_keeps_its_model_when_the_session_goes(client, rng):
    points = rng.normal(size=(40_000, 32))
    client.create("s", k=128)
    feed(client, "s", points[:128])
    model = client.centers("s")

    call = client.send("assign", "s", points)
    client.drop("s")

    reply = client.result(call)
    assert reply["revision"] == model["revision"]
    assert reply["labels"].tolist() == nearest(points, np.array(model["centers"]))[0].tolist()


@pytest.mark.threaded
def test_sessions_that_queries_keep_from_expiring_leave_memory_too(start_daemon, rng):
    client = start_daemon("--max-memory", "32M").connect()
    points = rng.normal(size=(500, 256))
    names = [f"s{number}" for number in range(20)]

    for name in names:
        client.create(name, k=1, expire=86_400)
        client.add(name, points)
        client.centers(name)

    assert [client.describe(name)["count"] for name in names] == [500] * len(names)
    assert client.info()["memory"]["sessions"] < len(names)


def test_an_anomaly_is_announced_once_though_memory_is_short(start_daemon, rng):
    client = start_daemon("--max-memory", "32M").connect()
    client.create("pump", k=1)
    client.add("pump", column(*[9, 11] * 50))
    client.pin("pump")
    client.send("watch", "pump")
    filler = rng.normal(size=(400, 64))

    for _ in range(2):
        client.add("pump", column(50))
        for number in range(60):
            client.add(f"s{number}", filler)
    client.add("pump", column(*[10] * 5))
    client.ping()

    events = [params[0]["type"] for method, params in client.notifications if method == "event"]
    assert events == ["anomaly", "normal"]
