"""Waiting for conditions, with a limit that only a hang reaches."""

import os
import time

PATIENCE = float(os.environ.get("TAU_TEST_PATIENCE", "60"))


def wait_for(condition, what=None, timeout=PATIENCE):
    """Polls `condition` and returns its first true value."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout:g}s for {what or 'a condition'}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    return value
