"""shoald's side of systemd's protocols, with the tests in systemd's place."""

import json
import os
import select
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from harness.daemon import Daemon
from harness.paths import SHOALD
from harness.waiting import eventually
from harness.wire import TIMEOUT_SECONDS, Client


class Manager:
    """Starts daemons as systemd does, and hears what they tell it."""

    def __init__(self, folder, resources, notify):
        self.db = folder / "shoal.db"
        self._resources = resources
        self._notify = notify
        self._notify.bind(str(folder / "notify"))
        self._notify.settimeout(TIMEOUT_SECONDS)

    def listener(self):
        return self._resources.enter_context(socket.create_server(("127.0.0.1", 0)))

    def launch(self, variables="", sockets=()):
        """The command and the descriptors for a start. `sockets` are pairs of name and socket."""
        names = ":".join(name for name, _ in sockets)
        fds = [passed.fileno() for _, passed in sockets]
        moves = " ".join(f"{3 + place}<&{fd}" for place, fd in enumerate(fds))
        if sockets:
            variables += f" LISTEN_PID=$$ LISTEN_FDS={len(fds)} LISTEN_FDNAMES={names}"
        script = f'NOTIFY_SOCKET="$0" {variables} exec "$@" {moves}'
        return ["bash", "-c", script, self._notify.getsockname(), SHOALD], fds

    def start(self, *flags, **settings):
        command, fds = self.launch(**settings)
        return self._resources.enter_context(Daemon(self.db, *flags, command=command, fds=fds))

    def refusal(self, sockets):
        command, fds = self.launch(sockets=sockets)
        outcome = subprocess.run(
            [*command, "--db", self.db, "--listen", "127.0.0.1:0", "--http", "off"],
            pass_fds=fds,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        assert outcome.returncode == 2, outcome.stderr
        assert self.unheard() == []
        return outcome.stderr

    def hear(self):
        return dict(line.split("=", 1) for line in self._notify.recv(4096).decode().splitlines())

    def unheard(self):
        """The messages that are waiting."""
        messages = []
        while select.select([self._notify], [], [], 0)[0]:
            messages.append(self.hear())
        return messages


@pytest.fixture
def manager(tmp_path):
    # The socket closes first, so that no daemon waits for room in it.
    with ExitStack() as resources, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notify:
        yield Manager(tmp_path, resources, notify)


def test_it_is_ready_once_it_listens_and_says_when_it_stops(manager):
    daemon = manager.start()

    assert manager.hear() == {"READY": "1", "STATUS": f"Listening on {daemon.address}"}
    assert daemon.connect().ping() == "pong"
    daemon.stop()
    assert manager.unheard() == [{"STOPPING": "1", "STATUS": "Stopping"}]


def test_a_reload_ends_ready_and_the_status_tells_of_a_failure(manager, tmp_path):
    config = tmp_path / "shoald.conf"
    config.write_text("")
    daemon = manager.start("--config", str(config))
    listening = manager.hear()

    def reload(text):
        config.write_text(text)
        before = time.monotonic_ns() // 1000
        os.kill(daemon.pid, signal.SIGHUP)
        reloading = manager.hear()
        assert reloading["RELOADING"] == "1"
        assert before <= int(reloading["MONOTONIC_USEC"]) <= time.monotonic_ns() // 1000
        return manager.hear()

    failed = reload("[session *]\nk = many\n")
    assert failed["READY"] == "1" and f"{config}:2" in failed["STATUS"]
    assert reload("[session *]\nk = 2\n") == listening


@pytest.mark.threaded
def test_the_watchdog_goes_unfed_while_a_thread_is_stuck(manager):
    daemon = manager.start(variables="WATCHDOG_USEC=400000")
    assert "READY" in manager.hear()
    assert [manager.hear() for _ in range(3)] == [{"WATCHDOG": "1"}] * 3

    def has_fallen_silent():
        time.sleep(0.4)
        return manager.unheard() == [] and "watchdog unfed" in daemon.log

    with closing(sqlite3.connect(manager.db, timeout=TIMEOUT_SECONDS)) as database:
        database.execute("BEGIN IMMEDIATE")  # the store's thread will wait for this lock
        daemon.connect().notify("add", "s", [1])
        eventually(has_fallen_silent)
        assert daemon.connect().ping() == "pong"

    assert manager.hear() == {"WATCHDOG": "1"}


@pytest.mark.parametrize("order", [["rpc", "http"], ["http", "rpc"]])
def test_passed_sockets_hold_their_callers_until_it_starts_each_time(manager, order):
    sockets = {name: manager.listener() for name in order}
    rpc, http = (sockets[name].getsockname()[1] for name in ["rpc", "http"])

    for count in 1, 2:
        with closing(Client(rpc)) as early:
            daemon = manager.start(sockets=sockets.items())
            assert early.add("s", [count])["count"] == count
        with closing(HTTPConnection("127.0.0.1", http, timeout=TIMEOUT_SECONDS)) as web:
            web.request("GET", "/v1/sessions/s")
            assert json.load(web.getresponse())["count"] == count
        daemon.stop()


def test_one_port_may_be_passed_without_the_other(manager):
    daemon = manager.start(sockets=[("http", manager.listener())])

    assert daemon.connect().ping() == "pong"


def test_a_socket_that_it_cannot_use_is_refused_with_advice(manager):
    one, other = manager.listener(), manager.listener()
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        assert "must listen on TCP" in manager.refusal([("rpc", udp)])
    assert "FileDescriptorName=" in manager.refusal([("shoald.socket", one)])
    assert "one ListenStream=" in manager.refusal([("rpc", one), ("rpc", other)])


@pytest.mark.parametrize(
    ("stream", "warning", "farewell"),
    [
        ("$(stat -Lc %d:%i /proc/$$/fd/2)", "<4>a notification failed", "<6>stopping on SIGTERM"),
        ("1:1", "shoald: a notification failed", "shoald: stopping on SIGTERM"),
    ],
    ids=["journal", "elsewhere"],
)
def test_only_the_journal_is_shown_priorities(manager, stream, warning, farewell):
    daemon = manager.start(variables=f"JOURNAL_STREAM={stream}")
    client = daemon.connect()
    client.notify("no_such_method")
    client.ping()
    daemon.stop()

    *_, first, last = daemon.log.splitlines()
    assert first.startswith(warning) and last == farewell
