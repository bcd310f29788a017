"""A Redis server of our own that syncs every write before it answers."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bench.drive import disk_folder
from bench.ports import free_port, wait_until_listening

SETTINGS = {
    "bind": "127.0.0.1",
    "appendonly": "yes",
    "appendfsync": "always",
    "auto-aof-rewrite-percentage": "0",
    "save": "",
}


def command(*words: bytes) -> bytes:
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in words)


@dataclass
class Redis:
    pid: int
    port: int

    def set(self, key: bytes, value: bytes) -> None:
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(command(b"SET", key, value))
            assert connection.recv(16) == b"+OK\r\n"


def version() -> str:
    return subprocess.check_output(["redis-server", "--version"], text=True).split()[2][2:]


@contextmanager
def fresh_redis() -> Iterator[Redis]:
    port = free_port()
    with disk_folder() as folder:
        settings = {**SETTINGS, "port": str(port), "dir": str(folder)}
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        with subprocess.Popen(["redis-server", *flags], stdout=subprocess.DEVNULL) as process:
            try:
                wait_until_listening(port)
                yield Redis(process.pid, port)
            finally:
                process.terminate()
