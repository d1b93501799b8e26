"""Loads extensions and runs them. It needs no daemon, so an author's tests can use it."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from tau_agent.generation import Generation
from tau_agent.tools import AgentTool, AgentToolResult
from tau_agent.types import JSONValue
from tau_coding.commands import CommandRegistry
from tau_coding.extensions.api import ExtensionAPI
from tau_coding.extensions.context import BoundSession as BoundSession
from tau_coding.extensions.context import OutgoingMessage, SessionView
from tau_coding.extensions.extension import Extension
from tau_coding.extensions.failures import FAULTS, describe
from tau_coding.extensions.hooks import Hooks
from tau_coding.extensions.hooks import InputHookOutcome as InputHookOutcome
from tau_coding.extensions.loader import load_extensions, unload_module
from tau_coding.extensions.modules import package_of
from tau_coding.extensions.outcome import ToolOutcome
from tau_coding.extensions.payloads import (
    CustomMessageView,
    ExtensionError,
    MessageRenderOptions,
    SessionShutdownEvent,
    SessionStartEvent,
)
from tau_coding.extensions.registry import Diagnostics, PromptSection, Registry
from tau_coding.extensions.ui import UiBridge
from tau_coding.paths import TauPaths
from tau_coding.resources import ResourceDiagnostic, TauResourcePaths

# Takes the content, the custom type and the details.
TurnRequestedCallback: TypeAlias = Callable[[str, str | None, JSONValue], None]

_UNBOUND = "the session is not bound during setup: do this in a session_start handler"


class ExtensionRuntime:
    """One session's extensions. Use it from one thread.

    What an extension raises becomes a diagnostic, unless a tool or a command raised it.
    """

    def __init__(self, *, ui: UiBridge | None = None) -> None:
        self.ui = ui or UiBridge()
        self.paths = TauPaths()
        # By extension name, for those whose generation is not to be guessed.
        self.generations: dict[str, Generation] = {}
        self.problems = Diagnostics()
        self.registry = Registry(self.problems)
        self.hooks = Hooks(self.registry, self.problems)
        self._session: SessionView | None = None
        self._deliver: Callable[[OutgoingMessage], None] | None = None
        self._start_turn: TurnRequestedCallback | None = None
        self._failed_renderers: set[str] = set()

    def load(self, paths: TauResourcePaths, **where: Any) -> None:
        """Imports what `discover_extensions(paths, **where)` finds, and calls each `setup`."""
        self.paths = paths.paths or TauPaths(
            paths.root, paths.agents_root or self.paths.agents_home
        )
        result = load_extensions(paths, **where)
        for diagnostic in result.diagnostics:
            self.problems.add(diagnostic)
        for loaded in result.extensions:
            extension = Extension(loaded, self.generations.get(loaded.name))
            self.registry.extensions.append(extension)
            try:
                loaded.setup(ExtensionAPI(self, extension))
            except FAULTS as error:
                self._unload(extension)
                self.problems.failed(extension, "setup", error)

    def reset_for_reload(self) -> None:
        self.ui.clear_components()
        for extension in list(self.registry.extensions):
            self._unload(extension)
        self.problems.clear()
        self._failed_renderers.clear()

    def bind(self, session: BoundSession) -> None:
        self.connect(session, partial(self._queue, session))

    def connect(self, session: SessionView, deliver: Callable[[OutgoingMessage], None]) -> None:
        """Like `bind`, for a session that itself decides whether a message starts a turn."""
        self._session, self._deliver = session, deliver

    def set_ui_bridge(self, ui: UiBridge) -> None:
        self.ui = ui

    def set_turn_requested_callback(self, callback: TurnRequestedCallback | None) -> None:
        self._start_turn = callback

    @property
    def session_view(self) -> SessionView:
        if self._session is None:
            raise ExtensionError(_UNBOUND)
        return self._session

    @property
    def extension_names(self) -> tuple[str, ...]:
        return tuple(extension.name for extension in self.registry.extensions)

    @property
    def extension_tools(self) -> tuple[AgentTool, ...]:
        return self.registry.tools.values()

    @property
    def prompt_guidelines(self) -> tuple[str, ...]:
        parts = (part for _, part in self.registry.prompt)
        return tuple(dict.fromkeys(part for part in parts if part and isinstance(part, str)))

    @property
    def prompt_sections(self) -> tuple[PromptSection, ...]:
        return tuple(part for _, part in self.registry.prompt if isinstance(part, PromptSection))

    @property
    def diagnostics(self) -> tuple[ResourceDiagnostic, ...]:
        return tuple(self.problems.recorded)

    def build_command_registry(self) -> CommandRegistry:
        commands = self.registry.commands
        return CommandRegistry(command for name, _, command in commands if name == command.name)

    def compose_tools(self, builtin_tools: Sequence[AgentTool]) -> list[AgentTool]:
        """The given tools and the extensions', each behind `tool_call` and `tool_result`."""
        tools = {tool.name: tool for tool in (*builtin_tools, *self.extension_tools)}
        return [self._behind_hooks(tool) for tool in tools.values()]

    def send_message(self, message: OutgoingMessage) -> None:
        if self._deliver is None:
            raise ExtensionError(_UNBOUND)
        if message.deliver_as not in ("steer", "follow_up"):
            raise ExtensionError(
                f"deliver_as is 'steer' or 'follow_up', not {message.deliver_as!r}"
            )
        self._deliver(message)

    async def emit_session_start(self, reason: str) -> None:
        await self.hooks.tell("session_start", SessionStartEvent(reason))

    async def emit_session_shutdown(self, reason: str) -> None:
        await self.hooks.tell("session_shutdown", SessionShutdownEvent(reason))

    async def emit_event(self, event: object) -> None:
        await self.hooks.announce(event)

    async def run_input_hooks(
        self, text: str, *, source: str = "interactive", streaming_behavior: str | None = None
    ) -> InputHookOutcome:
        return await self.hooks.input(text, source, streaming_behavior)

    def render_custom_message(
        self, custom_type: str, content: str, details: JSONValue, expanded: bool
    ) -> str | None:
        if not (found := self.registry.renderers.get(custom_type)):
            return None
        extension, render = found
        view, options = (
            CustomMessageView(custom_type, content, details),
            MessageRenderOptions(expanded),
        )
        return self._render(extension, f"the renderer of {custom_type}", render, view, options)

    def render_tool_call(self, name: str, arguments: Mapping[str, JSONValue]) -> str | None:
        if not (found := self.registry.tools.get(name)):
            return None
        extension, tool = found
        return self._render(extension, f"render_call of {name}", tool.render_call, arguments)

    def render_tool_result(self, *ordered: Any, expanded: bool | None = None) -> str | None:
        """Takes `(tool_name, result, expanded)`, or the first generation's `(result, expanded)`."""
        if not isinstance(ordered[0], str):
            ordered = (ordered[0].name, *ordered)
        name, result, *rest = ordered
        if not (found := self.registry.tools.get(name)):
            return None
        extension, tool = found
        what, expanded = f"render_result of {name}", bool(rest[0] if rest else expanded)
        return self._render(extension, what, tool.render_result, result, expanded=expanded)

    def report_failure(self, what: str, error: BaseException) -> None:
        """Records a failure against the extension whose code is deepest in its traceback."""
        owners = {extension.module_name: extension for extension in self.registry.extensions}
        modules = (package_of(frame) for frame, _ in traceback.walk_tb(error.__traceback__))
        culprits = [owners[module] for module in modules if module in owners]
        self.problems.failed(culprits[-1] if culprits else None, what, error)

    def _queue(self, session: BoundSession, message: OutgoingMessage) -> None:
        if not session.is_running and message.trigger_turn and self._start_turn:
            self._start_turn(message.content, message.custom_type, message.details)
            return
        steers = session.is_running and message.deliver_as == "steer"
        queue = session.queue_steering_message if steers else session.queue_follow_up_message
        queue(message.content, custom_type=message.custom_type, details=message.details)

    def _render(
        self,
        extension: Extension,
        what: str,
        render: Callable[..., object] | None,
        *arguments: object,
        **options: object,
    ) -> str | None:
        try:
            markup = render(*arguments, **options) if render else None
            if markup is None or isinstance(markup, str):
                return markup
            raise TypeError(f"it returned {type(markup).__name__}, not a str of Rich markup")
        except FAULTS as error:
            if what not in self._failed_renderers:
                self._failed_renderers.add(what)
                self.problems.warn(extension, f"{what} failed: {describe(error)}")
            return None

    def _behind_hooks(self, tool: AgentTool) -> AgentTool:
        async def execute(call_id: str, arguments: Any, *rest: Any) -> AgentToolResult:
            verdict = await self.hooks.tool_call(tool.name, arguments)
            if verdict.reason is not None:
                blocked = ToolOutcome(f"Tool call blocked: {verdict.reason}", is_error=True)
                return blocked.as_result(tool.generation, tool.name, call_id)
            arguments = arguments if verdict.arguments is None else verdict.arguments
            result = await tool.execute(call_id, arguments, *rest)
            before = ToolOutcome.of(result)
            after = await self.hooks.tool_result(tool.name, call_id, arguments, before)
            return (
                result if after == before else after.as_result(tool.generation, tool.name, call_id)
            )

        return replace(tool, executor=None, execute_fn=execute)

    def _unload(self, extension: Extension) -> None:
        self.registry.drop(extension)
        unload_module(extension.module_name)
