"""Frees the extensions' loop from code that will not give it back."""

import asyncio
import faulthandler
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType

from tau_coding.extensions.modules import is_extension_code

# How long code may hold the loop after taud has stopped waiting for it.
_SECONDS_WHEN_ABANDONED = 2
# The same for a background task or a widget. It is less than taud waits for a hook.
_SECONDS_IN_BACKGROUND = 5
# When interrupting has not helped by then, the process ends, and taud starts another.
_SECONDS_UNTIL_EXIT = 10


@dataclass(eq=False)
class Call:
    """One call from taud. It is also the cancellation token that a tool gets."""

    id: str
    finished: bool = False
    # taud timed it out, or the user cancelled it.
    abandoned: bool = False
    # Runs on the loop.
    on_abandon: Callable[[], object] = lambda: None

    def is_cancelled(self) -> bool:
        return self.abandoned


current_call: ContextVar[Call | None] = ContextVar("current_call", default=None)


@contextmanager
def impatience() -> Iterator[None]:
    """For code that must be quick: it is treated as if taud had already stopped waiting."""
    call = Call("", abandoned=True)
    token = current_call.set(call)
    try:
        yield
    finally:
        call.finished = True
        current_call.reset(token)


class BlockedLoopError(RuntimeError):
    """Raised inside extension code that holds the loop for too long."""


class Watchdog:
    """Code may hold the loop for as long as taud waits for the call that it serves.

    Any other is interrupted by a signal, whose handler raises BlockedLoopError in it. The watchdog
    sleeps until `check` is called, from any thread. Make it on the main thread.
    """

    PERIOD = 0.5

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._serving: set[Call] = set()
        self._asked = threading.Event()
        self._held_since = 0.0
        signal.signal(signal.SIGRTMIN, self._interrupt)
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def check(self) -> None:
        self._asked.set()

    @contextmanager
    def serving(self, call: Call) -> Iterator[None]:
        self._serving.add(call)
        try:
            yield
        finally:
            call.finished = True
            self._serving.discard(call)

    def _watch(self) -> None:
        while self._asked.wait():
            self._asked.clear()
            answered = threading.Event()
            self._held_since = hopeless_since = time.monotonic()
            self._loop.call_soon_threadsafe(answered.set)
            while not answered.wait(self.PERIOD):
                # Code outside Python runs no signal handler, so there is no telling whose it is.
                if any(not (call.abandoned or call.finished) for call in self._serving.copy()):
                    hopeless_since = time.monotonic()
                elif time.monotonic() - hopeless_since > _SECONDS_UNTIL_EXIT:
                    _give_up()
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGRTMIN)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Runs inside the code that holds the loop, and so sees its context variables."""
        call, now = current_call.get(), time.monotonic()
        if call is None or call.finished:
            limit = _SECONDS_IN_BACKGROUND
        elif call.abandoned:
            limit = _SECONDS_WHEN_ABANDONED
        else:
            self._held_since = now
            return
        stack = (caller for caller, _ in traceback.walk_stack(frame))
        if now - self._held_since > limit and any(map(is_extension_code, stack)):
            self._held_since = now
            raise BlockedLoopError(
                "it blocked the event loop and was interrupted. Use await or asyncio.to_thread"
            )


def _give_up() -> None:
    faulthandler.dump_traceback()
    print("An extension blocks the event loop and cannot be interrupted.", file=sys.stderr)
    os._exit(os.EX_SOFTWARE)
