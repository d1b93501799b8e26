"""Samples, and the Markdown table that is made of them."""

import math
import os
import platform
import re
import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Key = TypeVar("Key")
Sample = TypeVar("Sample")


def interleave(rounds: int, runs: Mapping[Key, Callable[[], Sample]]) -> dict[Key, list[Sample]]:
    """Runs each in turn, round after round, with another going first each time.

    One more round comes first, to warm up, and is not counted.
    """
    keys = list(runs)
    samples: dict[Key, list[Sample]] = {key: [] for key in keys}
    for number in range(rounds + 1):
        first = number % len(keys)
        for key in keys[first:] + keys[:first]:
            samples[key].append(runs[key]())
    return {key: taken[1:] for key, taken in samples.items()}


def _time(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    if seconds < 1:
        return f"{seconds * 1e3:.{2 if seconds < 0.01 else 1}f} ms"
    return f"{seconds:.3f} s"


@dataclass
class Figure:
    value: float
    text: str


def timing(seconds: list[float]) -> Figure:
    """The median, with the 99th percentile in brackets."""
    p99 = sorted(seconds)[math.ceil(0.99 * len(seconds)) - 1]
    median = statistics.median(seconds)
    return Figure(median, f"{_time(median)} ({_time(p99)})")


def cpu(seconds: list[float]) -> Figure:
    median = statistics.median(seconds)
    return Figure(median, _time(median))


def amount(value: float, unit: str = "") -> Figure:
    return Figure(value, f"{round(value, 1):g} {unit}".strip())


@dataclass
class Line:
    """`limit` bounds the ratio, or our own figure when there is nothing to compare it with."""

    work: str
    ours: Figure
    other_name: str = ""
    other: Figure | None = None
    limit: float | None = None

    def cells(self, judge: bool) -> list[str]:
        value: float | None = self.ours.value
        against = ratio = verdict = ""
        if self.other:
            value = self.ours.value / self.other.value
            against, ratio = f"{self.other_name}: {self.other.text}", f"{value:.3g}"
        elif self.other_name:
            value, against = None, f"{self.other_name}: not run"
        if self.limit is not None:
            verdict = f"≤ {self.limit:g}"
            if judge and value is not None:
                verdict += ", met" if value <= self.limit else ", **missed**"
        return [self.work, self.ours.text, against, ratio, verdict]


def render(lines: list[Line], judge: bool) -> str:
    rows = [["Work", "taud", "Against", "Ratio", "Target"], ["---"] * 5]
    for before, line in zip([None, *lines], lines, strict=False):
        rows.append(line.cells(judge))
        if before and before.work == line.work:
            rows[-1][:2] = ["", ""]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def describe_machine(build: Path) -> str:
    def field(path: Path, pattern: str) -> str:
        found = re.search(pattern, path.read_text(), re.MULTILINE)
        return found[1] if found else "unknown"

    processor = field(Path("/proc/cpuinfo"), r"^model name\s*: (.*)")
    build_type = field(build / "CMakeCache.txt", r"^CMAKE_BUILD_TYPE:\w+=(.*)")
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor} ({platform.machine()}), "
        f"{build_type} build, load average {os.getloadavg()[0]:.1f} at the start."
    )
