"""What a process uses, read from the kernel."""

import ctypes
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_LIBC = ctypes.CDLL(None)


def cpu_seconds(pid: int) -> float:
    """Of all its threads, ended ones too, and not of its children."""
    clock = ctypes.c_int()
    if _LIBC.clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise ProcessLookupError(pid)
    return time.clock_gettime(clock.value)


def _sum(path: Path, field: str) -> int:
    return sum(map(int, re.findall(rf"^{field}:\s+(\d+)", path.read_text(), re.MULTILINE)))


def mebibytes(pid: int, field: str) -> float:
    return _sum(Path(f"/proc/{pid}/status"), field) / 1024


def _of_threads(pid: int, read: Callable[[Path], T]) -> dict[str, T]:
    """By thread, without those that end meanwhile."""
    found = {}
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            found[task.name] = read(task)
    return found


def context_switches(pid: int) -> dict[str, int]:
    """By thread."""
    return _of_threads(pid, lambda task: _sum(task / "status", "voluntary_ctxt_switches"))


def threads(pid: int) -> list[str]:
    """Their names."""
    return list(_of_threads(pid, lambda task: (task / "comm").read_text().strip()).values())


def children(pid: int) -> list[int]:
    lists = _of_threads(pid, lambda task: (task / "children").read_text())
    return [int(child) for text in lists.values() for child in text.split()]


def descendants(pid: int) -> list[int]:
    return [each for child in children(pid) for each in (child, *descendants(child))]


def children_mebibytes(pid: int) -> float:
    """Of its direct children, with a shared page split between its users."""
    return sum(_sum(Path(f"/proc/{child}/smaps_rollup"), "Pss") for child in children(pid)) / 1024
