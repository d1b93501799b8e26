"""The copy of the session that lets extensions read it without waiting."""

import json
from collections.abc import Sequence
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tau_agent.generation import Generation
from tau_agent.messages import AgentMessage
from tau_agent.session import CustomEntry
from tau_agent.types import JSONValue
from tau_coding.extensions.context import ModelChoice, OutgoingMessage
from tau_coding.extensions.hooks import Hooks
from tau_coding.extensions.registry import to_json
from tau_coding.project_trust import ProjectTrustResolution
from tau_host.daemon import Daemon, valid_text
from tau_host.transcript import to_message
from tau_host.wire import agent_pb2

_announcing_entry = ContextVar("announcing_entry", default=False)


class SessionMirror:
    """A SessionView that taud keeps current. Use it on the loop."""

    def __init__(
        self, context: agent_pb2.SessionContext, daemon: Daemon, hooks: Hooks, trusted: bool
    ) -> None:
        self._daemon = daemon
        self._hooks = hooks
        # JSON, parsed for each reader, so that each has its own copy.
        self._transcript: list[str] = []
        self.project_trust_resolution: ProjectTrustResolution | None = ProjectTrustResolution(
            trusted, source="override" if trusted else "default"
        )
        self.available_model_choices = tuple(
            ModelChoice(*choice.partition(":")[::2]) for choice in context.available_models
        )
        self.entries = [
            CustomEntry(namespace=entry.entry_namespace, data=json.loads(entry.data_json))
            for entry in context.entries
        ]
        self._take(context)

    @property
    def messages(self) -> Sequence[AgentMessage]:
        return [to_message(json.loads(text), Generation.SECOND) for text in self._transcript]

    @property
    def first_messages(self) -> Sequence[AgentMessage]:
        return [to_message(json.loads(text), Generation.FIRST) for text in self._transcript]

    async def update(self, context: agent_pb2.SessionContext) -> None:
        if context.transcript_start > len(self._transcript):
            request = agent_pb2.GetSessionRequest()
            context = await self._daemon.call(request, agent_pb2.SessionContext)
        name, level = self.session_name, self.thinking_level
        self._take(context)
        if self.session_name != name:
            await self._hooks.observe(
                "session_info_changed",
                lambda _: _events().SessionInfoChangedEvent(name=self.session_name),
            )
        if self.thinking_level != level:
            await self._hooks.observe(
                "thinking_level_changed",
                lambda _: _events().ThinkingLevelChangedEvent(level=self.thinking_level),
            )

    def deliver(self, message: OutgoingMessage) -> None:
        steers = message.deliver_as == "steer"
        self._daemon.send(
            agent_pb2.SendMessageRequest(
                text=valid_text(message.content),
                delivery=agent_pb2.DELIVERY_STEER if steers else agent_pb2.DELIVERY_FOLLOW_UP,
                custom_type=valid_text(message.custom_type or ""),
                details_json=details_json(message.details),
                hold=not message.trigger_turn,
            )
        )

    async def append_custom_entry(self, namespace: str, data: JSONValue) -> None:
        stored = agent_pb2.SessionEntry(entry_namespace=namespace, data_json=to_json(data))
        request = agent_pb2.AppendEntryRequest(entry=stored)
        await self._daemon.call(request, agent_pb2.AppendEntryResponse)
        entry = CustomEntry(namespace=namespace, data=json.loads(stored.data_json))
        self.entries.append(entry)
        # A handler that stores every event would otherwise never end.
        if not _announcing_entry.get():
            token = _announcing_entry.set(True)
            try:
                await self._hooks.observe(
                    "entry_appended",
                    lambda _: _events().EntryAppendedEvent(entry=entry.model_copy(deep=True)),
                )
            finally:
                _announcing_entry.reset(token)

    def _take(self, context: agent_pb2.SessionContext) -> None:
        self.cwd = Path(context.cwd)
        self.model = context.model
        self.provider_name = context.provider
        self.session_id: str | None = context.session_id
        self.session_name: str | None = context.session_name or None
        self.system_prompt = context.system_prompt
        self.thinking_level = context.reasoning_effort or "off"
        self.is_running = context.is_running
        self._transcript[context.transcript_start :] = context.transcript


def _events() -> ModuleType:
    """Imported only when a handler is to get one of them."""
    return import_module("tau_coding.events")


def details_json(details: JSONValue) -> str:
    return "" if details is None else to_json(details)
