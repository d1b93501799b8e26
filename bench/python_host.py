#!/usr/bin/env python3
"""Measures what one Python extension adds to the start of a session, on a warm daemon.

Usage: bench/python_host.py [BUILD_DIR]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 15

# Its tool reports on the host, which has by then done all that a start takes.
EXTENSION = """
import json, os, time
from tau_agent.tools import AgentTool, AgentToolResult

async def usage(call_id, arguments, signal, on_update):
    pages = int(open("/proc/self/statm").read().split()[1])
    return AgentToolResult(content=json.dumps({
        "The host's CPU time until its first tool call, ms": time.process_time() * 1000,
        "The host's resident memory, MiB": pages * os.sysconf("SC_PAGE_SIZE") / 2**20,
    }))

def setup(tau):
    tau.register_tool(AgentTool("usage", "Usage", "Reports the host's usage.", {}, usage))
"""


def measure(tauctl: Path, home: Path) -> dict[str, list[float]]:
    (home / "usage.py").write_text(EXTENSION)
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    samples: dict[str, list[float]] = {}

    def run(*arguments: str) -> tuple[float, str]:
        started = time.perf_counter()
        output = subprocess.check_output([tauctl, *arguments], cwd=home, env=environment, text=True)
        return (time.perf_counter() - started) * 1000, output

    run("tools")
    try:
        for _ in range(ROUNDS):
            without, _ = run("call", "read", '{"path": "usage.py"}')
            with_one, usage = run("call", "-x", "usage.py", "usage")
            figures = {
                "tauctl call with no extension, ms": without,
                "tauctl call with one extension, ms": with_one,
                **json.loads(usage),
            }
            for name, value in figures.items():
                samples.setdefault(name, []).append(value)
    finally:
        run("stop")
    return samples


def main() -> None:
    build = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "build"
    with tempfile.TemporaryDirectory() as home:
        samples = measure(build.resolve() / "bin" / "tauctl", Path(home))
    print(f"{ROUNDS} rounds at load average {os.getloadavg()[0]:.1f}")
    for name, values in samples.items():
        print(f"{name:<52} median {statistics.median(values):6.0f}   least {min(values):6.0f}")


if __name__ == "__main__":
    main()
