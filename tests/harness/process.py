"""What a running process has used, from /proc."""

import re
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time of all its living threads, to the nanosecond."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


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
