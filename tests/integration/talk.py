"""Steps and checks that several tests share."""

from contextlib import contextmanager

import numpy as np
import pytest

from harness.streams import batches
from harness.wire import CallError


def column(*numbers):
    """One-dimensional points."""
    return [[number] for number in numbers]


def feed(client, name, points, rows=10_000):
    """Pipelines the points in batches, all of which must be accepted."""
    replies = client.results(client.send("add", name, batch) for batch in batches(points, rows))
    assert sum(reply["accepted"] for reply in replies) == len(points)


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
