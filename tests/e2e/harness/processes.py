"""Finding the processes that a test has caused."""

from contextlib import suppress
from pathlib import Path

import psutil


def alive(pid):
    """Whether the process exists and is no zombie."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def processes_of(root):
    """The live processes that inherited a test's environment or work below its folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            marked = process.environ().get("TAU_TEST_ROOT") == str(root)
            if process != psutil.Process() and (marked or Path(process.cwd()).is_relative_to(root)):
                found.append(process)
    return found


def describe(process):
    try:
        return f"{process.pid} {' '.join(process.cmdline())}"
    except psutil.Error:
        return str(process.pid)
