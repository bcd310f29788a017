"""The Python client with tokens and TLS."""

import numpy as np
import pytest

from harness.certificates import Authority
from python_client import failing
from shoal import Client


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def daemon(start_daemon, authority, tmp_path):
    (tmp_path / "tokens").write_text("admin root-secret\nread read-secret\n")
    return start_daemon("--tokens", str(tmp_path / "tokens"), *authority.server_flags())


def test_the_token_is_shown_again_after_a_restart(daemon, authority):
    points = np.arange(300_000.0)[:, None]
    with Client(daemon.address, token="read-secret", tls=authority.context()) as python:
        with failing("forbidden"):
            python.add("s", [0])
        assert python.auth("root-secret") == "admin"
        with python.watch("s") as events:
            python.send_add("s", np.zeros_like(points))
            daemon.kill()
            daemon.start()
            assert next(events)["type"] == "missed"
        assert python.add_all("s", np.zeros_like(points))["count"] == 2 * len(points)
        assert np.array_equal(python.assign("s", points)["distances"], points[:, 0])


def test_the_environment_gives_the_token_and_the_certificates(daemon, authority, monkeypatch):
    monkeypatch.setenv("SHOAL_SERVER", f"tls://{daemon.address}")
    monkeypatch.setenv("SHOAL_TOKEN", "read-secret")
    with failing("connection", "certificate verify failed"):
        Client().info()
    monkeypatch.setenv("SHOAL_TLS_CA", str(authority.own.path))
    with Client() as python:
        assert python.info()["sessions"] == 0


def test_a_wrong_token_or_no_tls_is_told_at_once(daemon, authority):
    with failing("unauthorized"):
        Client(daemon.address, token="guess", tls=authority.context(), timeout=1000).ping()
    with failing("unauthorized", "tls://"):
        Client(daemon.address, timeout=1000).ping()
