"""What a process uses, read from the kernel."""

import ctypes
import re
import time
from contextlib import suppress
from pathlib import Path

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


def context_switches(pid: int) -> dict[str, int]:
    """By thread."""
    switches = {}
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            switches[task.name] = _sum(task / "status", "voluntary_ctxt_switches")
    return switches


def threads(pid: int) -> list[str]:
    """Their names."""
    return [name.read_text().strip() for name in Path(f"/proc/{pid}/task").glob("*/comm")]


def children(pid: int) -> list[int]:
    found: list[int] = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            found += map(int, (task / "children").read_text().split())
    return found


def descendants(pid: int) -> list[int]:
    return [each for child in children(pid) for each in (child, *descendants(child))]


def children_mebibytes(pid: int) -> float:
    """Of its direct children, with a shared page split between its users."""
    return sum(_sum(Path(f"/proc/{child}/smaps_rollup"), "Pss") for child in children(pid)) / 1024
