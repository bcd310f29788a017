"""An acknowledged write is on disk, whether the daemon is killed or the disk fails."""

import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from harness.wire import CallError
from producers import Merger, Producer, assert_each_point_counts_once, assert_nothing_lost
from talk import close_to, clusters, column, fill, refused

KILLS = int(os.environ.get("SHOAL_ROUNDS", "100"))


@pytest.fixture
def producers(client):
    """A trickle for the journal, a fire hose for snapshots, and a session that gets both."""
    client.create("facility", method="facility", facility_cost=1e5)
    producers = [
        Producer("trickle", "slow", 1),
        Producer("hose", "bulk", 3000),
        Producer("small", "mixed", 7),
        Producer("large", "mixed", 500),
        Producer("placer", "facility", 20),
    ]
    for producer in producers:
        producer.run(client, 1)
    return producers


@contextmanager
def load(daemon, producers, n_batches):
    """Runs each producer on a connection of its own, and waits for them at the end."""
    with ThreadPoolExecutor(len(producers)) as threads:
        runs = [
            threads.submit(producer.run_until_it_fails, daemon.connect(), n_batches)
            for producer in producers
        ]
        yield
        for run in runs:
            run.result()


@contextmanager
def failing_disk(daemon):
    """Meanwhile, the daemon can write to no file."""
    limits = resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, limits)


def wait_for_recovery(client, *sessions):
    """Adds nothing but a bad row to each session, until that is stored."""
    for session in sessions:
        for _ in range(200):
            try:
                client.add(session, [None])
                break
            except CallError as error:
                assert error.code == "storage", error
                time.sleep(0.05)
        else:
            pytest.fail(f"{session} did not recover")


def test_kills_under_load_lose_no_point_and_count_none_twice(daemon, producers, rng):
    for round_number in range(1, KILLS + 1):
        with load(daemon, producers, 500):
            time.sleep(rng.uniform(0, 0.08))
            daemon.kill()
        daemon.start()

        with daemon.connect() as client:
            if round_number % 2 == 0:  # otherwise the next load is what loads the sessions
                assert_nothing_lost(client, producers)
            if round_number % 10 == 0:
                assert_each_point_counts_once(client, producers)


def kill_under_load(daemon, producers, rng, rounds):
    """Returns a connection to the last daemon, which has been sent all that was unacknowledged."""
    for _ in range(rounds):
        with load(daemon, producers, 100):
            time.sleep(rng.uniform(0, 0.08))
            daemon.kill()
        daemon.start()
    client = daemon.connect()
    for producer in producers:
        producer.run(client, 0)
    return client


@pytest.mark.parametrize("rows", [7, 400], ids=["journal", "snapshots"])
def test_kills_under_load_leave_every_method_as_if_undisturbed(daemon, client, rng, rows):
    sessions = {
        "median": {"k": 4, "objective": "median"},
        "center": {"k": 4, "objective": "center"},
        "phased": {"k": 4, "method": "phased"},
        "coreset": {"k": 4, "method": "coreset"},
        "scaled": {"k": 4, "scale": "standard", "pin_after": 300},
        "sites": {"method": "facility", "sites": rng.uniform(0, 7000, (20, 4)), "facility_cost": 9},
    }
    for name, options in sessions.items():
        client.create(name, **options)
        client.create(f"undisturbed {name}", **options)
    producers = [Producer("g", name, rows) for name in sessions]

    client = kill_under_load(daemon, producers, rng, 8)

    for producer in producers:
        twin = Producer("g", f"undisturbed {producer.session}", rows)
        twin.run(client, producer.sent)
        assert client.summary(producer.session) == client.summary(twin.session)


def test_kills_under_load_keep_each_point_once(daemon, client, rng):
    producers = [Producer("trickle", "slow", 3), Producer("hose", "bulk", 1000)]
    for producer in producers:
        client.create(producer.session, k=1, keep="points")

    client = kill_under_load(daemon, producers, rng, 10)

    for producer in producers:
        model = client.centers(producer.session, on="kept")
        labels = client.labels(producer.session, limit=1_000_000, packed=True)["labels"]
        assert clusters(model) == close_to(
            [[*producer.weighted_sum / producer.weight, producer.weight]]
        )
        assert labels.tolist() == [0] * (producer.sent * producer.rows)


def test_kills_under_load_apply_each_merge_wholly_and_once(daemon, client, rng):
    for name in "ab":
        fill(client, name, rng.normal(size=(500, 2)), k=1, capacity=64, keep="points")
    merger = Merger("total", ["a", "b"])

    client = kill_under_load(daemon, [merger], rng, 10)

    total = 1000 * merger.sent
    assert client.describe("total")["count"] == total
    assert client.centers("total")["weights"] == [total]
    assert client.centers("total", on="kept")["weights"] == [total]


@pytest.mark.threaded
def test_reads_beside_writes_see_whole_batches(daemon, client, producers):
    with load(daemon, producers, 40):
        for _ in range(20):
            model = client.centers("bulk")
            assert model["count"] % 3000 == 0
            assert client.assign("bulk", model["centers"])["revision"] >= model["revision"]
            assert len(client.list()["sessions"]) == 4
            client.add("brief", [1])
            client.drop("brief")

    assert_each_point_counts_once(client, producers)


@pytest.mark.threaded
def test_a_failed_commit_changes_nothing_and_the_daemon_recovers(daemon, client, restart):
    client.add("s", column(1), producer="g", seq=1)

    with failing_disk(daemon):
        with refused("storage"):
            client.add("s", column(2), producer="g", seq=2)
        assert client.ping() == "pong"
    wait_for_recovery(client, "s")

    assert client.summary("s")["points"] == [[1]]
    assert client.add("s", column(3), producer="g", seq=2)["duplicate"] is False
    assert sorted(restart().summary("s")["points"]) == [[1], [3]]


@pytest.mark.threaded
@pytest.mark.parametrize(
    "call",
    [
        ("create", "new"),
        ("add", "new", [1]),
        ("configure", "s", {"k": 1}),
        ("drop", "s"),
        ("copy", "s", "new"),
        ("merge", "new", ["s"]),
        ("pin", "s"),
    ],
    ids=lambda call: call[0],
)
def test_any_write_that_cannot_be_stored_is_undone(daemon, client, call):
    client.create("s", k=2)
    client.add("s", column(1, 2))

    with failing_disk(daemon), refused("storage"):
        client.call(*call)
    wait_for_recovery(client, "s")

    [session] = client.list()["sessions"]
    assert (session["name"], session["count"], session["options"]["k"]) == ("s", 2, 2)
    assert not client.describe("s")["pinned"]
    with refused("no_session"):
        client.describe("new")


@pytest.mark.threaded
def test_a_model_that_cannot_be_stored_is_not_served(daemon, client):
    client.add("s", column(1, 2))

    with failing_disk(daemon), refused("storage"):
        client.centers("s")
    wait_for_recovery(client, "s")

    assert client.centers("s")["count"] == 2


@pytest.mark.threaded
def test_disk_failures_under_load_lose_no_point_and_count_none_twice(daemon, client, producers):
    for _ in range(5):
        with load(daemon, producers, 60):
            time.sleep(0.02)
            with failing_disk(daemon):
                time.sleep(0.05)
        wait_for_recovery(client, *{producer.session for producer in producers})

        assert_nothing_lost(client, producers)
        assert_each_point_counts_once(client, producers)

    assert_each_point_counts_once(daemon.restart(kill=True), producers)
