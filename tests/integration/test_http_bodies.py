"""JSON, MessagePack and .npy in, JSON and MessagePack out. Python's json is the oracle."""

import base64
import json

import msgpack
import numpy as np
import pytest

from command_line import npy
from harness.web import path_of
from harness.wire import encode

POINTS = path_of("s", "points")
MSGPACK, NPY = "application/msgpack", "application/x-npy"


def stored(client):
    return sorted(client.summary("s")["points"])


def test_doubles_go_both_ways_exactly_and_in_the_fewest_digits(web, client, rng):
    anywhere = rng.standard_normal(2000) * 10.0 ** rng.uniform(-320, 99, 2000)
    usual = rng.standard_normal(4000) * 10.0 ** rng.uniform(-11, 16, 4000)
    powers = np.concatenate([2.0 ** np.arange(-40, 64), 10.0 ** np.arange(-12, 20)])
    edges = [*powers, *np.nextafter(powers, 0), *np.nextafter(powers, np.inf)]
    point = [*map(float, [*anywhere, *usual, *edges]), 0.1, 0, -7, 2**64, -(2**63)]
    web.post(POINTS, point)
    centers = web.get(path_of("s", "centers"))

    assert centers.result["centers"] == client.centers("s")["centers"] == [point]
    [texts] = json.loads(centers.body, parse_float=str, parse_int=str)["centers"]
    assert all(len(t) <= len(repr(float(t))) for t in texts if 1e-10 <= abs(float(t)) < 1e15)


def test_text_and_large_integers_survive(web):
    fields = ['"\\/', "é\u2028", "\U0001f41f", "\ufffd", "</script>"]
    options = {"fields": fields, "seed": 2**64 - 1}

    for name, escaped in (("a", True), ("b", False)):
        body = json.dumps(options, ensure_ascii=escaped, indent="\t").encode("utf-8-sig")
        assert options.items() <= web.request("PUT", path_of(name), body).result["options"].items()


def test_malformed_json_is_400_with_its_position(web):
    for body, position in [
        (b'{"points": [1, 2,]}', "line 1, column 18 (byte 17)"),
        ('{\n "é" 1}'.encode(), "line 2, column 6 (byte 8)"),
        (b'{"points": [1, 2', "(byte 16): expected a comma or ], but the body ends"),
        (b"[1] [2]", "byte 4"),
        (b"[NaN]", "byte 1"),
        (b'["\xff"]', "byte 2"),
        (b'["\\ud800"]', "byte 2"),
        (b"[1]\0", "byte 3"),
        (b"[" * 100_000, "byte 16"),
        (b'{"points": {"data": "!!!!", "type": "<f4", "shape": [1]}}', "20): expected base64"),
    ]:
        reply = web.post(POINTS, body)
        assert reply.refusal == (400, "invalid") and position in reply.message, body[:50]


def test_damaged_json_is_refused_exactly_when_python_refuses_it(web, rng):
    sound = b'{"points": [{"x": -1.50e+3, "y": 0, "t": "a\\n\\u00e9"}, [true, false, null], {}]}'
    for _ in range(1500):
        body = bytearray(sound)
        at = rng.integers(len(body))
        body[at : at + rng.integers(3)] = bytes(rng.choice(list(b'[]{}",:\\0-+.eu \n'), 1).tolist())
        try:
            json.loads(body)
            malformed = False
        except ValueError:
            malformed = True

        assert ("malformed JSON" in web.post(path_of("none", "assign"), bytes(body)).message) == (
            malformed
        ), body


def test_a_number_beyond_doubles_costs_only_its_row(web):
    assert web.post(POINTS, b"[[1e999], [1]]").result["errors"][0][0] == 0


def test_packed_points_are_base64_but_a_tag_called_data_need_not_be(web, client):
    data = base64.b64encode(np.array([1, 2, 3, 4], "<f4")).decode()
    client.create("s", fields=["x", "y"])

    web.post(POINTS, {"points": {"type": "<f4", "shape": [2, 2], "data": data}})
    web.post(POINTS, {"points": {"x": 5, "y": 6, "data": "not base64!"}})

    assert stored(client) == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    "content_type", ["application/x-www-form-urlencoded", "text/plain;charset=UTF-8"]
)
def test_the_default_types_of_curl_and_fetch_are_json(web, content_type):
    assert web.post(POINTS, [1, 2], Content_Type=content_type).result["accepted"] == 1


def test_other_types_and_encodings_are_415(web):
    assert web.post(POINTS, b"1,2", Content_Type="text/csv").refusal == (415, "invalid")
    assert web.post(POINTS, b"[1]", Content_Encoding="gzip").refusal == (415, "invalid")


def test_a_chunked_body_is_put_together(web, client):
    web.post(POINTS, iter([b'{"points": [[1, 2', b"], [3,", b" 4]]}"]))

    assert stored(client) == [[1, 2], [3, 4]]


def test_msgpack_goes_both_ways(web, client, rng):
    points = rng.standard_normal((5000, 3)).astype("<f4")
    both = {"Content_Type": MSGPACK, "Accept": MSGPACK}
    web.post(POINTS, encode({"weights": 2, "points": points}), **both)

    reply = web.post(path_of("s", "assign"), encode({"points": points}), **both)

    assert reply.headers["Content-Type"] == MSGPACK
    assert msgpack.unpackb(reply.body) == msgpack.unpackb(encode(client.assign("s", points)))
    assert client.describe("s")["weight"] == 10_000
    for body in (encode({"points": [1, 2, 3]})[:-1], b"\xc1", b"\x80\x80", b"\x91" * 40):
        error = msgpack.unpackb(web.post(POINTS, body, **both).body)["error"]
        assert "body" in error["message"]


def test_npy_of_any_type_and_order_is_points(web, client):
    rows = np.array([[1, 0, 3], [4, 5, 6]])
    for dtype in ("<f2", "<f4", ">f8", "<i8", "i1", ">u2"):
        for order in "CF":
            client.drop("s")
            body = npy(rows.astype(dtype, order=order))
            assert web.post(POINTS + "?weights=2", body, Content_Type=NPY).result["accepted"] == 2
            assert stored(client) == rows.tolist() and client.describe("s")["weight"] == 4


def test_a_bad_npy_body_is_explained(web):
    sound = npy(np.zeros((3, 2)))
    for body, words in [
        (sound[:-1], "3 rows of 16 bytes, but 47"),
        (sound[:40], "cut short"),
        (sound[:7], "cut short"),
        (sound.replace(b"(3, 2), }" + b" " * 18, b"(9223372036854775811, 2), }"), "rows of 16"),
        (npy(np.zeros((2, 2, 2))), "(2, 2, 2)"),
        (npy(np.zeros(2, complex)), "<c16"),
        (b"[1, 2]", "Content-Type"),
    ]:
        reply = web.post(POINTS, body, Content_Type=NPY)
        assert reply.status == 400 and words in reply.message
    assert NPY in web.post(POINTS, sound).message
