"""Speaks go-plugin's protocol, and routes taud's calls to the host."""

import os
import tempfile
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.message import Message

from tau_host.calls import CallRunner
from tau_host.daemon import GRPC_OPTIONS, Daemon, unix_target
from tau_host.host import Host
from tau_host.wire import agent_pb2, extension_pb2, health_pb2, plugin_pb2

# Each call in flight holds a thread, and none may have to wait for one: health checks least of all.
_MAX_THREADS = 1024
_SECONDS_FOR_BROKER_OFFER = 5

_Handler = Callable[[Any, grpc.ServicerContext], Message]


class PluginServer:
    """Calls that run extension code go to the loop. The others are answered on gRPC's threads.

    So health checks pass while a slow synchronous tool holds the loop, and taud can read the
    registrations while the handler that made one still runs. The watchdog minds a stuck loop.
    """

    def __init__(
        self, host: Host, daemon: Daemon, runner: CallRunner, on_shutdown: Callable[[], object]
    ) -> None:
        self._host = host
        self._daemon = daemon
        self._runner = runner
        self._on_shutdown = on_shutdown
        self._offers: dict[int, str] = {}
        self._offered = threading.Condition()
        self._server = grpc.server(
            ThreadPoolExecutor(_MAX_THREADS), self._routes(), options=GRPC_OPTIONS
        )

    def start(self) -> str:
        """Returns the handshake line."""
        folder = os.environ.get("PLUGIN_UNIX_SOCKET_DIR") or tempfile.mkdtemp()
        path = os.path.join(folder, f"py{os.getpid()}")
        self._server.add_insecure_port(unix_target(path))
        self._server.start()
        return f"1|2|unix|{path}|grpc|"

    def stop(self) -> None:
        self._server.stop(grace=None).wait()

    def _routes(self) -> list[grpc.GenericRpcHandler]:
        host, manifest = self._host, self._host.manifest

        def direct(request: type[Message], handler: _Handler) -> "grpc.RpcMethodHandler[Any, Any]":
            return grpc.unary_unary_rpc_method_handler(
                handler, request.FromString, lambda reply: reply.SerializeToString()
            )

        def read(answer: Callable[[], Message]) -> "grpc.RpcMethodHandler[Any, Any]":
            return direct(plugin_pb2.Empty, lambda request, rpc: answer())

        def on_loop(
            request: type[Message], work: Callable[[Any], Awaitable[Message]]
        ) -> "grpc.RpcMethodHandler[Any, Any]":
            async def in_ui(message: Message) -> Message:
                host.ui.enter()
                return await work(message)

            return direct(
                request, lambda message, rpc: self._runner.run(rpc, lambda: in_ui(message))
            )

        services = {
            "grpc.health.v1.Health": {"Check": read(self._check_health)},
            "plugin.GRPCController": {"Shutdown": read(self._shut_down)},
            "plugin.GRPCBroker": {
                "StartStream": grpc.stream_stream_rpc_method_handler(
                    self._collect_offers, plugin_pb2.ConnInfo.FromString
                )
            },
            "tau.plugin.v1.ExtensionService": {
                "Init": direct(extension_pb2.InitRequest, self._init),
                "GetMetadata": read(manifest.metadata),
                "GetCapabilities": read(manifest.capabilities),
                "GetTools": read(manifest.tools),
                "Reload": read(extension_pb2.ReloadResponse),
                "RunCommand": on_loop(extension_pb2.RunCommandRequest, host.run_command),
            },
            "tau.plugin.v1.AgentExtensionService": {
                "Describe": read(manifest.describe),
                "Attach": on_loop(agent_pb2.AttachRequest, host.attach),
                "HandleEvent": on_loop(agent_pb2.HandleEventRequest, host.handle_event),
                "RunTool": on_loop(agent_pb2.RunToolRequest, host.run_tool),
                "Render": on_loop(agent_pb2.RenderRequest, host.render),
                "HandleUiInput": on_loop(agent_pb2.UiInput, host.ui.handle_input),
            },
        }
        return [grpc.method_handlers_generic_handler(*service) for service in services.items()]

    def _check_health(self) -> Message:
        self._runner.watchdog.check()
        return health_pb2.HealthCheckResponse(status=health_pb2.HealthCheckResponse.SERVING)

    def _shut_down(self) -> Message:
        self._on_shutdown()
        return plugin_pb2.Empty()

    def _collect_offers(
        self, offers: Iterator[plugin_pb2.ConnInfo], rpc: grpc.ServicerContext
    ) -> Iterator[bytes]:
        for offer in offers:
            with self._offered:
                self._offers[offer.service_id] = offer.address
                self._offered.notify_all()
        yield from ()

    def _init(self, request: extension_pb2.InitRequest, rpc: grpc.ServicerContext) -> Message:
        wanted = request.host_broker_id
        with self._offered:
            if not self._offered.wait_for(
                lambda: wanted in self._offers, _SECONDS_FOR_BROKER_OFFER
            ):
                rpc.abort(grpc.StatusCode.FAILED_PRECONDITION, f"the broker never offered {wanted}")
            self._daemon.connect(self._offers.pop(wanted))
        return extension_pb2.InitResponse()
