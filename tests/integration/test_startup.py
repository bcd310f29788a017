"""The daemon's start and stop."""

from contextlib import suppress

import pytest

from harness.streams import mixture
from harness.wire import CallError
from talk import failed_start, shoald


def test_a_port_in_use_is_named(daemon, client, tmp_path):
    assert daemon.address in failed_start(tmp_path / "other.db", daemon.address)

    assert client.ping() == "pong"


def test_a_second_daemon_is_locked_out_of_the_database(daemon, client):
    client.add("s", [1])

    assert str(daemon.db) in failed_start(daemon.db, "127.0.0.1:0")

    client.add("s", [2])
    assert daemon.restart(kill=True).describe("s")["count"] == 2


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("not a database\n" * 100)

    assert str(notes) in failed_start(notes, "127.0.0.1:0")

    assert notes.read_text() == "not a database\n" * 100


@pytest.mark.parametrize("flags", [["--frobnicate"], ["--threads", "0"], ["--threads", "two"]])
def test_wrong_usage_exits_with_2(tmp_path, flags):
    outcome = shoald("--db", tmp_path / "shoal.db", "--listen", "127.0.0.1:0", *flags)

    assert outcome.returncode == 2 and flags[0] in outcome.stderr


def test_help_lists_the_flags():
    outcome = shoald("--help")

    assert outcome.returncode == 0
    assert all(flag in outcome.stdout for flag in ("--db", "--listen", "--threads"))


@pytest.mark.threaded
def test_a_stop_with_calls_in_flight_is_clean_and_keeps_what_it_acknowledged(daemon, client):
    batch = mixture(2000, 8, 20)
    client.create("s", k=20)
    adds = []
    for _ in range(20):
        adds.append(client.send("add", "s", batch))
        client.send("centers", "s")
    acknowledged = client.result(adds.pop(0))["count"]

    daemon.stop()

    with suppress(ConnectionError, CallError):
        for call in adds:
            acknowledged = client.result(call)["count"]
    daemon.start()
    count = daemon.connect().describe("s")["count"]
    assert count >= acknowledged and count % 2000 == 0
