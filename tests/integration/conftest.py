"""Fixtures. A sanitizer's report, a crash or an unclean stop of any daemon fails its test."""

import itertools
import signal
import textwrap
from contextlib import ExitStack

import numpy as np
import pytest

from command_line import Shoal
from harness.daemon import Daemon
from harness.paths import DATA
from harness.web import Web
from shoal import Client

pytest.register_assert_rewrite("producers", "python_client", "talk", "watcher")

# A shell starts a background job with SIGINT ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def start_daemon(tmp_path):
    """Starts a daemon with the given flags, on a database of its own."""
    databases = (tmp_path / f"shoal-{number}.db" for number in itertools.count())
    with ExitStack() as daemons:
        yield lambda *flags: daemons.enter_context(Daemon(next(databases), *flags))


@pytest.fixture
def start_configured(start_daemon, tmp_path):
    """Starts a daemon with the given text as its config file."""

    def start(text):
        config = tmp_path / "shoal.conf"
        config.write_text(textwrap.dedent(text))
        return start_daemon("--config", str(config))

    return start


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--threads", "2")


@pytest.fixture
def client(daemon):
    return daemon.connect()


@pytest.fixture
def web(daemon):
    with Web(daemon.http_port) as connection:
        yield connection


@pytest.fixture(params=["stop", "kill"])
def restart(request, daemon):
    """Restarts the daemon and returns a new client. The test runs with SIGTERM, then SIGKILL."""
    return lambda: daemon.restart(kill=request.param == "kill")


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def data():
    """The folder of public data, which is not part of the repository."""
    if not DATA.is_dir():
        pytest.skip(f"no data in {DATA}; set SHOAL_DATA")
    return DATA


@pytest.fixture
def python(daemon):
    """The Python client, pointed at the daemon."""
    with Client(daemon.address) as client:
        yield client


@pytest.fixture
def shoal(daemon):
    """The command line, pointed at the daemon."""
    return Shoal(daemon.address)
