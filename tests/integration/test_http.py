"""The commands over HTTP: routes, statuses and ETags."""

import base64
import json
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft4Validator

from harness.streams import mixture
from harness.web import Web, path_of
from harness.wire import CallError
from openapi import Api

OPENAPI_SCHEMA = Path("/usr/share/openapi-specification/schemas/v3.0/schema.json")
NAME = 'hall 1/pump "é" <b>?#%2F+'
PARAMS = ("points", "data", "to", "sources")
OF_THE_MOMENT = {"last_arrival", "store", "memory", "bytes"}

ROWS = mixture(300, 2, 3).tolist()
RECORDS = [{"x": x, "y": y, "site": "a", "z": 1} for x, y in ROWS[:5]]
SCRIPT = [
    ("ping", None, {}),
    ("info", None, {}),
    ("describe", NAME, {}),
    ("create", NAME, {"fields": ["x", "y"], "k": 3, "keep": "points", "scale": "standard"}),
    ("create", NAME, {"k": 4}),
    ("centers", NAME, {}),
    ("assign", NAME, {"points": [1, 2]}),
    ("add", NAME, {"points": ROWS, "producer": "p", "seq": 1}),
    ("add", NAME, {"points": ROWS, "producer": "p", "seq": 1}),
    ("add", NAME, {"points": [[1, None], [1, 2]], "weights": [1, 2.5], "assign": True}),
    ("add", NAME, {"points": RECORDS, "time": 1.7e9}),
    ("centers", NAME, {"examples": 2}),
    ("centers", NAME, {"k": 2, "objective": "median", "packed": True}),
    ("centers", NAME, {"on": "kept", "k": 3}),
    ("labels", NAME, {"start": 10, "limit": 20}),
    ("configure", NAME, {"names": {"0": "idle"}, "ranges": {"x": [-99, None]}, "expire": None}),
    ("assign", NAME, {"points": [[0, 0], [1]], "top": 2, "explain": True}),
    ("assign", NAME, {"points": RECORDS, "packed": True}),
    ("curve", NAME, {}),
    ("summary", NAME, {}),
    ("pin", NAME, {}),
    ("centers", NAME, {}),
    ("unpin", NAME, {}),
    ("copy", NAME, {"to": "twin"}),
    ("merge", "all", {"sources": [NAME, "twin"], "producer": "p", "seq": 1}),
    ("create", "shops", {"method": "facility", "facility_cost": 5}),
    ("add", "shops", {"points": ROWS, "assign": True}),
    ("centers", "shops", {}),
    ("describe", NAME, {}),
    ("list", None, {"prefix": "hall 1/", "limit": 1}),
    ("list", None, {"limit": 2}),
    ("drop", "twin", {}),
    ("drop", "twin", {}),
]


def comparable(value):
    """A MessagePack result as JSON has it, less what differs from daemon to daemon."""
    if isinstance(value, np.ndarray):
        value = {"type": value.dtype.str, "shape": list(value.shape), "data": value.tobytes()}
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items() if key not in OF_THE_MOMENT}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return None if isinstance(value, float) and math.isnan(value) else value


def over_msgpack(client, command, session, arguments):
    params = [session] * (session is not None) + [arguments[p] for p in PARAMS if p in arguments]
    options = {key: value for key, value in arguments.items() if key not in PARAMS}
    try:
        return comparable(client.call(command, *params, **options))
    except CallError as error:
        return {"error": {"code": error.code, "message": error.text}}


def test_every_command_answers_as_over_msgpack_and_as_documented(start_daemon, web):
    api = Api(web)
    twin = start_daemon("--threads", "2").connect()

    def both(command, session, arguments):
        answer = api.call(command, session or "", **arguments).json
        assert comparable(answer) == over_msgpack(twin, command, session, arguments), command

    for step in SCRIPT:
        both(*step)

    # An export has a random id, so each side imports what the other exported.
    ours, theirs = api.call("export", NAME).result, twin.export(NAME)
    assert ours | {"data": len(base64.b64decode(ours["data"]))} == theirs | {
        "data": len(theirs["data"])
    }
    imported = api.call("import", "new", data=comparable(theirs["data"])).result
    assert comparable(imported) == comparable(
        twin.call("import", "new", base64.b64decode(ours["data"]))
    )
    both("summary", "new", {})

    with pytest.raises(CallError) as unknown:
        twin.frobnicate()
    table = set(unknown.value.text.partition("there are ")[2].split(", "))
    # test_http_events.py compares watch, and a header or a hang-up stands for auth and cancel.
    table -= {"auth", "cancel"}
    assert table - {step[0] for step in SCRIPT} == {"export", "import", "watch"}
    assert table ^ api.operations.keys() == {"healthz", "readyz", "metrics"}


def test_the_openapi_document_is_valid(web):
    api = Api(web)

    def references(node):
        if isinstance(node, dict) and "$ref" in node:
            yield node
        for child in node.values() if isinstance(node, dict) else node:
            if isinstance(child, dict | list):
                yield from references(child)

    Draft4Validator(json.loads(OPENAPI_SCHEMA.read_text())).validate(api.document)
    assert all(api.resolve(reference) for reference in references(api.document))


def test_a_command_is_also_posted_under_its_name(web):
    web.post(path_of("s", "create"), {"k": 1})
    web.post(path_of("s", "add"), {"points": [[0], [4]]})

    assert web.post(path_of("s", "centers"), {"k": 2}).result["k"] == 2
    assert web.post(path_of("s", "centers"), {"progress": True}).result["centers"] == [[2]]
    assert web.post(path_of("s", "drop")).result is True


def test_the_query_string_takes_typed_options(web):
    web.request("PUT", path_of("s") + "?fields=a%2Fb,c+d&half_life=2h&k=auto&ranges=0,9")

    options = web.get(path_of("s")).result["options"]

    assert options["fields"] == ["a/b", "c d"] and options["ranges"] == [0, 9]
    assert (options["half_life"], options["k"]) == (7200, "auto")
    assert "labels" in web.post(path_of("s", "points?assign&"), [1, 2]).result


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/v1/sessions/none", None, 404, "no_session"),
        ("GET", "/v1/sessions/a/b/centers", None, 404, "unknown_method"),
        ("GET", "/v1/sessions/s/ping", None, 404, "unknown_method"),
        ("GET", "/v1/centers", None, 404, "unknown_method"),
        ("GET", "/assets/../Makefile", None, 404, "unknown_method"),
        ("GET", "/v1/sessions/s/centers?k=0", None, 400, "invalid"),
        ("GET", "/v1/sessions/s/centers?kay=1", None, 400, "invalid"),
        ("GET", "/v1/sessions?prefix=a%00", None, 400, "invalid"),
        ("GET", "/v1/sessions/s%00x", None, 400, "invalid"),
        ("GET", "/v1/sessions/%FF", None, 400, "invalid"),
        ("GET", "/v1/sessions/", None, 400, "invalid"),
        ("GET", "/v1/sessions/" + "n" * 900, None, 400, "invalid"),
        ("GET", "/v1/sessions/s/events?score=high", None, 400, "invalid"),
        ("POST", "/v1/sessions/s/points", None, 400, "invalid"),
        ("POST", "/v1/sessions/s/points", {"point": [1]}, 400, "invalid"),
        ("PUT", "/v1/sessions/s", [1], 400, "invalid"),
        ("PUT", "/v1/sessions/s", {"k": 3}, 409, "conflict"),
        ("POST", "/v1/sessions/s/assign", [1], 409, "empty"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_error_has_its_status_and_keeps_the_connection(web, method, path, body, status, code):
    web.request("PUT", path_of("s"), {"k": 2})

    assert web.request(method, path, body).refusal == (status, code)
    assert web.get("/v1/ping").result == "pong"


def test_a_get_never_writes(web, client):
    client.add("s", [1])

    for leaf in ("drop", "pin", "unpin", "create", "configure", "points", "copy", "merge"):
        reply = web.get(path_of("s", leaf))
        assert (reply.status, reply.headers["Allow"]) == (405, "POST")
    assert web.request("PATCH", path_of("s")).headers["Allow"] == "GET, PUT, DELETE"


def test_an_add_that_accepts_no_row_is_422_unless_it_is_a_duplicate(web):
    api = Api(web)
    api.call("add", "s", points=[1, 2])
    batch = {"points": [[1, 2, 3], [None, 1]], "producer": "p", "seq": 1}

    reply = api.call("add", "s", **batch)

    assert reply.refusal == (422, "invalid") and "3 values" in reply.message
    assert [row for row, _ in reply.json["errors"]] == [0, 1]
    assert api.call("add", "s", **batch).result["duplicate"]
    assert api.call("add", "s", points=[]).status == 422


def test_the_etag_of_centers_changes_with_anything_in_the_reply(web, client):
    client.create("s", k=2)
    client.add("s", [[0], [10]])
    path = path_of("s", "centers")
    first = web.get(path)
    etag = first.headers["ETag"]

    again = web.get(path, If_None_Match=f'"other", W/{etag}')

    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", etag)
    assert web.get(path).body == first.body
    assert web.get(path + "?k=1", If_None_Match=etag).result["centers"] == [[5]]
    assert web.get(path, If_None_Match=etag, Accept="application/msgpack").status == 200
    client.configure("s", names={0: "low"})
    named = web.get(path, If_None_Match=etag)
    assert "low" in named.result["names"]
    client.add("s", [12])
    assert web.get(path, If_None_Match=named.headers["ETag"]).result["count"] == 3


@pytest.mark.threaded
def test_many_clients_with_large_and_small_bodies_get_their_own_answers(daemon, client):
    def converse(number):
        points = mixture(2000, 4, 3, seed=number).tolist()
        with Web(daemon.http_port) as web:
            for rows in (points, points[:1], points):
                web.post(path_of(f"s{number}", "points"), rows)
            web.post(path_of(f"s{number}", "pin"))
            return points, web.post(path_of(f"s{number}", "assign"), points).result

    with ThreadPoolExecutor(6) as pool:
        for number, (points, answer) in enumerate(pool.map(converse, range(6))):
            assert answer == client.assign(f"s{number}", points)
            assert client.describe(f"s{number}")["count"] == 4001
