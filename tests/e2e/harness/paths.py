"""Where the sources and the built programs are."""

import os
from pathlib import Path

REPO = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("TAU_BUILD_DIR", REPO / "build")).resolve()
BIN = BUILD / "bin"
