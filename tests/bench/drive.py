"""Drives a daemon as a bulk sender would: packed batches of 1 MB, with 64 MB in flight."""

import itertools
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from harness.daemon import Daemon
from harness.paths import CACHE
from harness.streams import Points, batches
from harness.wire import Client

BATCH_BYTES = 1 << 20
WINDOW = 64

_serial = itertools.count()


@contextmanager
def disk_folder() -> Iterator[Path]:
    """A temporary folder in the cache, because /tmp may be memory, where a sync is free."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        yield Path(folder)


@contextmanager
def fresh_daemon() -> Iterator[Daemon]:
    with disk_folder() as folder, Daemon(folder / "shoal.db") as daemon:
        yield daemon


def bulk_batches(points: Points) -> list[Points]:
    return batches(points, BATCH_BYTES // points[0].nbytes)


def _pipeline(client: Client, sends: Iterable[Callable[[], int]]) -> None:
    """Sends on a second thread, so that replies are read while a send waits."""
    in_flight: deque[Future[int]] = deque()
    with ThreadPoolExecutor(1) as sender:
        for send in sends:
            in_flight.append(sender.submit(send))
            if len(in_flight) == WINDOW:
                client.result(in_flight.popleft().result())
        for sent in in_flight:
            client.result(sent.result())


def add(
    client: Client, session: str, points: Points, passes: int = 1, times: Points | None = None
) -> None:
    """Returns when every batch has been acknowledged."""
    send = partial(client.send, "add", session, producer=f"run-{next(_serial)}")
    parts = bulk_batches(points)
    stamps: list[Any] = [None] * len(parts) if times is None else batches(times, len(parts[0]))
    numbered = enumerate(list(zip(parts, stamps, strict=True)) * passes, start=1)
    _pipeline(client, (partial(send, part, time=time, seq=seq) for seq, (part, time) in numbered))


def learn(
    client: Client,
    points: Points,
    k: int | None,
    passes: int = 1,
    times: Points | None = None,
    **options: Any,
) -> str:
    """Streams into a new session, whose other options are the defaults, and returns its name."""
    session = f"session-{next(_serial)}"
    client.create(session, k=k, **options)
    add(client, session, points, passes, times)
    return session


def centers(client: Client, session: str, **options: Any) -> Points:
    found: Points = client.centers(session, packed=True, **options)["centers"]
    return found


def assign(client: Client, session: str, points: Points) -> None:
    send = partial(client.send, "assign", session)
    _pipeline(client, (partial(send, batch) for batch in bulk_batches(points)))
