"""Does what taud asks of a session's extensions."""

import asyncio
import inspect
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tau_agent.generation import Generation
from tau_agent.tools import AgentTool, AgentToolResult
from tau_coding.commands import command_name
from tau_coding.extensions.extension import Extension
from tau_coding.extensions.failures import FAULTS, summarize
from tau_coding.extensions.outcome import ToolOutcome
from tau_coding.extensions.registry import to_json
from tau_coding.extensions.runtime import ExtensionRuntime
from tau_coding.resources import ResourceDiagnostic, TauResourcePaths
from tau_host.builtin_names import python_arguments, python_name, translate
from tau_host.calls import CallError, cancel_if_abandoned
from tau_host.daemon import Daemon, valid_text
from tau_host.manifest import Manifest
from tau_host.session import SessionMirror, details_json
from tau_host.transcript import parse_details
from tau_host.ui.bridge import DaemonUi
from tau_host.wire import agent_pb2, extension_pb2, host_pb2

if TYPE_CHECKING:
    from tau_host.observer import Observer

# Between a tool's token saying that it is cancelled, and the cancelling of its task.
_SECONDS_TO_HEED_TOKEN = 1


@dataclass(frozen=True)
class Selection:
    """The extensions that the client asked for."""

    paths: list[Path]
    search_folders: bool
    trust_project: bool


class Host:
    """Its methods run on the loop. `attach` comes first."""

    def __init__(self, selection: Selection, daemon: Daemon, runtime: ExtensionRuntime) -> None:
        self._selection = selection
        self._daemon = daemon
        self._runtime = runtime
        self._session: SessionMirror
        self._last_failure: BaseException | None = None
        self.manifest = Manifest(runtime)
        self.ui = DaemonUi(daemon, runtime)
        runtime.set_ui_bridge(self.ui)

    async def attach(self, request: agent_pb2.AttachRequest) -> agent_pb2.AttachResponse:
        runtime, selection, daemon = self._runtime, self._selection, self._daemon
        self.ui.update(request.session)
        await self._read_generations()
        runtime.load(
            TauResourcePaths(cwd=Path.cwd()),
            extra_paths=selection.paths,
            include_resource_dirs=selection.search_folders,
            include_project_dir=selection.trust_project,
        )
        self.manifest.find_broken_guards(request.previous_guards)
        self._session = SessionMirror(
            request.session, daemon, runtime.hooks, selection.trust_project
        )
        runtime.connect(self._session, self._session.deliver)

        loop = asyncio.get_running_loop()
        runtime.registry.on_change = lambda: daemon.send(agent_pb2.RefreshRequest(), replaces="all")
        runtime.problems.listener = lambda problem: daemon.send(
            agent_pb2.ReportDiagnosticRequest(diagnostic=_wire_diagnostic(problem))
        )
        daemon.on_refusal = lambda text: loop.call_soon_threadsafe(
            runtime.problems.warn, None, text
        )
        return agent_pb2.AttachResponse(diagnostics=map(_wire_diagnostic, runtime.diagnostics))

    async def handle_event(
        self, request: agent_pb2.HandleEventRequest
    ) -> agent_pb2.HandleEventResponse:
        match request.event:
            case "input":
                return await self._judge_input(request.detail)
            case "before_tool_exec":
                return await self._judge_call(request.payload.before_tool_exec)
            case "after_tool_exec" if not request.detail.no_result:
                return await self._judge_result(request.payload.after_tool_exec, request.detail)
            case "session_update":
                self.ui.update(request.detail.session)
                await self._session.update(request.detail.session)
            case "session_start":
                await self._runtime.emit_session_start(request.detail.reason)
            case "session_shutdown":
                await self._runtime.emit_session_shutdown(request.detail.reason)
            case _:
                await self._observer.handle(request)
        return agent_pb2.HandleEventResponse()

    async def run_tool(self, request: agent_pb2.RunToolRequest) -> agent_pb2.RunToolResponse:
        token = cancel_if_abandoned(_SECONDS_TO_HEED_TOKEN)
        extension, tool = self._find_tool(request.tool_name)

        def report(partial: AgentToolResult) -> None:
            if not (token.finished or token.abandoned):
                progress = ToolOutcome.of(partial)
                self._daemon.send(
                    agent_pb2.ReportProgressRequest(
                        call_id=request.call_id,
                        text=valid_text(progress.text),
                        details_json=details_json(progress.details),
                    )
                )

        try:
            arguments = python_arguments(tool.name, request.arguments)
            outcome = ToolOutcome.of(await tool.execute(request.call_id, arguments, token, report))
            return agent_pb2.RunToolResponse(
                content=valid_text(outcome.text),
                is_error=outcome.is_error,
                details_json=details_json(outcome.details),
            )
        except FAULTS as error:
            # Raising is how a second-generation tool says that it failed.
            if tool.generation is Generation.FIRST or token.abandoned:
                self._runtime.problems.failed(extension, f"the tool {tool.name}", error)
            text = valid_text(summarize(error))
            return agent_pb2.RunToolResponse(content=text, is_error=True, no_result=True)

    async def run_command(
        self, request: extension_pb2.RunCommandRequest
    ) -> extension_pb2.RunCommandResponse:
        call = cancel_if_abandoned()
        if not (found := self._runtime.registry.commands.get(command_name(request.name))):
            raise CallError(f"no extension has the command /{request.name}")
        extension, command = found
        try:
            output = command.handler(request.args)
            if inspect.isawaitable(output):
                output = await output
        except FAULTS as error:
            self._runtime.problems.failed(extension, f"/{command.name}", error)
            raise CallError(summarize(error)) from None
        # A task that the handler started gets as far as it can before a one-off session closes.
        # It does so as background work, which may not block the loop for long.
        call.finished = True
        await asyncio.sleep(0)
        return extension_pb2.RunCommandResponse(output="" if output is None else valid_text(output))

    async def render(self, request: agent_pb2.RenderRequest) -> agent_pb2.RenderResponse:
        from tau_host.ui import spans  # Rich is imported only when something is drawn.

        runtime, details = self._runtime, parse_details(request.details_json)
        if request.kind == request.KIND_MESSAGE:
            brief, full = (
                runtime.render_custom_message(request.name, request.content, details, expanded)
                for expanded in (False, True)
            )
        elif request.kind == request.KIND_TOOL_CALL:
            name = self._find_tool(request.name)[1].name
            brief = full = runtime.render_tool_call(name, python_arguments(name, request.arguments))
        else:
            tool = self._find_tool(request.name)[1]
            outcome = ToolOutcome(request.content, request.is_error, details)
            result = outcome.as_result(tool.generation, tool.name, request.call_id)
            brief, full = (runtime.render_tool_result(tool.name, result, e) for e in (False, True))
        rendering = agent_pb2.Rendering(
            lines=spans.from_markup(brief or ""),
            expanded=spans.from_markup(full or "") if full != brief else [],
        )
        return agent_pb2.RenderResponse(rendering=rendering)

    def background_failed(self, error: BaseException) -> None:
        # SystemExit comes once more for each task that awaited the one that raised it.
        if error is self._last_failure:
            return
        self._last_failure = error
        if not self.ui.blame_widget(error):
            self._runtime.report_failure("a background task", error)

    def close(self) -> None:
        self.ui.clear_components()

    @cached_property
    def _observer(self) -> "Observer":
        from tau_host.observer import Observer  # The events are defined only if one is watched.

        return Observer(self._runtime.hooks)

    async def _read_generations(self) -> None:
        request = host_pb2.GetConfigRequest(key="generation")
        setting = await self._daemon.call(request, host_pb2.GetConfigResponse)
        try:
            by_name = (json.loads(setting.value) if setting.found else None) or {}
            self._runtime.generations = {name: Generation(n) for name, n in by_name.items()}
        except (AttributeError, ValueError):
            message = (
                "plugins.python.generation is ignored: it must map extensions' names to 1 or 2"
            )
            self._runtime.problems.warn(None, message)

    def _find_tool(self, name: str) -> tuple[Extension, AgentTool]:
        tools = self._runtime.registry.tools
        if found := tools.get(python_name(name)) or tools.get(name):
            return found
        raise CallError(f"no extension has the tool {name}")

    async def _judge_input(self, detail: agent_pb2.EventDetail) -> agent_pb2.HandleEventResponse:
        cancel_if_abandoned()
        outcome = await self._runtime.hooks.input(
            detail.text, detail.source, detail.streaming_behavior or None
        )
        return agent_pb2.HandleEventResponse(
            input_text=None if outcome.text == detail.text else valid_text(outcome.text),
            input_handled=outcome.handled,
            input_message=valid_text(outcome.message or ""),
        )

    async def _judge_call(
        self, call: extension_pb2.ToolCallPayload
    ) -> agent_pb2.HandleEventResponse:
        cancel_if_abandoned()
        if broken := ", ".join(self.manifest.broken_guards):
            reason = (
                f"{broken} judged tool calls and no longer loads. Mend or remove it, then /reload"
            )
            return _block(reason, is_failure=True)
        name = python_name(call.tool_name)
        # Not python_arguments: what cannot be read must fail the hook, and not pass as empty.
        arguments = translate(name, json.loads(call.arguments or "{}"))
        verdict = await self._runtime.hooks.tool_call(name, arguments)
        if verdict.reason is not None:
            return _block(verdict.reason, verdict.is_failure)
        reply = agent_pb2.HandleEventResponse()
        if verdict.arguments is not None:
            reply.response.modified_tool_arguments = to_json(translate(name, verdict.arguments))
        return reply

    async def _judge_result(
        self, call: extension_pb2.ToolResultPayload, detail: agent_pb2.EventDetail
    ) -> agent_pb2.HandleEventResponse:
        cancel_if_abandoned()
        name = python_name(call.tool_name)
        before = ToolOutcome(call.result, call.is_error, parse_details(detail.details_json))
        after = await self._runtime.hooks.tool_result(
            name, call.call_id, python_arguments(name, call.arguments), before
        )
        reply = agent_pb2.HandleEventResponse()
        if after.text != before.text:
            reply.result = valid_text(after.text)
        if after.is_error != before.is_error:
            reply.result_is_error = after.is_error
        if after != before:
            reply.result_details_json = details_json(after.details)
        return reply


def _block(reason: str, is_failure: bool) -> agent_pb2.HandleEventResponse:
    response = extension_pb2.EventResponse(
        block_tool_execution=True, block_reason=valid_text(reason)
    )
    return agent_pb2.HandleEventResponse(response=response, block_is_failure=is_failure)


def _wire_diagnostic(diagnostic: ResourceDiagnostic) -> extension_pb2.Diagnostic:
    return extension_pb2.Diagnostic(
        path=valid_text(diagnostic.path or ""),
        extension_name=valid_text(diagnostic.name or ""),
        severity=diagnostic.severity,
        message=valid_text(diagnostic.message),
    )
