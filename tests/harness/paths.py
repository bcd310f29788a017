"""Where the programs, the data and the cache are."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("SHOAL_BUILD", "build")
SHOALD = BUILD / "bin" / "shoald"
SHOAL = BUILD / "bin" / "shoal"
DATA = Path(os.environ.get("SHOAL_DATA", ROOT.parent / "shared" / "data"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shoal"


def unpacked(package: str, program: str) -> str | None:
    """A program of a Debian package that make has unpacked into the cache, or else the system's."""
    folders = [str(CACHE / package / "usr" / folder) for folder in ("bin", "sbin")]
    return shutil.which(program, path=os.pathsep.join([*folders, *os.get_exec_path()]))
