"""A true report fails a test, also from a detached process."""

import pytest

from harness import SANITIZERS

FAULTS = {
    "address": {"overrun": "heap-buffer-overflow", "leak": "detected memory leaks"},
    "undefined": {"overflow": "signed integer overflow"},
    "thread": {"race": "data race", "lock-order": "lock-order-inversion"},
}


@pytest.mark.parametrize(
    ("fault", "report"), [case for name in SANITIZERS for case in FAULTS[name].items()]
)
def test_a_fault_is_reported(tau, fault, report):
    assert tau.spawn(fault, program="tau-canary").wait() == 0
    with pytest.raises(AssertionError, match=report):
        tau.close()
    for path in tau.sanitizer_reports():
        path.unlink()


def test_a_shared_lock_is_no_race(tau):
    assert tau.spawn("none", program="tau-canary").wait() == 0
    tau.close()
    assert tau.sanitizer_reports() == []
