"""What a running process has used."""

import ctypes
import re
import time
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time of all its threads, those that have ended too."""
    clock = ctypes.c_int()
    status = ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    assert status == 0
    return time.clock_gettime(clock.value)


def memory_bytes(pid: int, kind: str = "VmRSS") -> int:
    """Resident memory now (VmRSS) or at its peak (VmHWM)."""
    return _counter(pid, "status", kind) * 1024


def disk_bytes(pid: int) -> int:
    """What it has caused to be written to storage."""
    return _counter(pid, "io", "write_bytes")


def _counter(pid: int, file: str, name: str) -> int:
    found = re.search(rf"^{name}:\s+(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE)
    assert found
    return int(found[1])
