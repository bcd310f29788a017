"""Long solves run beside ingest, report progress, and stop when nobody wants them."""

import time

import numpy as np
import pytest

from harness.process import cpu_seconds
from harness.streams import mixture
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


def test_progress_rises_and_comes_only_when_asked_for(client):
    fill(client, "s", mixture(50_000, 8, 300), k=2, keep="points")

    client.centers("s", on="kept", k=30)
    assert client.notifications == []
    call = client.send("centers", "s", on="kept", k=300, progress=True)
    client.result(call)

    ids, fractions = zip(*(params for _, params in client.notifications), strict=True)
    assert set(ids) == {call}
    assert list(fractions) == sorted(fractions) and 0 <= fractions[0] <= fractions[-1] <= 1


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
