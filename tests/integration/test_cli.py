"""The commands, their output and their exit status."""

import os
import re
import shlex
import signal

import numpy as np
import pytest

from command_line import Shoal, finish, npy, table, write
from harness.paths import ROOT
from harness.process import memory_bytes
from talk import clusters

READINGS = "temp,rpm\n20,900\n22,910\n80,3000\n82,3010\n81,3005\n"


def test_json_is_the_protocols_reply(shoal, client):
    shoal("add", "pümps", "-", "-k", 2, "--seed", 2**64 - 1, stdin=READINGS)
    for command in "centers", "describe", "summary":
        assert shoal("--json", command, "pümps").json == client.call(command, "pümps")
    for command in "ping", "info", "list":
        assert shoal(command, "--json").json == client.call(command)


def test_a_sessions_life(shoal):
    assert re.search(r"fields +temp, rpm", shoal("create", "s", "--fields", "temp,rpm").out)
    assert shoal("configure", "s", "-k", 2, "--json").json["options"]["k"] == 2
    assert "no points yet" in shoal("centers", "s").out
    assert shoal("add", "s", "-", stdin=READINGS).out == "added 5 rows to s; it now holds 5\n"

    header, *rows = table(shoal("centers", "s", "--max-age", 0).out)
    assert header == ["id", "weight", "radius", "temp", "rpm"]
    assert sorted(row[1:] for row in rows) == [
        ["2", "5.0990", "21", "905"],
        ["3", "4.1633", "81", "3005"],
    ]
    assert len(table(shoal("summary", "s").out)) == 6
    assert table(shoal("list").out)[1][:5] == ["s", "kmeans", "2", "2", "5"]
    assert "conflict" in shoal("add", "s", "-", "-k", 3, stdin=READINGS, status=1).err
    assert shoal("drop", "s").out == "dropped\n"
    assert shoal("drop", "s", "--json").json is False


@pytest.mark.parametrize("values", [[1.7e12 + 0.25, 1.7e12 + 0.5], [1e-15, 3e-15], [0.5, 2e20]])
def test_tables_tell_values_apart(shoal, values):
    shoal("add", "s", "-", "-k", 2, stdin=npy(np.array(values)))
    assert sorted(float(row[3]) for row in table(shoal("centers", "s").out)[1:]) == values


def test_many_batches_give_one_json_reply(shoal, client, rng):
    points = rng.normal(size=(70_000, 2))
    points[69_000, 1] = np.inf
    added = shoal("add", "s", "-", "--json", stdin=npy(points)).json
    assert [row for row, _ in added.pop("errors")] == [69_000]
    assert added == {
        "accepted": 69_999,
        "rejected": 1,
        "count": 69_999,
        "first_row": 0,
        "duplicate": False,
        "dims": 2,
        "fields": None,
    }
    assigned = shoal("assign", "s", "-", "--json", stdin=npy(points)).json
    expected = client.assign("s", points)
    assert assigned["revision"] == expected["revision"]
    for key in "labels", "distances", "scores":
        np.testing.assert_array_equal(np.array(assigned[key], float), expected[key])


def test_a_facility_session_labels_rows_as_they_are_added(shoal):
    flags = ["--method", "facility", "--facility-cost", 1, "--assign"]
    run = shoal("add", "s", "-", *flags, stdin="0\n100\n0\n")
    assert [row.split(",")[:2] for row in run.out.split()] == [["0", "0"], ["100", "1"], ["0", "0"]]
    assert "opening cost 2" in shoal("centers", "s").out


def test_each_row_of_a_live_pipe_is_answered_before_the_next(shoal, client):
    client.add("s", [[0, 0]])
    process = shoal.start("assign", "s", "-")
    for x in 3, 4, 5:
        write(process, b"%d,0\n" % x)
        assert process.stdout.readline().split(b",")[3] == b"%d" % x
    finish(process)


@pytest.mark.skipif(bool(os.environ.get("SHOAL_SANITIZE")), reason="sanitizers hold freed memory")
def test_memory_does_not_grow_with_the_input(shoal, client):
    client.add("s", [[0, 0]])
    block = (b"1.5,2.5," + b"x" * 500 + b"\n") * 2000
    with open(os.devnull, "wb") as nowhere:
        process = shoal.start("assign", "s", "-", stdout=nowhere)
    for _ in range(200):
        write(process, block)
    assert memory_bytes(process.pid, "VmHWM") < 100 * len(block)
    process.communicate()
    assert process.returncode == 0


def test_no_accepted_row_is_a_failure(shoal):
    assert "no row was accepted" in shoal("add", "s", "-", stdin="1e200,1\n", status=1).err


def test_a_mistyped_session_is_guessed(shoal, client):
    client.create("pumps")
    assert 'did you mean "pumps"' in shoal("centers", "pump", status=1).err


def test_a_full_disk_under_stdout_is_a_failure(shoal):
    with open("/dev/full", "wb") as full:
        process = shoal.start("info", stdout=full)
    assert b"cannot write" in process.communicate()[1] and process.returncode == 1


@pytest.fixture
def alone(tmp_path):
    """The command line with no daemon, and with a folder of its own for temporary files."""
    return Shoal("no address", TMPDIR=str(tmp_path))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Usage"),
        ("centres s", 'did you mean "centers"'),
        ("add s - --colums a", "did you mean --columns"),
        ("add s", "needs FILE"),
        ("ping now", 'does not expect "now"'),
        ("describe s -k 3", "does not take -k"),
        ("centers s -k", "needs a value"),
        ("centers s -k 0", "from 1"),
        ("centers s --max-age soon", '"soon"'),
        ("cluster - --separator ab", "one character"),
        ("ping --server nowhere", "HOST:PORT"),
        ("cancel 7", "Ctrl-C"),
        ("merge all", "needs SOURCE"),
        ("create s --half-life 3y", "7d"),
        ("create s --half-life '1h 30'", "1h30m"),
        ("create s --ranges temp=5", "temp=-40..150"),
        ("create s --ranges 1...5", "0..100"),
        ("create s --scale 0,1", "over 0"),
        ("create s --names idle", "0=idle"),
        ("create s --site-costs rent", "needs --sites"),
        ("add s - --explain", "needs --assign"),
        ("add s - --time-zone UTC", "needs --time-column"),
        ("add s - --time-column t --date-order dym", "dmy|mdy|ymd"),
        ("watch s --after yesterday", "whole number"),
    ],
)
def test_wrong_usage(alone, line, message):
    run = alone(*shlex.split(line), status=2)
    assert message in run.err and run.out == ""


def test_every_command_has_examples_and_is_in_the_manual(alone):
    manual = (ROOT / "docs/cli.md").read_text()
    commands = re.findall(r"^  ([a-z]+) ", alone("--help").out, re.MULTILINE)
    assert len(commands) >= 22
    for command in commands:
        text = alone("help", command).out
        assert f" {command}" in text.split("Examples:")[1] and f"`{command}" in manual
        assert all(flag in manual for flag in re.findall(r"^  (-\S+)", text, re.MULTILINE))


def test_cluster_needs_no_daemon_and_leaves_nothing(alone, tmp_path):
    model = alone("cluster", "-", "-k", 2, "--json", stdin=READINGS).json
    assert clusters(model) == [[21, 905, 2], [81, 3005, 3]]
    alone("cluster", "-", "--method", "magic", stdin=READINGS, status=1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_cluster_leaves_nothing(alone, tmp_path, number):
    process = alone.start("cluster", "-")
    write(process, b"1,2\n3,x\n5,6\n")
    assert b"skipped line 2" in process.stderr.readline()
    assert list(tmp_path.iterdir()) != []
    process.send_signal(number)
    finish(process, status=-number)
    assert list(tmp_path.iterdir()) == []
