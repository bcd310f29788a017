"""A proxy in front of a daemon, which loses and refuses what a test tells it to."""

import socket
import threading
from contextlib import suppress

import msgpack


class Cut(Exception):
    """Raised by a hook to break the connection."""


def messages(connection):
    unpacker = msgpack.Unpacker(max_buffer_size=1 << 28)
    while data := connection.recv(1 << 18):
        unpacker.feed(data)
        yield from unpacker


class Proxy:
    """`on_request(method, params)` may return an error's text, to answer with in the daemon's
    place. `on_reply(method, result)` sees each reply or notification before the client does."""

    def __init__(self, port, on_request=None, on_reply=None):
        self._port = port
        self._on_request = on_request or (lambda *_: None)
        self._on_reply = on_reply or (lambda *_: None)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self.connections += 1
                threading.Thread(target=self._serve, args=[near], daemon=True).start()

    def _serve(self, near):
        methods = {}
        writing = threading.Lock()

        def answer(reply):
            with writing:
                near.sendall(msgpack.packb(reply))

        def pass_requests():
            for request in messages(near):
                call_id, (method, params) = request[1], request[-2:]
                methods[call_id] = method
                if error := self._on_request(method, params):
                    answer([1, call_id, [1, error], None])
                else:
                    far.sendall(msgpack.packb(request))

        def pass_replies():
            for reply in messages(far):
                self._on_reply(methods.get(reply[1], reply[1]), reply[-1])
                answer(reply)

        def until_cut(work):
            with suppress(OSError, Cut):
                work()
            for end in near, far:
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

        with near, socket.create_connection(("127.0.0.1", self._port)) as far:
            replies = threading.Thread(target=until_cut, args=[pass_replies], daemon=True)
            replies.start()
            until_cut(pass_requests)
            replies.join()


def cut_replies(method, *numbers):
    """An `on_reply` that breaks the connection in place of these replies, counted from 0."""
    seen = []

    def hook(replied, _):
        if replied == method:
            seen.append(replied)
            if len(seen) - 1 in numbers:
                raise Cut

    return hook
