"""The real daemon while it streams, and while it does nothing."""

import json
import time
from functools import partial

from measure import usage
from measure.provider import LAST_TOKEN
from measure.rig import Daemon, Rig, finish, plugin_names
from measure.table import Line, amount, interleave, timing


def _last_token(daemon: Daemon, tokens: int) -> tuple[float, float]:
    """How long the last token took from the model call, and from the start of tauctl."""
    started = time.monotonic()
    client = daemon.home.spawn([daemon.tauctl, "run", "--json", f"paced {tokens}"])
    pieces, arrived = [], 0.0
    for line in client.stdout or ():
        if text := json.loads(line).get("delta", {}).get("text"):
            pieces.append(text)
            arrived = time.monotonic()
    finish(client)
    words = "".join(pieces).split()
    if len(words) != tokens or words[-1] != LAST_TOKEN:
        raise RuntimeError(f"{len(words)} of {tokens} tokens were streamed")
    return arrived - float(words[0]), arrived - started


def stream(rig: Rig) -> list[Line]:
    tokens = rig.size(2000, 50)
    listeners = [*plugin_names(rig.size(7)), "slow,delay=50ms"]
    with rig.daemon(listeners) as loaded, rig.daemon() as bare:
        runs = {"8": partial(_last_token, loaded, tokens), "0": partial(_last_token, bare, tokens)}
        taken = interleave(rig.size(5), runs)
    return [
        Line(
            f"The last of 2,000 tokens with 8 listeners, one slow, from {origin}",
            timing([sample[index] for sample in taken["8"]]),
            "No plugins",
            timing([sample[index] for sample in taken["0"]]),
            1.05,
        )
        for index, origin in enumerate(("the model call", "the start of `tauctl run`"))
    ]


def idle(rig: Rig) -> list[Line]:
    seconds = rig.size(30)
    with rig.daemon(plugin_names(rig.size(32, 2))) as many, rig.daemon(plugin_names(1)) as one:
        for daemon in (many, one):
            daemon.home.run([daemon.tauctl, "run", "hello"], LAST_TOKEN)
        # Worker threads end a moment after their last task.
        time.sleep(rig.size(5, 0))
        names = [usage.threads(daemon.pid) for daemon in (many, one)]
        threads = [amount(len(each)) for each in names]
        others = [amount(len(each) - each.count("default-executo")) for each in names]
        before = usage.context_switches(many.pid)
        cpu_before = usage.cpu_seconds(many.pid)
        time.sleep(seconds)
        used = usage.cpu_seconds(many.pid) - cpu_before
        after = usage.context_switches(many.pid)
        wakeups = sum(count - before.get(thread, 0) for thread, count in after.items())
        work = "Idle with 32 plugins"
        return [
            Line(f"{work}: resident", amount(usage.mebibytes(many.pid, "VmRSS"), "MiB"), limit=30),
            Line(f"{work}: their keepers", amount(usage.children_mebibytes(many.pid), "MiB")),
            Line(f"{work}: threads", threads[0], "1 plugin", threads[1], 1),
            Line(f"{work}: threads but gRPC's executors", others[0], "1 plugin", others[1]),
            Line(f"{work}: wake-ups", amount(wakeups / seconds, "a second")),
            Line(f"{work}: CPU", amount(used / seconds * 1000, "ms a second")),
        ]
