"""What the Python client's tests share."""

from contextlib import contextmanager

import pytest

from shoal import ShoalError


@contextmanager
def failing(code, naming=None):
    """Expects a ShoalError with this code, whose text matches `naming`."""
    with pytest.raises(ShoalError, match=naming) as caught:
        yield caught
    assert caught.value.code == code, caught.value
