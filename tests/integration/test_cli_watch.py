"""`shoal watch`, and the walk-through that ends in it."""

import json
import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress

import pytest

from command_line import Shoal, finish, table
from harness.paths import ROOT, SHOAL
from harness.wire import TIMEOUT_SECONDS
from proxy import Proxy, cut_replies
from talk import column


@pytest.fixture
def pinned(client):
    """Normal is 10, give or take 1."""
    client.create("pump", fields=["vibration"], k=1, pin_after=2, ranges=[0, 100])
    client.add("pump", column(9, 11))
    return client


def start_watch(shoal, *flags):
    process = shoal.start("watch", "pu*", "--silence", "1h", *flags)
    assert b"watching pu*" in process.stderr.readline()
    return process


def sentences(text):
    return [line.split("  ", 1)[1] for line in text.splitlines()]


def test_each_event_is_one_sentence(shoal, pinned):
    process = start_watch(shoal, "--limit", 4)
    for rows in [19.3, 22], [10] * 5, [-127] * 5, [10] * 5:
        pinned.add("pump", column(*rows))
    assert sentences(finish(process).out) == [
        "pump is unusual (score 9.3), mostly vibration (100%)",
        "pump is normal again, after 2 unusual rows (peak 12.0)",
        "pump is rejecting its rows: field vibration is outside its range",
        "pump is accepting its rows again",
    ]


def test_a_silence_is_told_and_ctrl_c_ends_the_watch(shoal, pinned):
    process = start_watch(shoal, "--silence", "1s")
    assert b"pump has been silent for" in process.stdout.readline()
    pinned.add("pump", column(10))
    assert b"pump is sending again" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process, status=-signal.SIGINT).err == ""


def test_a_watch_resumes_without_loss_or_repeat(daemon, pinned):
    with Proxy(daemon.port, on_reply=cut_replies("event", 0, 3)) as proxy:
        process = start_watch(Shoal(proxy.address), "--json", "--limit", 6)
        pinned.add("pump", column(*[50, 10, 10, 10, 10, 10] * 3))
        events = [json.loads(line) for line in finish(process).out.splitlines()]
    assert proxy.connections == 3
    assert [event["type"] for event in events] == ["anomaly", "normal"] * 3
    assert [event["row"] for event in events[::2]] == [2, 8, 14]

    later = start_watch(Shoal(daemon.address), "--json", "--limit", 1, "--after", events[3]["id"])
    assert finish(later).json == events[4]


def test_a_watch_outlives_a_restart_and_says_what_it_missed(shoal, restart, pinned):
    process = start_watch(shoal, "--limit", 2)
    client = restart()
    assert b"may have been missed" in process.stdout.readline()
    client.add("pump", column(50))
    assert "pump is unusual (score 40.0)" in finish(process).out


@pytest.fixture
def terminal(tmp_path):
    """Runs a command line in a folder with deploy/ in it. One that ends in & runs to the end."""
    (tmp_path / "deploy").symlink_to(ROOT / "deploy")
    jobs = []

    def run(line, address):
        path = f"{SHOAL.parent}:{os.environ['PATH']}"
        where = {"cwd": tmp_path, "env": {**os.environ, "PATH": path, "SHOAL_SERVER": address}}
        if not line.endswith("&"):
            return subprocess.check_output(
                ["sh", "-c", line], text=True, timeout=TIMEOUT_SECONDS, **where
            )
        jobs.append(subprocess.Popen(["sh", "-c", line[:-1]], process_group=0, **where))
        return ""

    yield run
    for job in jobs:
        with suppress(ProcessLookupError):
            os.killpg(job.pid, signal.SIGKILL)
        job.wait()


def test_the_plant_walk_through(start_daemon, terminal):
    start, *lines = re.findall(r"^\$ (.*)", (ROOT / "docs/plant.md").read_text(), re.MULTILINE)
    assert shlex.split(start) == [
        "shoald",
        "--config",
        "deploy/plant.conf",
        "--db",
        "plant.db",
        "&",
    ]
    daemon = start_daemon("--config", str(ROOT / "deploy/plant.conf"))
    shown = {line: terminal(line, daemon.address) for line in lines}

    def output_of(command):
        return next(text for line, text in shown.items() if f"shoal {command}" in line)

    assert "to 200 sessions" in output_of("add")
    assert re.search(r"3 centers of 400 points.*pinned", output_of("centers"))
    unusual, rejecting = sorted(sentences(output_of("watch")))
    assert re.fullmatch(r"pump-17 is unusual \(score [\d.]+\), mostly vibration \(\d+%\)", unusual)
    assert rejecting == "pump-42 is rejecting its rows: field temperature is outside its range"
    _, worst, second, *_ = table(output_of("list"))
    assert worst[0] == "pump-17" and float(worst[-1]) > 4 > float(second[-1])
