"""The window of calls in flight, and their retries. Why nothing counts twice:

- A write whose reply was lost goes again unchanged, so the server knows it by its stamp.
- An error consumes no number, so the server refuses the writes behind it with `conflict`.
  After `busy` or `storage` they all go again unchanged.
- Any other `conflict` is mended by a new producer name, but only for a write whose every attempt
  is known to have been refused.
"""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from shoal.buffers import Buffers
from shoal.errors import ShoalError
from shoal.link import Backoff, Link, Notification, Reply
from shoal.request import Producer, Request

# Well under the 1,024 calls of a producer that the server remembers.
MOST_BATCHES = 512


class Exchange:
    """Requests end in the order in which they were sent."""

    def __init__(self, link: Link, timeout: float, window_bytes: int, window_batches: int) -> None:
        self.producers: defaultdict[str, Producer] = defaultdict(Producer)
        self._link = link
        self._timeout = timeout
        self._window_bytes = window_bytes
        self._window_batches = min(window_batches, MOST_BATCHES)
        self._queue: deque[Request] = deque()
        self._queued_bytes = 0
        self._buffers = Buffers()
        self._unanswered: dict[int, Request] = {}
        self._unreported: dict[Request, ShoalError] = {}
        self._last_id = 0
        self._was_connected = False
        self._backoff = Backoff()
        self._deadline = 0.0
        self._cause: ShoalError | None = None  # why the oldest request is taking long

    def send(self, request: Request) -> None:
        """Returns once the request is written and there is room for another."""
        if not request.is_awaited:
            request.buffer = self._buffers.copy(request.body)
            request.body = [request.buffer[: request.size]]
        self._last_id = request.call_id = (self._last_id + 1) % (1 << 32)
        request.take_number()
        self._queue.append(request)
        self._queued_bytes += request.size
        self._attempt(request)
        self._run_until(self._has_room)

    def wait(self, request: Request) -> Any:
        request.is_awaited = True
        self._unreported.pop(request, None)
        self._run_until(lambda: request.done)
        if request.error:
            raise request.error
        return request.result

    def drain(self) -> None:
        self._run_until(lambda: not self._queue)

    def flush(self) -> None:
        self.drain()
        failures, self._unreported = self._unreported, {}
        if failures:
            raise next(iter(failures.values()))

    def abandon(self, error: ShoalError) -> None:
        """Closes the connection, and ends what is in flight, which may or may not have counted."""
        self._link.close()
        self._unanswered.clear()
        while self._queue:
            oldest = self._queue[0]
            if not oldest.answered or oldest.error:
                oldest.error = error
            if oldest.producer:
                oldest.producer.renew()
            self._finish_oldest()
        self._buffers.clear()

    def _has_room(self) -> bool:
        return not self._queue or (
            self._link.is_open
            and self._link.is_drained
            and not self._queue[0].answered
            and len(self._queue) < self._window_batches
            and self._queued_bytes < self._window_bytes
        )

    def _run_until(self, done: Callable[[], bool]) -> None:
        self._extend_deadline()
        try:
            while not done():
                self._step()
        except BaseException as error:
            # Even Ctrl-C: it may have struck in mid-write, and borrowed arrays must be let go.
            cancelled = ShoalError("cancelled", f"interrupted by {type(error).__name__}")
            self.abandon(error if isinstance(error, ShoalError) else cancelled)
            raise

    def _step(self) -> None:
        if self._queue[0].is_final:
            self._queue[0].release_number()
            self._finish_oldest()
        elif time.monotonic() >= self._deadline:
            why = self._cause or f"no answer from {self._link.address}"
            raise ShoalError("timeout", f"gave up after {self._timeout:g} s: {why}")
        elif not self._unanswered:
            self._retry()
        elif not self._link.is_open:
            self._connect()
        else:
            self._transfer()

    def _extend_deadline(self) -> None:
        self._deadline = time.monotonic() + self._timeout

    def _finish_oldest(self) -> None:
        request = self._queue.popleft()
        self._queued_bytes -= request.size
        if request.buffer:
            self._buffers.give_back(request.buffer)
        request.finish()
        if request.error and not request.is_awaited:
            self._unreported[request] = request.error
        self._cause = None
        self._backoff.reset()
        self._extend_deadline()

    def _attempt(self, request: Request) -> None:
        request.answered = False
        self._unanswered[request.call_id] = request
        if self._link.is_open:
            self._link.queue(request.frame())
            request.end = self._link.queued_bytes

    def _connect(self) -> None:
        self._backoff.pause(self._deadline)
        try:
            self._link.open(self._deadline)
        except ShoalError as error:
            if not self._was_connected or not error.is_transient:
                raise
            self._cause = error
            return
        self._was_connected = True
        for request in list(self._unanswered.values()):
            self._attempt(request)

    def _transfer(self) -> None:
        try:
            messages = self._link.transfer(self._deadline)
        except ShoalError as error:
            if not error.is_transient:
                raise
            self._lose_connection(error)
            return
        for message in messages:
            self._accept(message)

    def _accept(self, message: Reply | Notification) -> None:
        match message:
            case Reply(call_id, error, result):
                if call_id not in self._unanswered:
                    raise self._link.not_shoal()
                request = self._unanswered.pop(call_id)
                request.answered, request.error, request.result = True, error, result
            case Notification("progress", [call_id, fraction]) if call_id in self._unanswered:
                if report := self._unanswered[call_id].on_progress:
                    report(fraction)
                self._extend_deadline()

    def _lose_connection(self, cause: ShoalError) -> None:
        self._link.close()
        self._cause = cause
        for request in self._unanswered.values():
            request.in_doubt |= request.end <= self._link.written_bytes
            if request.in_doubt and not request.repeatable:
                message = f"{cause.message}, and the call may or may not have taken effect"
                raise ShoalError("connection", message) from cause

    def _retry(self) -> None:
        """Sends the whole queue again, once all of it is answered, but for the adds that worked."""
        oldest = self._queue[0]
        renewed = oldest.producer if oldest.needs_new_producer else None
        if renewed:
            renewed.renew()
        else:
            self._cause = oldest.error
            self._backoff.pause(self._deadline)
        for request in self._queue:
            if request.method == "add" and not request.error:
                continue
            if renewed and request.producer is renewed:
                request.in_doubt = False
                request.take_number()
            self._attempt(request)
