"""taud's plugin host against a Go host, each driven over stdin."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, NamedTuple, cast

from measure.rig import Command, Home, Rig, finish, plugin_names
from measure.table import Figure, Line, cpu, interleave, timing
from measure.usage import cpu_seconds, descendants

OURS, GO, GO_UNLIMITED = "taud", "Go host", "Go host, no limits"
SMALL = (1, 100)
ONE_MEBIBYTE = (256, 4096)


def _commands(rig: Rig) -> dict[str, Command]:
    baseline = rig.build / "bench" / "baseline"
    return {
        OURS: [rig.build / "bench" / "driver"],
        GO: [baseline],
        GO_UNLIMITED: [baseline, "-unlimited"],
    }


class Batch(NamedTuple):
    """The time of each hook, and CPU time per hook."""

    seconds: list[float]
    host_cpu: float
    plugins_cpu: float


class Host:
    """A running host. bench/driver/main.cc describes what it reads and prints."""

    def __init__(self, home: Home, command: Command) -> None:
        self.process = home.spawn([*command, home.path])

    def read(self) -> str:
        return cast(IO[str], self.process.stdout).readline()

    def batch(self, rounds: int, payload: tuple[int, int]) -> Batch:
        plugins = descendants(self.process.pid)
        plugins_before = sum(map(cpu_seconds, plugins))
        before = cpu_seconds(self.process.pid)
        print(rounds, *payload, file=self.process.stdin, flush=True)
        return Batch(
            json.loads(self.read()),
            (cpu_seconds(self.process.pid) - before) / rounds,
            (sum(map(cpu_seconds, plugins)) - plugins_before) / rounds,
        )


@contextmanager
def _started(home: Home, command: Command, plugins: int) -> Iterator[Host]:
    host = Host(home, command)
    try:
        if (ready := host.read().strip()) != str(plugins):
            raise RuntimeError(f"{command[0]} started {ready or 'none'} of {plugins} plugins")
        yield host
    finally:
        finish(host.process)


def _lines(work: str, figures: dict[str, Figure], limit: float | None) -> list[Line]:
    return [
        Line(work, figures[OURS], GO, figures[GO], limit),
        Line(work, figures[OURS], GO_UNLIMITED, figures[GO_UNLIMITED]),
    ]


def _hooks(
    rig: Rig, plugins: list[str], per_batch: int, payload: tuple[int, int]
) -> tuple[dict[str, Figure], dict[str, Figure], dict[str, Figure]]:
    """For each host, per hook: the time, its CPU time, and that of its plugins."""
    with ExitStack() as stack:
        hosts = {
            name: stack.enter_context(_started(rig.home(plugins), command, len(plugins)))
            for name, command in _commands(rig).items()
        }
        rounds = rig.size(per_batch, 2)
        runs = {name: partial(host.batch, rounds, payload) for name, host in hosts.items()}
        batches = interleave(rig.size(30), runs).items()
    return (
        {name: timing([s for batch in taken for s in batch.seconds]) for name, taken in batches},
        {name: cpu([batch.host_cpu for batch in taken]) for name, taken in batches},
        {name: cpu([batch.plugins_cpu for batch in taken]) for name, taken in batches},
    )


def small_hook(rig: Rig) -> Iterator[Line]:
    for count, per_batch, limit in ((1, 200, 1.0), (8, 60, 0.9), (32, 20, 0.9)):
        plugins = plugin_names(rig.size(count, min(count, 2)))
        times, used, _ = _hooks(rig, plugins, per_batch, SMALL)
        work = f"A small hook to {count} plugin{'s' * (count > 1)}"
        yield from _lines(work, times, limit)
        yield from _lines(f"{work}, host CPU", used, 0.7)


def large_context(rig: Rig) -> list[Line]:
    times, _, _ = _hooks(rig, plugin_names(rig.size(8, 2)), 8, ONE_MEBIBYTE)
    return _lines("A 1 MiB context to 8 plugins", times, 0.85)


def slow_plugins(rig: Rig) -> list[Line]:
    times, host, plugins = _hooks(rig, plugin_names(rig.size(32, 2), ",delay=5ms"), 10, SMALL)
    work = "A hook to 32 plugins that take 5 ms"
    return [
        *_lines(work, times, 0.4),
        *_lines(f"{work}, host CPU", host, None),
        *_lines(f"{work}, their CPU", plugins, None),
    ]


def start(rig: Rig) -> list[Line]:
    plugins = plugin_names(rig.size(32, 2))

    def once(home: Home, command: Command) -> float:
        began = time.perf_counter()
        with _started(home, command, len(plugins)):
            return time.perf_counter() - began

    runs = {name: partial(once, rig.home(plugins), c) for name, c in _commands(rig).items()}
    times = {name: timing(taken) for name, taken in interleave(rig.size(21), runs).items()}
    return _lines("Start 32 plugins", times, 0.8)
