"""A shoald on a free loopback port, which must neither crash nor upset a sanitizer."""

import re
import signal
import ssl
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from harness.paths import SHOALD
from harness.wire import TIMEOUT_SECONDS, Client

READY = re.compile(r"shoald \S+ listening on \S+:(\d+)(?: and http on \S+:(\d+))?")
SANITIZER_REPORT = re.compile(r"Sanitizer|runtime error:")


class Daemon:
    """Keeps its database and its ports across restarts. As a context, it starts and stops."""

    def __init__(
        self,
        db: Path,
        *flags: str,
        command: Sequence[str | Path] = (SHOALD,),
        fds: Sequence[int] = (),
    ) -> None:
        self.command = command
        self.fds = fds
        self.db = db
        self.flags = flags
        self.port = 0
        self.http_port = 0
        self.log = ""
        self._process: subprocess.Popen[str] | None = None
        self._clients: list[Client] = []

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self._process:
                self.stop()
        finally:
            for client in self._clients:
                client.close()

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def start(self) -> None:
        assert not self._process
        ports = ["--listen", self.address, "--http", f"127.0.0.1:{self.http_port}"]
        self._process = subprocess.Popen(
            [*self.command, "--db", str(self.db), *ports, *self.flags],
            pass_fds=self.fds,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self.log = ""
        started = threading.Event()
        self._reader = threading.Thread(target=self._read_log, args=[started], daemon=True)
        self._reader.start()
        started.wait(TIMEOUT_SECONDS)
        ready = READY.search(self.log)
        if not ready:
            self._end(signal.SIGKILL)
            raise AssertionError(f"shoald did not start:\n{self.log}")
        self.port, self.http_port = map(int, ready.groups("0"))

    def connect(self, tls: ssl.SSLContext | None = None) -> Client:
        self._clients.append(Client(self.port, tls))
        return self._clients[-1]

    def signal(self, number: int) -> None:
        assert self._process
        self._process.send_signal(number)

    def stop(self) -> None:
        status = self._end(signal.SIGTERM)
        assert status == 0, f"shoald ended with status {status} on SIGTERM:\n{self.log}"

    def kill(self) -> None:
        status = self._end(signal.SIGKILL)
        assert status == -signal.SIGKILL, f"shoald had ended with status {status}:\n{self.log}"

    def restart(self, *, kill: bool = False) -> Client:
        """Stops or kills the daemon, starts it again, and returns a new connection."""
        if kill:
            self.kill()
        else:
            self.stop()
        self.start()
        return self.connect()

    def _read_log(self, started: threading.Event) -> None:
        assert self._process and self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                self.log += line
                if READY.search(line):
                    started.set()
        started.set()

    def _end(self, signal_number: int) -> int:
        assert self._process
        self._process.send_signal(signal_number)
        self._reader.join(TIMEOUT_SECONDS)  # the log ends when the process does
        if self._reader.is_alive():
            self._process.kill()
        status = self._process.wait()
        self._process = None
        assert not SANITIZER_REPORT.search(self.log), self.log
        return status
