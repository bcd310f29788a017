"""A method for each command. Keyword arguments are the options of docs/commands.md."""

import ssl
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, cast

from numpy.typing import ArrayLike

from shoal import replies, wire
from shoal.endpoint import Endpoint
from shoal.errors import ShoalError
from shoal.exchange import MOST_BATCHES, Exchange
from shoal.link import Link
from shoal.points import Batch, Points
from shoal.request import Pending, Request
from shoal.watch import Watch

# These count once through `producer` and `seq`.
NUMBERED = {"add", "merge"}
# These do no harm if they are sent again after a lost reply.
REPEATABLE = {
    *("ping", "auth", "info", "cancel", "create", "configure", "describe", "list", "export"),
    *("centers", "assign", "curve", "labels", "summary", "pin", "unpin"),
}
PACKED = {"packed": True}
MOST_ERRORS = 100


class Client:
    """A blocking client, for one thread at a time. It connects at its first call.

    `address`, [tls://]HOST:PORT, and `token` default to $SHOAL_SERVER and $SHOAL_TOKEN. `tls`
    turns TLS on with certificates of your choice. `timeout` is the longest wait for one result, in
    seconds, with its retries. The window bounds the calls in flight.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: ssl.SSLContext | None = None,
        timeout: float = 60,
        window_bytes: int = 64 << 20,
        window_batches: int = MOST_BATCHES,
    ) -> None:
        self._endpoint = Endpoint(address, token, tls)
        self._timeout = timeout
        self._exchange = Exchange(Link(self._endpoint), timeout, window_bytes, window_batches)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        try:
            if not raised:
                self.flush()
        finally:
            self.close()

    def close(self) -> None:
        """Hangs up without waiting. Calls in flight may or may not take effect."""
        self._exchange.abandon(ShoalError("cancelled", "the client was closed"))

    def call(self, method: str, /, *params: Any, **options: Any) -> Any:
        """Any command, after those in flight have ended."""
        return self._call(self._request(method, params, options))

    # Adding and asking

    def add(self, name: str, points: Points, **options: Any) -> replies.Added:
        """Adds one batch, wholly or not at all, and returns when it is on disk."""
        request = self._batch_request("add", name, Batch.of(points, options))
        return cast(replies.Added, self._call(request))

    def add_all(
        self,
        name: str,
        points: Points,
        *,
        weights: ArrayLike | None = None,
        time: Any = None,
        fields: Sequence[str] | None = None,
    ) -> replies.Totals:
        """Adds any number of rows at full speed, in batches; a failed one costs only itself."""
        options = {"weights": weights, "time": time, "fields": fields}
        totals = replies.Totals(accepted=0, rejected=0, errors=[], count=0)
        for start, added in self._in_parts("add", name, Batch.of(points, options)):
            totals["accepted"] += added["accepted"]
            totals["rejected"] += added["rejected"]
            totals["count"] = added["count"]
            totals["errors"] += [[start + row, reason] for row, reason in added["errors"]]
            del totals["errors"][MOST_ERRORS:]
        return totals

    def assign(self, name: str, points: Points, **options: Any) -> replies.Assigned:
        request = self._batch_request("assign", name, Batch.of(points, options))
        return cast(replies.Assigned, self._call(request))

    def assign_all(self, name: str, points: Points, **options: Any) -> list[replies.Assigned]:
        """Labels any number of rows at full speed, and returns the answer for each batch."""
        return [part for _, part in self._in_parts("assign", name, Batch.of(points, options))]

    def centers(self, name: str, **options: Any) -> replies.Centers:
        return cast(replies.Centers, self.call("centers", name, **PACKED | options))

    def curve(self, name: str, **options: Any) -> replies.Curve:
        return cast(replies.Curve, self.call("curve", name, **PACKED | options))

    def labels(self, name: str, **options: Any) -> replies.Labels:
        return cast(replies.Labels, self.call("labels", name, **PACKED | options))

    def summary(self, name: str) -> replies.Summary:
        return cast(replies.Summary, self.call("summary", name, **PACKED))

    def pin(self, name: str) -> int:
        """Returns the revision of the pinned model."""
        return int(self.call("pin", name)["revision"])

    def unpin(self, name: str) -> int:
        return int(self.call("unpin", name)["revision"])

    def watch(self, name: str, **options: Any) -> Watch:
        return Watch(self._endpoint, self._timeout, name, options)

    # Without waiting. Arrays are copied, so the caller may change them at once.

    def send_add(self, name: str, points: Points, **options: Any) -> Pending[replies.Added]:
        batch = Batch.of(points, options)
        return self._send(self._batch_request("add", name, batch))

    def send_assign(self, name: str, points: Points, **options: Any) -> Pending[replies.Assigned]:
        batch = Batch.of(points, options)
        return self._send(self._batch_request("assign", name, batch))

    def send_centers(self, name: str, **options: Any) -> Pending[replies.Centers]:
        return self._send(self._request("centers", [name], PACKED | options))

    def cancel(self, pending: Pending[Any]) -> bool:
        """Returns whether the call was still running."""
        request = self._request("cancel", [pending.request.call_id], {})
        return bool(self._send(request).result())

    def flush(self) -> None:
        """Waits for all calls in flight, and raises the first failure not yet raised."""
        self._exchange.flush()

    # Sessions

    def create(self, name: str, **options: Any) -> replies.Description:
        return cast(replies.Description, self.call("create", name, **options))

    def configure(self, name: str, **options: Any) -> replies.Description:
        return cast(replies.Description, self.call("configure", name, **options))

    def describe(self, name: str) -> replies.Description:
        return cast(replies.Description, self.call("describe", name))

    def drop(self, name: str) -> bool:
        self._exchange.producers.pop(name, None)
        return bool(self.call("drop", name))

    def copy(self, name: str, new_name: str, **options: Any) -> replies.Description:
        return cast(replies.Description, self.call("copy", name, new_name, **options))

    def merge(self, name: str, sources: Sequence[str], **options: Any) -> replies.Description:
        return cast(replies.Description, self.call("merge", name, sources, **options))

    def export(self, name: str) -> Iterator[bytes]:
        """The session's parts, fetched as they are taken."""
        return (page["data"] for page in self._pages("export", name))

    def import_(self, name: str, parts: Iterable[bytes], **options: Any) -> replies.Description:
        """Stores the parts of an export, which must be all there and in order."""
        reply = {}
        for part in parts:
            reply = self.call("import", name, part, **options)
        if "name" not in reply:
            raise ShoalError("invalid", "the export ends before its last part")
        return cast(replies.Description, reply)

    # The server

    def ping(self) -> str:
        return str(self.call("ping"))

    def auth(self, token: str) -> str:
        """Shows another token, now and at each reconnection, and returns its role."""
        role = str(self.call("auth", token)["role"])
        self._endpoint.token = token
        return role

    def info(self) -> replies.Info:
        return cast(replies.Info, self.call("info"))

    def _request(self, method: str, params: Sequence[Any], options: dict[str, Any]) -> Request:
        on_progress = options.get("progress")
        if callable(on_progress):
            options = options | {"progress": True}
        is_ours = method in NUMBERED and not {"producer", "seq"} & options.keys()
        return Request(
            method,
            wire.pack_body(params, options, reserve=2 if is_ours else 0),
            repeatable=is_ours or method in REPEATABLE or options.get("seq") is not None,
            producer=self._exchange.producers[params[0]] if is_ours else None,
            on_progress=on_progress if callable(on_progress) else None,
        )

    def _batch_request(self, method: str, name: str, batch: Batch) -> Request:
        request = self._request(method, [name, batch.rows], PACKED | batch.options)
        request.n_rows = len(batch.rows)
        return request

    def _send(self, request: Request, *, is_awaited: bool = False) -> Pending[Any]:
        request.is_awaited = is_awaited
        self._exchange.send(request)
        return Pending(request, self._exchange.wait)

    def _call(self, request: Request) -> Any:
        self._exchange.drain()
        return self._send(request, is_awaited=True).result()

    def _in_parts(self, method: str, name: str, batch: Batch) -> list[tuple[int, Any]]:
        """Each part's first row and result. Raises the first failure, after all have ended."""
        try:
            sent = [
                (start, self._send(self._batch_request(method, name, part), is_awaited=True))
                for start, part in batch.split()
            ]
        finally:
            self._exchange.drain()
        return [(start, pending.result()) for start, pending in sent]

    def _pages(self, method: str, *params: Any, **options: Any) -> Iterator[Any]:
        while True:
            page = self.call(method, *params, **options)
            yield page
            if page["next"] is None:
                return
            options["after"] = page["next"]

    # Last, because its name hides the built-in from the annotations below it.
    def list(self, **options: Any) -> Iterator[replies.Description]:
        """Every matching session, fetched `limit` at a time."""
        return (each for page in self._pages("list", **options) for each in page["sessions"])
