"""One TCP connection, which reads while it writes, so that neither side waits for the other."""

import os
import select
import socket
import time
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from shoal import wire
from shoal.errors import ShoalError

DEFAULT_ADDRESS = "127.0.0.1:7465"
READ_BYTES = 1 << 18
CHUNKS_PER_WRITE = 256
LONGEST_POLL_SECONDS = 3600


class Reply(NamedTuple):
    call_id: int
    error: ShoalError | None
    result: Any


class Notification(NamedTuple):
    method: str
    params: list[Any]


def _split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise ValueError(f"an address is HOST:PORT or [IPV6]:PORT, not {address!r}")
    return host.strip("[]"), int(port)


def seconds_until(deadline: float) -> float:
    return min(max(0, deadline - time.monotonic()), LONGEST_POLL_SECONDS)


class Backoff:
    """Pauses of none, then 10 ms to 1 s."""

    def __init__(self) -> None:
        self._seconds = 0.0

    def pause(self, deadline: float) -> None:
        if self._seconds:
            time.sleep(min(self._seconds, seconds_until(deadline)))
        self._seconds = min(2 * self._seconds + 0.01, 1)

    def reset(self) -> None:
        self._seconds = 0


class Link:
    """Every failure is a ShoalError, `connection` or `protocol`, after which it must be closed."""

    def __init__(self, address: str | None) -> None:
        self.address = address or os.environ.get("SHOAL_SERVER") or DEFAULT_ADDRESS
        self._endpoint = _split_address(self.address)
        self._socket: socket.socket | None = None
        self._output: deque[wire.Chunk] = deque()
        self.queued_bytes = 0  # given to `queue`, on this connection
        self.written_bytes = 0

    @property
    def is_open(self) -> bool:
        return self._socket is not None

    @property
    def is_drained(self) -> bool:
        return not self._output

    def open(self, deadline: float) -> None:
        try:
            self._socket = socket.create_connection(self._endpoint, seconds_until(deadline) + 0.001)
        except OSError as error:
            message = f"cannot connect to {self.address}: {error}; is shoald running?"
            raise ShoalError("connection", message) from error
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._unpacker = wire.new_unpacker()
        self.queued_bytes = self.written_bytes = 0

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None
        self._output.clear()

    def queue(self, chunks: Iterable[wire.Chunk]) -> None:
        for chunk in chunks:
            self._output.append(chunk)
            self.queued_bytes += len(chunk)

    def transfer(self, deadline: float) -> list[Reply | Notification]:
        """Waits until it can read or write, does so once, and returns what has arrived."""
        assert self._socket
        poller = select.poll()
        poller.register(self._socket, select.POLLIN | (select.POLLOUT if self._output else 0))
        try:
            for _, events in poller.poll(seconds_until(deadline) * 1000):
                # Reading first notices a connection that died while idle, before a request is
                # put in doubt.
                if events != select.POLLOUT:
                    return self._read(self._socket)
                self._write(self._socket)
        except BlockingIOError:
            pass
        except OSError as error:
            message = f"lost the connection to {self.address}: {error}"
            raise ShoalError("connection", message) from error
        return []

    def not_shoal(self) -> ShoalError:
        message = f"{self.address} does not answer as shoald does; check the address"
        return ShoalError("protocol", message)

    def _write(self, connection: socket.socket) -> None:
        size = connection.sendmsg(islice(self._output, CHUNKS_PER_WRITE))
        self.written_bytes += size
        while self._output and size >= len(self._output[0]):
            size -= len(self._output.popleft())
        if size:
            self._output[0] = memoryview(self._output[0])[size:]

    def _read(self, connection: socket.socket) -> list[Reply | Notification]:
        data = connection.recv(READ_BYTES)
        if not data:
            raise ConnectionResetError("the server closed it")
        self._unpacker.feed(data)
        try:
            return [self._parse(message) for message in self._unpacker]
        except (ValueError, TypeError) as error:
            raise self.not_shoal() from error

    def _parse(self, message: Any) -> Reply | Notification:
        match message:
            case [wire.REPLY, int(call_id), None, result]:
                return Reply(call_id, None, result)
            case [wire.REPLY, int(call_id), [_, str(text)], _]:
                code, _, rest = text.partition(": ")
                return Reply(call_id, ShoalError(code, rest), None)
            case [wire.NOTIFICATION, "error", [str(text)]]:
                raise ShoalError("protocol", f"{self.address} refused a request: {text}")
            case [wire.NOTIFICATION, str(method), list(params)]:
                return Notification(method, params)
        raise self.not_shoal()
