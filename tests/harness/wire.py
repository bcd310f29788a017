"""A MessagePack-RPC client, written from the protocol alone."""

import socket
import ssl
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Self

import msgpack
import numpy as np

REQUEST, REPLY, NOTIFICATION = 0, 1, 2
TIMEOUT_SECONDS = 120


class CallError(Exception):
    """The daemon answered with an error."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.code, _, self.text = message.partition(": ")


def _pack_numpy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        data = np.ascontiguousarray(value).data
        return {"type": value.dtype.str, "shape": value.shape, "data": data}
    return value.item()


def _unpack_numpy(value: dict[str, Any]) -> Any:
    if value.keys() != {"type", "shape", "data"}:
        return value
    return np.frombuffer(value["data"], value["type"]).reshape(value["shape"])


def encode(value: Any) -> bytes:
    """MessagePack, with NumPy arrays in the packed form."""
    return bytes(msgpack.packb(value, default=_pack_numpy))


def _params(params: tuple[Any, ...], options: dict[str, Any]) -> list[Any]:
    return [*params, options] if options else list(params)


class Client:
    """One connection. Every command is a method whose keywords are its options:

        client.add("pumps", [[20.5, 900]], producer="gateway", seq=1)

    NumPy arrays go out packed, and packed arrays come back as NumPy arrays.
    """

    def __init__(self, port: int, tls: ssl.SSLContext | None = None) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="127.0.0.1")
        self.notifications: list[tuple[str, Any]] = []
        self._packer = msgpack.Packer(default=_pack_numpy, autoreset=False)
        self._unpacker = msgpack.Unpacker(
            object_hook=_unpack_numpy, max_buffer_size=1 << 30, strict_map_key=False
        )
        self._replies: dict[int, tuple[Any, Any]] = {}
        self._last_id = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_"):
            raise AttributeError(method)
        return partial(self.call, method)

    def close(self) -> None:
        self.socket.close()

    def call(self, method: str, /, *params: Any, **options: Any) -> Any:
        return self.result(self.send(method, *params, **options))

    def send(self, method: str, /, *params: Any, **options: Any) -> int:
        """Sends a request without waiting, and returns the id for `result`."""
        self._last_id += 1
        self._write([REQUEST, self._last_id, method, _params(params, options)])
        return self._last_id

    def notify(self, method: str, /, *params: Any, **options: Any) -> None:
        self._write([NOTIFICATION, method, _params(params, options)])

    def result(self, call_id: int) -> Any:
        """Waits for a reply. Raises CallError, or ConnectionError if the daemon hangs up."""
        while call_id not in self._replies:
            self._receive()
        error, result = self._replies.pop(call_id)
        if error is not None:
            assert error[0] == 1 and result is None
            raise CallError(error[1])
        return result

    def results(self, call_ids: Iterable[int], window: int = 64) -> Iterator[Any]:
        """Pipelines a generator of `send` calls, with at most `window` of them unanswered."""
        in_flight: deque[int] = deque()
        for call_id in call_ids:
            in_flight.append(call_id)
            if len(in_flight) == window:
                yield self.result(in_flight.popleft())
        yield from map(self.result, in_flight)

    def notification(self, method: str) -> Any:
        """Waits for the next notification, which must be of this method, and returns its params."""
        while not self.notifications:
            self._receive()
        received, params = self.notifications.pop(0)
        assert received == method, (received, params)
        return params

    def unclaimed_replies(self) -> list[int]:
        """The ids of replies that have arrived, but that `result` was not asked for."""
        return list(self._replies)

    def wait_for_hangup(self) -> None:
        try:
            while True:
                self._receive()
        except ConnectionError:
            return

    def _write(self, message: list[Any]) -> None:
        self._packer.reset()
        self._packer.pack(message)
        self.socket.sendall(self._packer.getbuffer())

    def _receive(self) -> None:
        data = self.socket.recv(1 << 18)
        if not data:
            raise ConnectionResetError("the daemon closed the connection")
        self._unpacker.feed(data)
        for kind, *rest in self._unpacker:
            if kind == NOTIFICATION:
                method, params = rest
                self.notifications.append((method, params))
            else:
                call_id, error, result = rest
                assert kind == REPLY and call_id not in self._replies
                self._replies[call_id] = (error, result)
