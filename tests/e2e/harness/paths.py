"""Where the sources and the built programs are."""

import os
import re
from pathlib import Path

REPO = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("TAU_BUILD_DIR", REPO / "build")).resolve()
BIN = BUILD / "bin"


def _sanitizers():
    cache = BUILD / "CMakeCache.txt"
    found = cache.exists() and re.search(r"^TAU_SANITIZE:STRING=(.+)", cache.read_text(), re.M)
    return found[1].split(",") if found else []


SANITIZERS = _sanitizers()
