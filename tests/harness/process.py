"""What a running process has used, from /proc."""

import re
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time of all its living threads, to the nanosecond."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def memory_bytes(pid: int, kind: str = "VmRSS") -> int:
    """Resident memory now (VmRSS) or at its peak (VmHWM)."""
    found = re.search(rf"{kind}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) * 1024
