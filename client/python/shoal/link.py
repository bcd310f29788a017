"""One TCP connection, which reads while it writes, so that neither side waits for the other."""

import select
import socket
import ssl
import time
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from shoal import wire
from shoal.endpoint import Endpoint
from shoal.errors import ShoalError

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


def _error_of(text: str) -> ShoalError:
    code, _, message = text.partition(": ")
    return ShoalError(code, message)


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
    """Every failure is a ShoalError, after which it must be closed."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.address = endpoint.address
        self._endpoint = endpoint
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
        """Connects, and shows the token."""
        try:
            self._socket = self._endpoint.connect(seconds_until(deadline) + 0.001)
        except OSError as error:
            hint = "; is shoald running?" if isinstance(error, ConnectionRefusedError) else ""
            message = f"cannot connect to {self.address}: {error}{hint}"
            raise ShoalError("connection", message) from error
        self._unpacker = wire.new_unpacker()
        self.queued_bytes = self.written_bytes = 0
        if self._endpoint.token:
            self.greet("auth", wire.pack_body([self._endpoint.token], {}), deadline)

    def greet(
        self, method: str, body: list[wire.Chunk], deadline: float
    ) -> list[Reply | Notification]:
        """Sends a request on an idle link, and returns the first messages; or closes and raises."""
        try:
            self.queue([wire.pack_envelope(0, method), *body])
            while not (messages := self.transfer(deadline)):
                if time.monotonic() >= deadline:
                    raise ShoalError("timeout", f"no answer from {self.address}")
            if isinstance(messages[0], Reply) and messages[0].error:
                raise messages[0].error
        except BaseException:
            self.close()
            raise
        return messages

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None
        self._output.clear()

    def queue(self, chunks: Iterable[wire.Chunk]) -> None:
        for chunk in filter(len, chunks):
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
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            pass
        except OSError as error:
            message = f"lost the connection to {self.address}: {error}"
            raise ShoalError("connection", message) from error
        return []

    def not_shoal(self) -> ShoalError:
        message = f"{self.address} does not answer as shoald does; check the address"
        return ShoalError("protocol", message)

    def _write(self, connection: socket.socket) -> None:
        """Until all is written, or the socket raises that it is full."""
        while self._output:
            if isinstance(connection, ssl.SSLSocket):
                self._advance(connection.send(self._output[0]))
            else:
                self._advance(connection.sendmsg(islice(self._output, CHUNKS_PER_WRITE)))

    def _advance(self, size: int) -> None:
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
                return Reply(call_id, _error_of(text), None)
            case [wire.NOTIFICATION, "error", [str(text)]]:
                raise _error_of(text)
            case [wire.NOTIFICATION, str(method), list(params)]:
                return Notification(method, params)
        raise self.not_shoal()
