import argparse
import sys
import tempfile
import time
from pathlib import Path

from measure import daemon_rows, host_rows, one_shot, scale
from measure.provider import Provider
from measure.rig import Rig
from measure.table import Line, describe_machine, render

ROWS = {
    "hook": host_rows.small_hook,
    "context": host_rows.large_context,
    "slow": host_rows.slow_plugins,
    "start": host_rows.start,
    "stream": daemon_rows.stream,
    "oneshot": one_shot.compare,
    "idle": daemon_rows.idle,
    "scale": scale.compare,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True)
    parser.add_argument("--only", action="append", choices=ROWS)
    parser.add_argument("--tiny", action="store_true")
    options = parser.parse_args()

    machine = describe_machine(options.build)
    if options.tiny:
        machine += " The sizes are tiny, whatever the rows say, so the figures mean nothing."
    lines: list[Line] = []
    # The path is short, since sockets live below it.
    with tempfile.TemporaryDirectory(prefix="tau-bench-", dir="/tmp") as root, Provider() as model:
        rig = Rig(Path(root), options.build, options.peers, model.url, options.tiny)
        for name in options.only or ROWS:
            began = time.monotonic()
            lines += ROWS[name](rig)
            print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
    print(machine, render(lines, judge=not options.tiny), sep="\n\n")


main()
