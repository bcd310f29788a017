"""An HTTP client on one keep-alive connection, written from the documented routes alone."""

import json
import socket
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage, HTTPResponse
from typing import Any, Self
from urllib.parse import quote

from harness.wire import TIMEOUT_SECONDS


def path_of(session: str, leaf: str = "") -> str:
    return f"/v1/sessions/{quote(session, safe='')}/{leaf}".rstrip("/")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body.decode(), parse_constant=_refuse_constant)

    @property
    def result(self) -> Any:
        assert self.status == 200, self.body
        return self.json

    @property
    def refusal(self) -> tuple[int, str]:
        return self.status, self.json["error"]["code"]

    @property
    def message(self) -> str:
        return str(self.json["error"]["message"])


class Web:
    """Keywords are headers, with _ for -. A body that is not bytes goes as JSON."""

    def __init__(self, port: int, tls: ssl.SSLContext | None = None) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, TIMEOUT_SECONDS)
        self.connection.connect()
        if tls:
            self.connection.sock = tls.wrap_socket(
                self.connection.sock, server_hostname="127.0.0.1"
            )
        self.connection.auto_open = False
        self.socket: socket.socket = self.connection.sock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> None:
        if not isinstance(body, bytes | Iterator | None):
            body = json.dumps(body, allow_nan=False).encode()
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.connection.request(method, path, body, named)

    def reply(self) -> Reply:
        response = self.connection.getresponse()
        return Reply(response.status, response.headers, response.read())

    def request(self, method: str, path: str, body: Any = None, **headers: str) -> Reply:
        self.send(method, path, body, **headers)
        return self.reply()

    def get(self, path: str, **headers: str) -> Reply:
        return self.request("GET", path, **headers)

    def post(self, path: str, body: Any = None, **headers: str) -> Reply:
        return self.request("POST", path, body, **headers)

    def listen(self, path: str, **headers: str) -> Iterator[dict[str, str]]:
        """The blocks of an event stream, as maps of their fields; a comment's name is empty."""
        self.send("GET", path, **headers)
        response = self.connection.getresponse()
        assert (response.status, response.headers["Content-Type"]) == (200, "text/event-stream")
        return _blocks(response)


def _blocks(response: HTTPResponse) -> Iterator[dict[str, str]]:
    block: dict[str, str] = {}
    for line in response:
        if line == b"\n":
            yield block
            block = {}
        else:
            name, _, block[name] = line.decode().rstrip("\n").partition(": ")
