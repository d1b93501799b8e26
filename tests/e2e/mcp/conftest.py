import fcntl
import filecmp
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import REPO

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def npm_server():
    """Installs the servers of package.json once, and gives the path of one's script."""
    folder = REPO / "build" / "mcp-servers"
    folder.mkdir(parents=True, exist_ok=True)
    installed = folder / "installed.json"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (installed.exists() and filecmp.cmp(installed, HERE / "package-lock.json", False)):
            for name in ("package.json", "package-lock.json"):
                shutil.copy(HERE / name, folder)
            install = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=folder, check=True)
            shutil.copy(HERE / "package-lock.json", installed)
    packages = folder / "node_modules" / "@modelcontextprotocol"
    return lambda name: str(packages / f"server-{name}" / "dist" / "index.js")
