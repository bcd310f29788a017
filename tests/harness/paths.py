"""Where the programs, the data and the cache are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("SHOAL_BUILD", "build")
SHOALD = BUILD / "bin" / "shoald"
SHOAL = BUILD / "bin" / "shoal"
DATA = Path(os.environ.get("SHOAL_DATA", ROOT.parent / "shared" / "data"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shoal"
