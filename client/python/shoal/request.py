"""A call on its way, and the stamp that lets the server know a repeat."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from shoal import wire
from shoal.errors import ShoalError

Result = TypeVar("Result")


class Producer:
    """This client's run of numbered writes to one session."""

    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self.name = secrets.token_hex(16)
        self.last_seq = 0
        self.has_gap = False  # a number was refused, so no later one can have counted


@dataclass(eq=False)
class Request:
    method: str
    body: list[wire.Chunk]
    repeatable: bool
    producer: Producer | None = None
    on_progress: Callable[[float], object] | None = None
    n_rows: int = 0
    # Its caller waits for it, so its arrays need no copy, and `flush` need not report its failure.
    is_awaited: bool = False

    call_id: int = 0
    seq: int = 0
    stamp: bytes = b""
    buffer: memoryview | None = None
    size: int = field(init=False)
    end: int = 0  # where it ends in the connection's output
    in_doubt: bool = False  # an attempt went unanswered, and may have taken effect
    answered: bool = False
    done: bool = False
    error: ShoalError | None = None
    result: Any = None

    def __post_init__(self) -> None:
        self.size = sum(map(len, self.body))

    def take_number(self) -> None:
        if self.producer:
            self.producer.last_seq = self.seq = self.producer.last_seq + 1
            self.stamp = wire.pack({"producer": self.producer.name, "seq": self.seq})[1:]

    def release_number(self) -> None:
        """Hands a refused write's number out again, if no later one is taken."""
        if not self.producer or not self.error:
            return
        # A lost attempt may have counted, unless the request itself is at fault.
        if self.in_doubt and self.error.code != "invalid":
            return
        if not self.in_doubt and self.producer.last_seq == self.seq:
            self.producer.last_seq -= 1
        else:
            self.producer.has_gap = True

    @property
    def needs_new_producer(self) -> bool:
        if not self.producer or not self.error or self.error.code != "conflict":
            return False
        return self.seq > 1 and (not self.in_doubt or self.producer.has_gap)

    @property
    def is_final(self) -> bool:
        is_transient = self.error and self.error.is_transient
        return self.answered and not is_transient and not self.needs_new_producer

    def frame(self) -> list[wire.Chunk]:
        return [wire.pack_envelope(self.call_id, self.method), *self.body, self.stamp]

    def finish(self) -> None:
        self.done = True
        self.body, self.buffer = [], None
        if self.error or self.method not in ("add", "assign"):
            return
        # The caller sent this batch once, and should not have to know of our retries.
        if self.producer and self.result["duplicate"]:
            self.result["accepted"] = self.n_rows - self.result["rejected"]
        # The keys come as text, but are looked up by label.
        if names := self.result.get("names"):
            self.result["names"] = {int(label): name for label, name in names.items()}


class Pending(Generic[Result]):
    """A call that was sent without waiting for its answer."""

    def __init__(self, request: Request, wait: Callable[[Request], Any]) -> None:
        self.request = request
        self._wait = wait

    def result(self) -> Result:
        """Waits for the answer, and returns or raises it."""
        return cast(Result, self._wait(self.request))
