"""Steps and checks that several tests share."""

import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest

from harness.paths import SHOALD
from harness.streams import batches
from harness.wire import TIMEOUT_SECONDS, CallError


def column(*numbers):
    """One-dimensional points."""
    return [[number] for number in numbers]


def feed(client, name, points, rows=10_000):
    """Pipelines the points in batches, all of which must be accepted."""
    replies = client.results(client.send("add", name, batch) for batch in batches(points, rows))
    assert sum(reply["accepted"] for reply in replies) == len(points)


def fill(client, name, points, **options):
    """Creates a session and feeds it."""
    client.create(name, **options)
    feed(client, name, np.asarray(points, float) if isinstance(points, list) else points)


def export(client, name, after=None):
    """The parts of an export, each fetched when it is asked for."""
    while True:
        reply = client.export(name, after=after)
        yield reply["data"]
        after = reply["next"]
        if after is None:
            return


def import_parts(client, name, parts, **options):
    """Returns the reply to the last part."""
    return [client.call("import", name, part, **options) for part in parts][-1]


def session_names(client, **options):
    return [session["name"] for session in client.list(**options)["sessions"]]


def shoald(*flags):
    """Runs a daemon that is expected to end by itself."""
    words = [SHOALD, "--http", "off", *flags]
    return subprocess.run(words, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


def failed_start(db, address, *flags):
    """The log of a daemon that must refuse to start."""
    outcome = shoald("--db", db, "--listen", address, *flags)
    assert outcome.returncode == 1 and "Sanitizer" not in outcome.stderr, outcome
    return outcome.stderr


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS / 4
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def clusters(model):
    """The [*center, weight] of each cluster in a `centers` reply, sorted."""
    pairs = zip(model["centers"], model["weights"], strict=True)
    return sorted([*center, weight] for center, weight in pairs)


def mean_of(summary):
    return np.average(summary["points"], axis=0, weights=summary["weights"])


def rejected_rows(reply):
    return [row for row, _ in reply["errors"]]


def close_to(expected, rel=1e-9, abs=1e-12):
    """Like pytest.approx, for nested lists too."""
    return pytest.approx(np.asarray(expected, float), rel=rel, abs=abs)


@contextmanager
def refused(code, *naming):
    """Expects an error with this code, whose text has each of `naming` in it."""
    with pytest.raises(CallError) as caught:
        yield
    assert caught.value.code == code, caught.value
    for word in naming:
        assert str(word) in caught.value.text
