"""A session's events, as an iterator that carries on after a lost connection."""

import math
import time
from collections import deque
from typing import Any, Self

from shoal import wire
from shoal.endpoint import Endpoint
from shoal.errors import ShoalError
from shoal.link import Backoff, Link, Notification, Reply
from shoal.replies import Event


class Watch:
    """Has a connection of its own, and misses nothing that happens after it is made.

    `after` is the position of the last event taken: give it to a later watch to go on from there.
    """

    def __init__(
        self, endpoint: Endpoint, timeout: float, name: str, options: dict[str, Any]
    ) -> None:
        self.after = options.get("after")
        self._name = name
        self._options = options
        self._timeout = timeout
        self._link = Link(endpoint)
        self._events: deque[Event] = deque()
        self._closed = False
        self._subscribe(time.monotonic() + timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        event = self.poll(math.inf)
        if event is None:
            raise StopIteration
        return event

    def poll(self, seconds: float) -> Event | None:
        """The next event, or None if there is none in that time, not counting reconnection."""
        deadline = time.monotonic() + seconds
        while not self._events and not self._closed:
            if not self._link.is_open:
                self._resume()
                continue
            try:
                self._take(self._link.transfer(deadline))
            except ShoalError as error:
                self._link.close()
                if not error.is_transient:
                    raise
            if time.monotonic() >= deadline:
                break
        if not self._events:
            return None
        self.after = self._events[0]["id"]
        return self._events.popleft()

    def close(self) -> None:
        self._closed = True
        self._events.clear()
        self._link.close()

    def _subscribe(self, deadline: float) -> None:
        body = wire.pack_body([self._name], self._options | {"after": self.after})
        self._link.open(deadline)
        self._take(self._link.greet("watch", body, deadline))

    def _resume(self) -> None:
        deadline = time.monotonic() + self._timeout
        backoff = Backoff()
        while not self._link.is_open:
            backoff.pause(deadline)
            try:
                self._subscribe(deadline)
            except ShoalError as error:
                if not error.is_transient:
                    raise
                if time.monotonic() >= deadline:
                    message = f"gave up after {self._timeout:g} s: {error}"
                    raise ShoalError("timeout", message) from error

    def _take(self, messages: list[Reply | Notification]) -> None:
        for message in messages:
            match message:
                case Notification("event", [event]):
                    self._events.append(event)
                case Notification("watching", [_, position]) if self.after is None:
                    self.after = position
                case Reply(_, error, _):
                    raise error or self._link.not_shoal()
