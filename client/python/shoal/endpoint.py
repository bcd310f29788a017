"""Where a server is, and what it takes to be let in."""

import os
import socket
import ssl

DEFAULT_ADDRESS = "127.0.0.1:7465"
TLS_SCHEME = "tls://"


class Endpoint:
    def __init__(self, address: str | None, token: str | None, tls: ssl.SSLContext | None) -> None:
        self.address = address or os.environ.get("SHOAL_SERVER") or DEFAULT_ADDRESS
        self.token = token or os.environ.get("SHOAL_TOKEN")
        host, _, port = self.address.removeprefix(TLS_SCHEME).rpartition(":")
        if not host or not port.isdecimal() or int(port) > 65535:
            raise ValueError(f"an address is [tls://]HOST:PORT, not {self.address!r}")
        self._host, self._port = host.strip("[]"), int(port)
        self._tls = tls
        if not tls and self.address.startswith(TLS_SCHEME):
            self._tls = ssl.create_default_context(cafile=os.environ.get("SHOAL_TLS_CA"))

    def connect(self, seconds: float) -> socket.socket:
        """A socket that does not block. Raises OSError."""
        connection = socket.create_connection((self._host, self._port), seconds)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        if self._tls:
            connection = self._tls.wrap_socket(connection, server_hostname=self._host)
        connection.setblocking(False)
        return connection
