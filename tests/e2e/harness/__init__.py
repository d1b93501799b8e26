"""What the end-to-end tests share. See tests/e2e/README.md."""

from harness.fixture import FIXTURE, KINDS, Fixture
from harness.paths import BIN, BUILD, REPO, SANITIZERS
from harness.processes import alive, processes_of
from harness.protos import message_class
from harness.provider import Provider, Request
from harness.replies import Call, Gate, Raw, Reply, Thinking, http_error, sse
from harness.tau import Tau
from harness.terminal import Terminal
from harness.waiting import PATIENCE, wait_for

__all__ = [
    "BIN",
    "BUILD",
    "FIXTURE",
    "KINDS",
    "PATIENCE",
    "REPO",
    "SANITIZERS",
    "Call",
    "Fixture",
    "Gate",
    "Provider",
    "Raw",
    "Reply",
    "Request",
    "Tau",
    "Terminal",
    "Thinking",
    "alive",
    "http_error",
    "message_class",
    "processes_of",
    "sse",
    "wait_for",
]
