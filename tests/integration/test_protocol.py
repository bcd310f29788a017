"""MessagePack-RPC: pipelining, notifications, errors, and tolerance for stock clients."""

import json

import msgpack
import pytest
from pynvim.msgpack_rpc import tcp_session

from harness.wire import CallError, encode
from talk import column, refused


def test_info_describes_the_daemon(client):
    client.create("s")

    info = client.info()

    assert info["version"] and info["kernel"] in ("avx512", "avx2", "neon", "baseline")
    assert (info["threads"], info["sessions"]) == (2, 1)
    assert {64 << 20, 8192, 200} <= set(info["limits"].values())


@pytest.mark.threaded
def test_pipelined_calls_to_one_session_take_effect_in_order(client):
    client.create("s", k=1)
    calls = [
        [client.send("add", "s", [i]), client.send("describe", "s"), client.send("centers", "s")]
        for i in range(100)
    ]
    dropped, late = client.send("drop", "s"), client.send("assign", "s", [0])

    for count, round_of_calls in enumerate(calls, start=1):
        added, described, model = map(client.result, round_of_calls)
        assert added["count"] == described["count"] == count
        assert model["count"] >= count
    assert client.result(dropped) is True
    with refused("no_session"):
        client.result(late)


@pytest.mark.threaded
def test_a_pipelined_read_never_overtakes_a_write(client):
    client.add("s", column(0))
    client.centers("s")

    calls = [
        client.send("drop", "s"),
        client.send("add", "s", column(100)),
        client.send("assign", "s", column(100)),
    ]

    assert client.result(calls[-1])["distances"] == [0]


def test_a_notification_takes_effect_and_gets_no_reply(client):
    client.notify("add", "s", column(1, 2))
    client.notify("ping")
    client.notify("frobnicate")
    client.notify("centers", "unknown")

    assert client.describe("s")["count"] == 2
    assert client.unclaimed_replies() == []


@pytest.mark.parametrize("call_id", [0, 127, 2**16, 2**32 - 1])
def test_a_reply_has_the_id_of_its_request(client, call_id):
    client.socket.sendall(encode([0, call_id, "ping", []]))

    assert client.result(call_id) == "pong"


def test_bin_counts_as_text_and_whole_floats_as_integers(client):
    client.socket.sendall(encode([0, 99, b"create", [b"s", {b"k": 3.0, b"fields": [b"x"]}]]))

    described = client.result(99)

    assert (described["name"], described["fields"], described["options"]["k"]) == ("s", ["x"], 3)


def test_an_empty_list_counts_as_no_options(client):
    assert client.add("s", [1], [])["accepted"] == 1
    assert client.centers("s", [])["count"] == 1


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("add", []),
        ("add", ["s"]),
        ("add", [7, [1]]),
        ("add", ["s", [1], {}, "more"]),
        ("add", ["s", [1], "options"]),
        ("add", ["s", [1], {7: 1}]),
        ("centers", ["s", {"k": 0}]),
        ("centers", ["s", {"k": 2.5}]),
        ("centers", ["s", {"max_age": -1}]),
        ("describe", "s"),
    ],
)
def test_malformed_params_are_invalid_and_change_nothing(client, method, params):
    client.add("s", [1])

    client.socket.sendall(encode([0, 99, method, params]))

    with refused("invalid"):
        client.result(99)
    assert client.describe("s")["count"] == 1


def test_an_unknown_option_is_named(client):
    with refused("invalid", "wieghts"):
        client.add("s", [1], wieghts=[2])
    with refused("no_session"):
        client.describe("s")


def test_a_stock_client_can_do_the_whole_job(daemon):
    session = tcp_session("127.0.0.1", daemon.port)
    session.error_wrapper = lambda error: CallError(error[1])

    session.request("create", "s", {"k": 2})
    session.request("add", "s", [{"x": 0}, {"x": 10}])

    assert sorted(session.request("centers", "s")["centers"]) == [[0], [10]]
    assert session.request("assign", "s", [9])["distances"] == [1]
    with refused("no_session"):
        session.request("centers", "unknown")
    session.close()


@pytest.fixture
def vectors(data):
    """Each encoding in Kawasaki's msgpack-test-suite, with its value if that is a number."""
    suite = json.loads((data / "msgpack" / "msgpack-test-suite.json").read_text())
    return [
        (bytes.fromhex(encoding.replace("-", "")), case.get("number", case.get("bignum")))
        for group in suite.values()
        for case in group
        for encoding in case["msgpack"]
    ]


def add_record(client, name, **encoded_fields):
    """Adds one record whose values are MessagePack already."""
    record = msgpack.Packer().pack_map_header(len(encoded_fields))
    record += b"".join(encode(key) + value for key, value in encoded_fields.items())
    client.socket.sendall(b"\x94\x00\x00\xa3add\x92" + encode(name) + b"\x91" + record)
    return client.result(0)


def test_every_vector_is_framed(client, vectors):
    client.create("s", fields=["x"])

    for encoding, _ in vectors:
        assert add_record(client, "s", ignored=encoding, x=b"\x01")["accepted"] == 1, encoding


def test_a_vector_is_a_coordinate_exactly_if_it_is_a_number(client, vectors):
    for encoding, number in vectors:
        name = encoding.hex()
        client.create(name, fields=["x"])

        add_record(client, name, x=encoding)

        assert client.summary(name)["points"] == ([] if number is None else [[float(number)]])
