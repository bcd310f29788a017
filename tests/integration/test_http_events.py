"""Requests that last: event streams and long calls, and how they end."""

import json
import socket
from itertools import islice

import pytest

from harness.streams import mixture
from harness.waiting import eventually
from harness.web import Web, path_of
from openapi import Api

STRANGE, ORDINARY = [[1000]], [[0]] * 5


def pin_a_model(client, name):
    client.create(name, k=1)
    client.add(name, [[-1], [1]])
    client.pin(name)


def events_in(blocks):
    for block in blocks:
        if "data" in block:
            event = json.loads(block["data"])
            assert int(block["id"]) == event["id"]
            yield event


def wait_for_metric(web, line):
    eventually(lambda: line in web.get("/metrics").body.decode().splitlines())


def start_a_long_solve(daemon, client):
    client.create("big", k=4, keep="points")
    client.add("big", mixture(100_000, 32, 1))
    solving = Web(daemon.http_port)
    solving.send("GET", path_of("big", "centers?on=kept&k=4000"))
    return solving


@pytest.mark.threaded
def test_a_prefix_streams_the_events_that_watch_sends(daemon, web, client):
    api = Api(web)
    for name in ("hall/1", "hall/2", "yard"):
        pin_a_model(client, name)
    client.send("watch", "hall/*", score=10)
    with Web(daemon.http_port) as listener:
        blocks = listener.listen(path_of("hall/*", "events?score=10"))
        for name, rows in [("yard", STRANGE), ("hall/1", STRANGE), ("hall/1", ORDINARY)]:
            client.add(name, rows)
        client.add("hall/2", [[1, 2]] * 5)

        events = list(islice(events_in(blocks), 3))

    client.ping()
    assert [event["type"] for event in events] == ["anomaly", "normal", "rejecting"]
    assert events == [params[0] for method, params in client.notifications if method == "event"]
    for event in events:
        api.check(event, api.operations["watch"][2]["responses"]["200"], "text/event-stream")


def test_a_listener_resumes_after_its_last_event_id(daemon, client):
    pin_a_model(client, "s")
    with Web(daemon.http_port) as listener:
        start = next(listener.listen(path_of("s", "events")))["id"]
    client.add("s", STRANGE + ORDINARY)
    path = path_of("s", f"events?after={start}")

    with Web(daemon.http_port) as listener:
        anomaly, normal = islice(events_in(listener.listen(path)), 2)
    with Web(daemon.http_port) as listener:
        resumed = next(events_in(listener.listen(path, Last_Event_ID=str(anomaly["id"]))))

    assert (anomaly["type"], anomaly["row"]) == ("anomaly", 2) and resumed == normal


def test_a_slow_listener_gets_every_event_in_order(web, client):
    pin_a_model(client, "s")
    web.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    blocks = web.listen(path_of("s", "events"))
    for _ in range(40):
        client.add("s", (STRANGE + ORDINARY) * 50)

    rows = [event["row"] for event in islice(events_in(blocks), 4000)]

    assert rows == [2 + 6 * spell + offset for spell in range(2000) for offset in (0, 5)]


def test_a_head_request_starts_no_stream(web):
    assert web.request("HEAD", path_of("s", "events")).status == 200
    assert web.get("/v1/ping").result == "pong"


def test_heartbeats_keep_a_quiet_stream_open_past_the_timeout(start_daemon):
    with Web(start_daemon("--http-timeout", "1").http_port) as listener:
        blocks = list(islice(listener.listen(path_of("s", "events")), 4))

    assert [list(block) for block in blocks] == [["id"], [""], [""], [""]]


def test_a_client_that_leaves_cancels_its_solve_and_frees_its_stream(daemon, web, client):
    with start_a_long_solve(daemon, client), Web(daemon.http_port) as listener:
        blocks = listener.listen(path_of("s", "events"))
        next(blocks)
        listener.socket.shutdown(socket.SHUT_RDWR)

    wait_for_metric(web, 'shoal_call_errors_total{code="cancelled"} 1')
    wait_for_metric(web, 'shoal_connections{protocol="http"} 1')


@pytest.mark.threaded
def test_a_stop_ends_streams_and_solves_and_ignores_idlers(daemon, web, client):
    with start_a_long_solve(daemon, client) as solving, Web(daemon.http_port) as listener:
        blocks = listener.listen(path_of("s", "events"))
        web.get("/readyz")

        daemon.stop()

        assert solving.reply().refusal == (503, "cancelled")
        assert [list(block) for block in blocks] == [["id"]]
