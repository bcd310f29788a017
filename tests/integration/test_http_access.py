"""Tokens and TLS on the HTTP port."""

import os
import signal
import ssl
import time
from http.client import HTTPException

import pytest

from harness.certificates import Authority
from harness.streams import mixture
from harness.waiting import eventually
from harness.web import Web, path_of
from openapi import Api

UNAUTHORIZED, FORBIDDEN = (401, "unauthorized"), (403, "forbidden")
TOKENS = "admin boss\nread watcher\nadmin tenant own/*\nwrite cert:gateway\n"


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text(TOKENS)
    return tmp_path / "tokens"


@pytest.fixture
def daemon(start_daemon, tokens):
    return start_daemon("--tokens", str(tokens), "--http-timeout", "2")


def test_polling_without_a_token_does_not_hold_a_connection(daemon, web):
    with Web(daemon.http_port) as known:
        with pytest.raises((OSError, HTTPException)):
            for _ in range(600):
                web.get("/healthz")
                known.get("/v1/info", **bearing("boss"))
                time.sleep(0.1)

        assert known.get("/v1/info", **bearing("boss")).status == 200


def test_no_route_reaches_past_a_token(web):
    web.post(path_of("secret", "points"), [1], **bearing("boss"))
    web.get(path_of("secret", "centers"), **bearing("boss"))  # and so it is cached
    bodies = {"add": [1], "assign": [1], "import": {"data": ""}}
    bodies |= {"copy": {"to": "own/x"}, "merge": {"sources": ["own/x"]}}

    for command, (method, path, _) in Api(web).operations.items():
        request = (method, path.format(name="secret"), bodies.get(command))
        if command in ("ping", "healthz", "readyz"):
            assert web.request(*request).status == 200
            continue
        for headers in ({}, bearing("guess"), {"Authorization": "Basic boss"}):
            reply = web.request(*request, **headers)
            assert (reply.refusal, reply.headers["WWW-Authenticate"]) == (UNAUTHORIZED, "Bearer")
        if command not in ("info", "list"):
            assert web.request(*request, **bearing("tenant")).refusal == FORBIDDEN, command
        if method != "GET" and command != "assign":
            assert web.request(*request, **bearing("watcher")).refusal == FORBIDDEN, command

    assert web.get("/v1/sessions", **bearing("tenant")).result["sessions"] == []
    assert b'"secret"' in web.get("/metrics", **bearing("watcher")).body
    assert web.get("/").status == 200


def test_a_strangers_body_is_refused_before_it_is_sent(web):
    assert web.post(path_of("s", "points"), Content_Length="9999999").refusal == UNAUTHORIZED


def test_a_revoked_token_loses_its_stream(daemon, web, tokens):
    blocks = web.listen(path_of("*", "events"), **bearing("watcher"))
    tokens.write_text("admin boss\n")

    os.kill(daemon.pid, signal.SIGHUP)

    assert not any("data" in block for block in blocks)


def test_https_takes_tokens_and_client_certificates_and_follows_a_reload(
    start_daemon, tokens, tmp_path
):
    authority = Authority(tmp_path)
    trust = ["--tokens", str(tokens), "--tls-ca", str(authority.own.path)]
    daemon = start_daemon(*authority.server_flags(), *trust)
    points = mixture(5000, 4, 3).tolist()

    with Web(daemon.http_port, authority.context(authority.issue("gateway"))) as gateway:
        assert gateway.post(path_of("s", "points"), points).result["accepted"] == 5000
    with Web(daemon.http_port) as plain, pytest.raises((ConnectionError, HTTPException)):
        plain.get("/healthz")
    with Web(daemon.http_port, authority.context()) as web:
        assert web.get(path_of("s")).refusal == UNAUTHORIZED
        authority.server_flags("DNS:elsewhere.example")
        os.kill(daemon.pid, signal.SIGHUP)
        eventually(lambda: "reloaded" in daemon.log)
        assert (
            web.get(path_of("s"), Host="shoal.example", **bearing("boss")).result["count"] == 5000
        )
    with pytest.raises(ssl.SSLCertVerificationError):
        Web(daemon.http_port, authority.context())


def test_a_reload_can_bring_in_an_authority_for_clients(start_daemon, tokens, tmp_path):
    authority = Authority(tmp_path)
    (config := tmp_path / "conf").write_text(f"[server]\ntokens = {tokens}\n")
    daemon = start_daemon(*authority.server_flags(), "--config", str(config))
    config.write_text(f"{config.read_text()}tls-ca = {authority.own.path}\n")

    daemon.signal(signal.SIGHUP)

    eventually(lambda: "reloaded" in daemon.log)
    with Web(daemon.http_port, authority.context(authority.issue("gateway"))) as gateway:
        assert gateway.post(path_of("s", "points"), [1]).result["accepted"] == 1


def test_metrics_are_refused_to_a_token_revoked_in_mid_request(daemon, web, tokens):
    web.send("GET", "/metrics", b"{", Content_Length="2", **bearing("watcher"))
    tokens.write_text("admin boss\n")
    daemon.signal(signal.SIGHUP)
    eventually(lambda: "reloaded" in daemon.log)

    web.socket.sendall(b"}")

    assert web.reply().refusal == UNAUTHORIZED
