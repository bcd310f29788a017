"""A client that misbehaves harms only itself."""

import socket
import struct
from contextlib import suppress

import pytest

from harness.process import memory_bytes
from harness.streams import mixture
from harness.wire import encode
from talk import feed

pytestmark = pytest.mark.threaded

ADD = b"\x94\x00\x01\xa3add\x92\xa1s"  # a request, up to its points
FATAL_FRAMES = {
    "gigabytes of bin": ADD + b"\xc6\xff\xff\xff\xff",
    "a byte over the limit": ADD + struct.pack(">BI", 0xC6, (64 << 20) - len(ADD) - 4),
    "billions of rows": ADD + b"\xdd\xff\xff\xff\xff",
    "nested claims": ADD + b"\xdd\x00\x10\x00\x00" * 31,
    "deep nesting": ADD + b"\x91" * 10_000,
    "no MessagePack": ADD + b"\xc1",
    "HTTP": b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "a number": encode(7),
    "an unknown kind": encode([3, 1, "ping", []]),
    "text for an id": encode([0, "one", "ping", []]),
    "a request cut short": encode([0, 1, "ping"]),
}


@pytest.fixture(autouse=True)
def bystander(daemon):
    """Another client, whose connection and session must come through every test."""
    other = daemon.connect()
    other.add("bystander", [1])
    yield other
    assert other.add("bystander", [2])["count"] == 2


@pytest.mark.parametrize("kind", FATAL_FRAMES)
def test_what_is_no_message_closes_its_connection(client, kind):
    client.socket.sendall(FATAL_FRAMES[kind])

    client.wait_for_hangup()

    assert [method for method, _ in client.notifications] in ([], ["error"])


def test_a_frame_of_exactly_the_limit_is_served(client):
    head = ADD + b"\x91\x82\xa1x\x01\xa7padding\xc6"
    size = (64 << 20) - len(head) - 4

    client.socket.sendall(head + struct.pack(">I", size) + bytes(size))

    assert client.result(1)["accepted"] == 1


def test_frames_that_stop_midway_hold_up_nobody_and_add_nothing(daemon, bystander):
    frame = encode([0, 1, "add", ["s", mixture(1000, 4, 2)]])
    clients = [daemon.connect() for _ in range(4)]
    for client, size in zip(clients, [1, 12, 5000, len(frame) - 1], strict=True):
        client.socket.sendall(frame[:size])

    assert bystander.add("s", [1, 2, 3, 4])["count"] == 1
    clients[1].close()
    clients[3].close()
    clients[2].socket.sendall(frame[5000:])

    assert clients[2].result(1)["count"] == 1001


def test_large_claims_reserve_no_memory(daemon, bystander):
    before = memory_bytes(daemon.pid)

    for _ in range(40):
        daemon.connect().socket.sendall(ADD + struct.pack(">BI", 0xC6, 60 << 20))

    bystander.add("later", [1])
    assert memory_bytes(daemon.pid) - before < 200 << 20


@pytest.fixture
def large_reply(bystander):
    """A short request whose reply has 200 kB."""
    feed(bystander, "wide", mixture(400, 64, 5))
    return encode([0, 1, "summary", ["wide", {"packed": True}]])


def test_a_client_that_never_reads_takes_bounded_memory(daemon, client, bystander, large_reply):
    client.socket.settimeout(0.5)

    with suppress(TimeoutError):
        client.socket.sendall(large_reply * 20_000)  # asks for 4 GB

    for _ in range(20):
        assert bystander.add("wide", mixture(1, 64, 5))["accepted"] == 1
    assert memory_bytes(daemon.pid, "VmHWM") < 1500 << 20


@pytest.mark.usefixtures("large_reply")
def test_a_client_that_reads_late_gets_every_reply(client, bystander):
    calls = [client.send("summary", "wide", packed=True) for _ in range(400)]
    bystander.describe("wide")

    assert {client.result(call)["points"].shape for call in calls} == {(400, 64)}


def test_clients_may_vanish_with_calls_in_flight(daemon, large_reply):
    work = encode([0, 2, "add", ["wide", mixture(50, 64, 5)]]) + encode([0, 3, "centers", ["wide"]])
    for reset in [0, 1] * 10:
        with daemon.connect() as client:
            client.socket.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", reset, 0)
            )
            client.socket.sendall((work + large_reply) * 3)


def test_a_client_that_has_finished_sending_still_gets_its_replies(client):
    calls = [client.send("add", "s", [1]), client.send("centers", "s")]

    client.socket.shutdown(socket.SHUT_WR)

    assert [client.result(call)["count"] for call in calls] == [1, 1]
    client.wait_for_hangup()
