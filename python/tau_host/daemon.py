"""The way back to taud."""

import asyncio
import queue
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote

import grpc
from google.protobuf.message import Message

from tau_coding.extensions.payloads import ExtensionError

CALL_ID_KEY = "tau-call-id"
GRPC_OPTIONS = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
_MAX_WAITING = 10_000
_OF_HOST_SERVICE = ("GetConfig", "Notify")

Reply = TypeVar("Reply", bound=Message)


def unix_target(path: str) -> str:
    return f"unix:{quote(path)}"


def valid_text(value: object) -> str:
    """Protobuf refuses the lone surrogates that stand for undecodable bytes in a str."""
    return str(value).encode(errors="replace").decode()


class Daemon:
    """Sends requests one at a time, in order, from a thread of its own. Thread-safe.

    A request's class names its method: NotifyRequest goes to Notify. `send` blocks only when the
    queue is full.
    """

    def __init__(self) -> None:
        # Told of a refused request that nobody awaits. It runs on the sending thread.
        self.on_refusal: Callable[[str], object] = lambda message: None
        # Done when all that has been sent so far has been answered.
        self.last_sent: Future[Any] = Future()
        self.last_sent.set_result(None)
        # It also counts a request that took another's place, which leaves `last_sent` as it is.
        self.sent_count = 0
        self._channel: grpc.Channel
        self._lock = threading.Lock()
        self._waiting: queue.Queue[tuple[Hashable, Future[bytes]]] = queue.Queue(_MAX_WAITING)
        self._requests: dict[Hashable, Message] = {}

    def connect(self, path: str) -> None:
        self._channel = grpc.insecure_channel(unix_target(path), GRPC_OPTIONS)
        threading.Thread(target=self._send_all, name="sender", daemon=True).start()

    def send(self, request: Message, *, replaces: Hashable = None) -> None:
        """It takes the place of a request with the same `replaces` that still waits."""
        if future := self._enqueue(request, replaces or object()):
            future.add_done_callback(self._report_refusal)

    async def call(self, request: Message, reply: type[Reply]) -> Reply:
        """Takes its place in the order. Raises ExtensionError if taud refuses."""
        future = self._enqueue(request, object())
        assert future is not None
        return reply.FromString(await asyncio.shield(asyncio.wrap_future(future)))

    async def call_aside(self, request: Message, reply: type[Reply], call_id: str) -> Reply:
        """For a request that takes long: later ones do not wait for it, and it can be cancelled."""
        with suppress(ExtensionError):
            await asyncio.shield(asyncio.wrap_future(self.last_sent))
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        rpc = self._method(request).future(
            request.SerializeToString(), metadata=((CALL_ID_KEY, call_id),) if call_id else ()
        )

        # It also keeps the waiting task alive: extensions often hold no reference to theirs.
        def wake(finished: object) -> None:
            loop.call_soon_threadsafe(done.set)

        rpc.add_done_callback(wake)
        try:
            await done.wait()
            return reply.FromString(rpc.result())
        except grpc.RpcError as error:
            raise _refusal(request, error) from None
        finally:
            rpc.cancel()

    def _enqueue(self, request: Message, key: Hashable) -> Future[bytes] | None:
        with self._lock:
            replaced = key in self._requests
            self._requests[key] = request
            self.sent_count += 1
        if replaced:
            return None
        future: Future[bytes] = Future()
        self._waiting.put((key, future))
        self.last_sent = future
        return future

    def _send_all(self) -> None:
        while True:
            key, future = self._waiting.get()
            with self._lock:
                request = self._requests.pop(key)
            try:
                future.set_result(self._method(request)(request.SerializeToString()))
            except grpc.RpcError as error:
                future.set_exception(_refusal(request, error))

    def _method(self, request: Message) -> "grpc.UnaryUnaryMultiCallable[bytes, bytes]":
        name = _method_name(request)
        service = "HostService" if name in _OF_HOST_SERVICE else "AgentHostService"
        return self._channel.unary_unary(f"/tau.plugin.v1.{service}/{name}")

    def _report_refusal(self, future: Future[bytes]) -> None:
        if error := future.exception():
            print(error, file=sys.stderr)
            self.on_refusal(str(error))


def _method_name(request: Message) -> str:
    return type(request).__name__.removesuffix("Request")


def _refusal(request: Message, error: grpc.RpcError) -> ExtensionError:
    return ExtensionError(f"taud refused {_method_name(request)}: {error.details()}")
