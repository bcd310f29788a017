"""Long solves run beside ingest, report progress, and stop when nobody wants them."""

import time

import numpy as np
import pytest

from harness.process import cpu_seconds
from talk import fill, refused, wait_until

pytestmark = pytest.mark.threaded

DIMS = 64


@pytest.fixture
def endless(client):
    """The id of a running solve of session "s" that would take minutes."""
    points = np.random.default_rng(0).random((100_000, DIMS), np.float32)
    fill(client, "s", points, k=2, capacity=8, keep="points")
    call = client.send("centers", "s", on="kept", k=16_000, progress=True)
    assert client.notification("progress")[0] == call
    return call


def is_idle(daemon):
    before = cpu_seconds(daemon.pid)
    time.sleep(0.2)
    return cpu_seconds(daemon.pid) - before < 0.005


def test_progress_rises_and_goes_only_to_those_who_ask(daemon, client, endless):
    quiet = daemon.connect()
    quiet.send("centers", "s", on="kept", k=16_000)

    ids, fractions = zip(*(client.notification("progress") for _ in range(3)), strict=True)

    assert set(ids) == {endless}
    assert 0 <= fractions[0] <= fractions[1] <= fractions[2] <= 1
    assert quiet.ping() == "pong" and quiet.notifications == []


def test_ingest_and_other_solves_go_on_until_cancel_ends_it(daemon, client, endless):
    other = daemon.connect()

    assert other.add("s", np.zeros((1000, DIMS)))["count"] == 101_000
    assert other.centers("s")["count"] == 101_000
    assert other.cancel(endless) is False
    assert client.cancel(endless) is True

    with refused("cancelled"):
        client.result(endless)
    assert client.cancel(endless) is False
    wait_until(lambda: is_idle(daemon))
    with refused("empty"):
        client.labels("s")


@pytest.mark.usefixtures("endless")
def test_a_solve_stops_when_its_caller_leaves(daemon, client):
    client.close()

    wait_until(lambda: is_idle(daemon))

    assert daemon.connect().describe("s")["count"] == 100_000


@pytest.mark.usefixtures("endless")
def test_a_stop_does_not_wait_for_a_solve(daemon):
    assert daemon.restart().describe("s")["count"] == 100_000


def test_dropping_the_session_ends_its_solve(daemon, client, endless):
    daemon.connect().drop("s")

    with refused("no_session"):
        client.result(endless)
    wait_until(lambda: is_idle(daemon))


class TestBehindTheOnlySolver:
    """Solves of session "t" wait for their turn, while the endless one runs."""

    @pytest.fixture
    def daemon(self, start_daemon):
        return start_daemon("--threads", "1")

    @pytest.fixture
    def other(self, daemon, endless):
        other = daemon.connect()
        other.socket.settimeout(20)
        fill(other, "t", [[1], [2]], k=2, keep="points")
        return other

    def test_cancel_ends_a_solve_that_has_not_begun(self, other):
        call = other.send("centers", "t", on="kept")
        behind = other.send("describe", "t")
        other.list()  # the worker has seen both

        assert other.cancel(call) is True

        with refused("cancelled"):
            other.result(call)
        assert other.result(behind)["count"] == 2

    def test_a_model_does_not_outlive_its_session(self, daemon, client, endless, other):
        other.send("centers", "t", on="kept")
        other.send("drop", "t")
        other.send("create", "t", k=2, keep="points")
        other.send("add", "t", [70, 80, 90])
        other.list()
        sharer = daemon.connect()
        shared = sharer.send("centers", "t", on="kept")
        sharer.list()

        client.cancel(endless)

        assert sharer.result(shared)["centers"] == [[70, 80, 90]]
