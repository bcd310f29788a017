"""Waits for what sends no word when it happens."""

import time
from collections.abc import Callable
from typing import TypeVar

from harness.wire import TIMEOUT_SECONDS

T = TypeVar("T")


def eventually(probe: Callable[[], T]) -> T:
    """The first true result of `probe`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
