"""The object that `setup` is given. Extensions import the types that go with it from here too."""

from collections.abc import Sequence
from functools import partial

from tau_agent.tools import AgentTool
from tau_agent.types import JSONValue
from tau_coding.commands import SlashCommand, command_name
from tau_coding.extensions.context import *
from tau_coding.extensions.extension import Subscription, generation_of_handler
from tau_coding.extensions.payloads import *
from tau_coding.extensions.registry import PromptSection
from tau_coding.extensions.ui import *


class ExtensionAPI(Handle):
    """Registration works at any time. Messages and entries need the session, so not `setup`."""

    @property
    def name(self) -> str:
        return self._extension.name

    @property
    def context(self) -> ExtensionContext:
        return ExtensionContext(self._runtime, self._extension)

    def register_tool(self, tool: AgentTool) -> None:
        self._runtime.registry.add_tool(self._extension, tool)

    def register_command(
        self,
        name: str,
        handler: ExtensionCommandHandler,
        *,
        description: str = "",
        usage: str | None = None,
        aliases: Sequence[str] = (),
    ) -> None:
        name = command_name(name)

        def run(args: str) -> object:
            return handler(args, ExtensionCommandContext(name, args, self))

        names = tuple(map(command_name, [aliases] if isinstance(aliases, str) else aliases))
        command = SlashCommand(name, description, usage or f"/{name}", names, run, self.name)
        self._runtime.registry.add_command(self._extension, command)

    def register_message_renderer(self, custom_type: str, renderer: MessageRenderer) -> None:
        self._runtime.registry.add_renderer(self._extension, custom_type, renderer)

    def add_prompt_guideline(self, guideline: str) -> None:
        self._runtime.registry.add_to_prompt(self._extension, guideline.strip())

    def add_prompt_section(self, title: str | None, body: str) -> None:
        self._runtime.registry.add_to_prompt(self._extension, PromptSection(title, body.strip()))

    def on(self, event: str, handler: ExtensionHandler | None = None) -> ExtensionHandler:
        """Without a handler, it is a decorator."""
        if handler is None:
            return partial(self.on, event)
        signature = generation_of_handler(handler)
        self._runtime.registry.subscribe(
            Subscription(self._extension, event, handler, signature, self.context)
        )
        return handler

    def send_user_message(self, content: str, *, deliver_as: DeliverAs = "follow_up") -> None:
        self._runtime.send_message(OutgoingMessage(content, deliver_as))

    def send_custom_message(
        self,
        content: str,
        *,
        custom_type: str,
        details: JSONValue = None,
        deliver_as: DeliverAs = "follow_up",
        trigger_turn: bool = True,
    ) -> None:
        message = OutgoingMessage(content, deliver_as, custom_type, details, trigger_turn)
        self._runtime.send_message(message)

    async def append_entry(self, namespace: str, data: JSONValue) -> None:
        await self._session.append_custom_entry(namespace, data)

    def notify(self, message: str, level: NotifyLevel = "info") -> None:
        self._runtime.ui.notify(message, level)
