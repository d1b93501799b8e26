"""How a step's cost grows when one thing is ten times its usual size."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from measure import usage
from measure.provider import LAST_TOKEN
from measure.rig import Daemon, Rig, finish, plugin_names
from measure.table import Line, amount, cpu, interleave, timing

LIMIT = 11


@dataclass
class Case:
    """At one size: the plugins, the prompt that sets up, and the step's concurrent clients."""

    plugins: list[str]
    prompt: str = "hello"
    history: str = ""
    clients: int = 1


ONE_PLUGIN = ["p,tools=1"]
# What grows: its usual size, its tiny size, and the case at any size.
DIMENSIONS: dict[str, tuple[int, int, Callable[[int], Case]]] = {
    "messages": (100, 3, lambda size: Case(ONE_PLUGIN, history=f"grow {size}")),
    "plugins": (10, 1, lambda size: Case(plugin_names(size))),
    "tools": (100, 2, lambda size: Case([f"p,tools={size}"])),
    "concurrent sessions": (20, 1, lambda size: Case(ONE_PLUGIN, f"meet {size}", clients=size)),
    "tokens in a reply": (10_000, 20, lambda size: Case(ONE_PLUGIN, f"tokens {size}")),
}


def _step(daemon: Daemon, case: Case) -> tuple[float, float]:
    """The time until every client has ended, and the daemon's CPU time."""
    command = [str(daemon.tauctl), "run", case.prompt, *(["--continue"] if case.history else [])]
    cpu_before, began = usage.cpu_seconds(daemon.pid), time.perf_counter()
    for client in [daemon.home.spawn(command) for _ in range(case.clients)]:
        finish(client, LAST_TOKEN)
    return time.perf_counter() - began, usage.cpu_seconds(daemon.pid) - cpu_before


def _grow(rig: Rig, what: str, usual: int, case_at: Callable[[int], Case]) -> Iterator[Line]:
    cases = {size: case_at(size) for size in (10 * usual, usual)}
    with ExitStack() as stack:
        daemons = {size: stack.enter_context(rig.daemon(cases[size].plugins)) for size in cases}
        for size, daemon in daemons.items():
            if cases[size].history:
                daemon.home.run([daemon.tauctl, "run", cases[size].history], LAST_TOKEN)
        runs = {size: partial(_step, daemons[size], cases[size]) for size in cases}
        taken = interleave(rig.size(15), runs).values()
        memory = [amount(usage.mebibytes(each.pid, "VmHWM"), "MiB") for each in daemons.values()]

    measures = {
        "time": [timing([seconds for seconds, _ in samples]) for samples in taken],
        "daemon's CPU": [cpu([used for _, used in samples]) for samples in taken],
        "daemon's peak memory": memory,
    }
    for measure, (large, small) in measures.items():
        yield Line(f"{10 * usual:,} {what}: {measure}", large, f"{usual:,}", small, LIMIT)


def compare(rig: Rig) -> Iterator[Line]:
    for what, (usual, tiny, case_at) in DIMENSIONS.items():
        yield from _grow(rig, what, rig.size(usual, tiny), case_at)
