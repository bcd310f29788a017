"""What the figures were measured on."""

import os
import platform
import re
from pathlib import Path

import faiss
import sklearn

from bench.drive import fresh_daemon


def describe() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    with fresh_daemon() as daemon:
        info = daemon.connect().info()
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory_gib:.0f} GiB, Linux {platform.release()}, load {os.getloadavg()[0]:.1f}.\n"
        f"shoal {info['version']} ({info['kernel']}, {info['threads']} workers), "
        f"scikit-learn {sklearn.__version__}, faiss {faiss.__version__}."
    )
