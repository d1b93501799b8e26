"""Starts the host: gRPC on threads of its own, and the extensions' loop on the main thread."""

import argparse
import asyncio
import faulthandler
import os
import site
import sys
from pathlib import Path
from typing import Any

from tau_coding.extensions.failures import library_folder
from tau_coding.extensions.runtime import ExtensionRuntime
from tau_host.calls import CallRunner
from tau_host.daemon import Daemon
from tau_host.host import Host, Selection
from tau_host.server import PluginServer

_SECONDS_TO_UNWIND = 0.5


def main() -> None:
    selection = _parse_arguments()
    if os.environ.get("TAU_PLUGIN") != "tau":
        sys.exit("This program is started by taud. To try an extension: tauctl run -x PATH TEXT")
    # Both reach tau.log: where a segfault happened, and each line as it is printed.
    faulthandler.enable()
    sys.stdout.reconfigure(line_buffering=True, errors="replace")  # type: ignore[union-attr]
    site.addsitedir(str(library_folder()))

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    daemon = Daemon()
    host = Host(selection, daemon, ExtensionRuntime())
    loop.set_exception_handler(lambda _, context: _on_loop_error(host, context))
    stopped = asyncio.Event()
    server = PluginServer(
        host, daemon, CallRunner(loop, daemon), lambda: loop.call_soon_threadsafe(stopped.set)
    )
    print(server.start())

    try:
        _run(loop, loop.create_task(_live(host, stopped)), host)
    finally:
        server.stop()


def _run(loop: asyncio.AbstractEventLoop, life: asyncio.Task[None], host: Host) -> None:
    """Runs the loop until `life` ends, whatever extensions do to stop it sooner."""
    life.add_done_callback(lambda _: loop.stop())
    while not life.done():
        try:
            loop.run_forever()
        except (SystemExit, KeyboardInterrupt) as error:
            loop.call_soon(host.background_failed, error)


def _parse_arguments() -> Selection:
    parser = argparse.ArgumentParser(description="taud's host for Python extensions.")
    parser.add_argument("--extension", type=Path, action="append", default=[], metavar="PATH")
    parser.add_argument("--project-extensions", action="store_true")
    parser.add_argument("--no-extensions", action="store_true")
    options = parser.parse_args()
    return Selection(options.extension, not options.no_extensions, options.project_extensions)


async def _live(host: Host, stopped: asyncio.Event) -> None:
    while not stopped.is_set():
        try:
            await stopped.wait()
        except asyncio.CancelledError:
            continue  # An extension cancelled every task.
    host.close()
    await asyncio.sleep(0)  # Those who wait for a view hear that it has gone.
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=_SECONDS_TO_UNWIND)


def _on_loop_error(host: Host, context: dict[str, Any]) -> None:
    error = context.get("exception")
    if isinstance(error, Exception):
        host.background_failed(error)
    else:  # What stops the loop has been reported by _run.
        print(context["message"], file=sys.stderr)
