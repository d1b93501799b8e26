"""Runs taud's calls on the extensions' loop."""

import asyncio
import concurrent.futures
from collections.abc import Awaitable, Callable
from typing import TypeVar

import grpc

from tau_host.daemon import CALL_ID_KEY, Daemon, valid_text
from tau_host.watchdog import Call, Watchdog, current_call

Reply = TypeVar("Reply")


class CallError(Exception):
    """Fails the call, with this message for the user."""


class CallRunner:
    """Make it on the main thread, which runs the loop. `run` is for gRPC's threads."""

    def __init__(self, loop: asyncio.AbstractEventLoop, daemon: Daemon) -> None:
        self._loop = loop
        self._daemon = daemon
        self.watchdog = Watchdog(loop)

    def run(self, rpc: grpc.ServicerContext, work: Callable[[], Awaitable[Reply]]) -> Reply:
        """Returns once the work is done and taud has had all that it sent."""
        call = Call(str(dict(rpc.invocation_metadata()).get(CALL_ID_KEY, "")))
        sent_before = self._daemon.sent_count
        future = asyncio.run_coroutine_threadsafe(self._run(call, work), self._loop)
        if not rpc.add_callback(lambda: self._abandon(call)):
            self._abandon(call)
        while not concurrent.futures.wait([future], Watchdog.PERIOD).done and not call.abandoned:
            self.watchdog.check()
        if not future.done() or future.cancelled():
            rpc.abort(grpc.StatusCode.ABORTED, "the extension's task was cancelled")
        if self._daemon.sent_count != sent_before:
            concurrent.futures.wait([self._daemon.last_sent])
        try:
            return future.result()
        except CallError as error:
            rpc.abort(grpc.StatusCode.UNKNOWN, valid_text(error))

    async def _run(self, call: Call, work: Callable[[], Awaitable[Reply]]) -> Reply:
        current_call.set(call)
        with self.watchdog.serving(call):
            return await work()

    def _abandon(self, call: Call) -> None:
        """Called when the RPC ends, for whatever reason."""
        if not call.finished:
            call.abandoned = True
            self._loop.call_soon_threadsafe(lambda: call.on_abandon())
            self.watchdog.check()


def cancel_if_abandoned(grace: float = 0) -> Call:
    """Has the running task cancelled, `grace` seconds after taud stops waiting for its call."""
    call, task, loop = current_call.get(), asyncio.current_task(), asyncio.get_running_loop()
    assert call is not None and task is not None
    if call.abandoned:
        raise asyncio.CancelledError
    call.on_abandon = lambda: loop.call_later(grace, task.cancel)
    return call
