"""Runs the shoal command."""

import io
import json
import os
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest

from harness.daemon import SANITIZER_REPORT
from harness.paths import SHOAL
from harness.wire import TIMEOUT_SECONDS


@dataclass
class Run:
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


class Shoal:
    """`shoal("add", "s", "-", stdin="1,2")`, which must end with `status`."""

    def __init__(self, address, **environment):
        self._environment = {**os.environ, "SHOAL_SERVER": address, **environment}

    def start(self, *words, **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([SHOAL, *map(str, words)], env=self._environment, **pipes | streams)

    def __call__(self, *words, stdin=b"", status=0):
        return finish(self.start(*words), stdin, status)


def finish(process, stdin=b"", status=0):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    try:
        out, err = process.communicate(data, TIMEOUT_SECONDS)
    finally:
        process.kill()
    run = Run(out.decode(), err.decode())
    assert process.returncode == status and not SANITIZER_REPORT.search(run.err), run.err
    return run


def write(process, data):
    process.stdin.write(data)
    process.stdin.flush()


def table(text):
    """The words of each line, up to the first empty one."""
    return [line.split() for line in text.split("\n\n")[0].splitlines()]


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()
