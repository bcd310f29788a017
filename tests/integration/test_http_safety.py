"""The HTTP port against foreign pages, large bodies and slow clients, and its flags."""

import select
import socket
import subprocess
from contextlib import suppress

import pytest

from harness.paths import SHOALD
from harness.web import Web, path_of
from harness.wire import TIMEOUT_SECONDS

FORBIDDEN = (403, "forbidden")
FRIEND = "http://localhost:5173"


def test_a_foreign_page_can_neither_read_nor_write(daemon, web, client):
    own = f"127.0.0.1:{daemon.http_port}"
    for headers in [
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "rebound.example", "Sec_Fetch_Site": "same-origin"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Host": "localhost.rebound.example:7466"},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": f"http://{own}.other.example"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Mode": "no-cors"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Mode": "navigate"},
    ]:
        for method, path in [
            ("POST", path_of("s", "points")),
            ("OPTIONS", path_of("s")),
            ("GET", path_of("*", "events")),
            ("GET", "/metrics"),
        ]:
            reply = web.request(method, path, [1], Content_Type="text/plain", **headers)
            assert reply.refusal == FORBIDDEN and "Access-Control-Allow-Origin" not in reply.headers
    assert client.list()["sessions"] == []


def test_its_own_page_and_links_to_that_are_welcome(web):
    for host in ("localhost:8000", "[::1]:7466", "192.0.2.1"):
        own = {"Host": host, "Origin": f"http://{host}", "Sec_Fetch_Site": "same-origin"}
        assert web.post(path_of("s", "points"), [1], **own).status == 200
    assert web.get("/v1/ping", Sec_Fetch_Site="none").status == 200
    assert web.get("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate").status == 200
    assert web.get("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="no-cors").status == 403


def test_the_config_admits_origins_and_host_names(start_daemon, tmp_path):
    config = tmp_path / "shoal.conf"
    config.write_text(
        f"[server]\nhttp-origins = https://a.example, {FRIEND}\nhttp-hosts = shoal.example\n"
    )
    with Web(start_daemon("--config", str(config)).http_port) as web:
        asked = web.request("OPTIONS", path_of("s"), Origin=FRIEND, Sec_Fetch_Site="cross-site")
        web.post(path_of("s", "points"), [1], Host="Shoal.Example:80")
        sharing = [
            web.get(path_of("s", "centers"), **origin).headers["Access-Control-Allow-Origin"]
            for origin in ({}, {"Origin": FRIEND}, {})
        ]

        assert (asked.status, asked.headers["Access-Control-Allow-Origin"]) == (204, FRIEND)
        assert asked.headers["Access-Control-Allow-Methods"] == "GET, PUT, DELETE"
        assert sharing == [None, FRIEND, None]
        assert web.get(path_of("s"), Origin="https://a.example").result["count"] == 1
        assert web.get("/v1/ping", Origin=FRIEND + "0").refusal == FORBIDDEN
        assert web.get("/v1/ping", Host="example").refusal == FORBIDDEN


@pytest.mark.parametrize(("kind", "limit"), [("json", 16 << 20), ("msgpack", 64 << 20)])
def test_a_body_past_the_limit_is_413_before_it_is_sent(web, kind, limit):
    headers = {"Content_Type": f"application/{kind}", "Content_Length": str(limit + 1)}

    assert web.post(path_of("s", "points"), **headers).refusal == (413, "too_large")


def test_a_client_that_sends_on_regardless_still_reads_its_413(web):
    assert web.post(path_of("s", "points"), b" " * (17 << 20)).refusal == (413, "too_large")


def test_a_chunked_body_past_the_limit_is_413(web):
    spaces = iter([b" " * (1 << 20)] * 17)

    assert web.post(path_of("s", "points"), spaces).refusal == (413, "too_large")


def test_silent_and_trickling_clients_are_dropped(start_daemon):
    daemon = start_daemon("--http-timeout", "1")
    openings = [
        b"",
        b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nPadding: ",
        b"POST /v1/sessions/s/points HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n",
    ]
    waiting = {socket.create_connection(("127.0.0.1", daemon.http_port)): o for o in openings}
    for connection, opening in waiting.items():
        connection.sendall(opening)

    for _ in range(300):
        if not waiting:
            break
        for connection in select.select(waiting, [], [], 0.1)[0]:
            del waiting[connection]
            connection.close()
        for connection in filter(waiting.get, waiting):
            with suppress(ConnectionError):
                connection.sendall(b"1")

    assert not waiting


def test_http_can_be_off(start_daemon):
    daemon = start_daemon("--http", "off")

    assert "http on" not in daemon.log and daemon.connect().ping() == "pong"


@pytest.mark.parametrize(
    ("flag", "value", "status"),
    [
        ("--http", "127.0.0.1:{port}", 1),
        ("--http", "on", 2),
        ("--http-origins", "*", 2),
        ("--http-origins", FRIEND + "/", 2),
        ("--http-hosts", "shoal.example:80", 2),
        ("--http-timeout", "0", 2),
    ],
)
def test_a_busy_port_or_a_wrong_setting_stops_the_start(daemon, tmp_path, flag, value, status):
    sound = ["--db", tmp_path / "other.db", "--listen", "127.0.0.1:0", "--http", "off"]
    value = value.format(port=daemon.http_port)

    outcome = subprocess.run(
        [SHOALD, *sound, flag, value], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )

    assert outcome.returncode == status and "Sanitizer" not in outcome.stderr
    assert flag[2:] in outcome.stderr or value in outcome.stderr
