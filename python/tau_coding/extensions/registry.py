"""What extensions have registered."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from tau_agent.tools import AgentTool
from tau_coding.commands import SlashCommand
from tau_coding.extensions.extension import Extension, Subscription, generation_of_event
from tau_coding.extensions.failures import describe
from tau_coding.extensions.payloads import (
    AGENT_EVENT_TYPES,
    AGENT_EVENT_WILDCARD,
    LIFECYCLE_EVENT_TYPES,
    MessageRenderer,
)
from tau_coding.resources import ResourceDiagnostic

MAX_DIAGNOSTICS = 200
_EVENT_NAMES = AGENT_EVENT_TYPES | LIFECYCLE_EVENT_TYPES | {AGENT_EVENT_WILDCARD}

T = TypeVar("T")


@dataclass(frozen=True)
class PromptSection:
    title: str | None
    body: str


class Diagnostics:
    """Each distinct problem, once. `listener` hears of it as it is recorded."""

    def __init__(self) -> None:
        self.recorded: list[ResourceDiagnostic] = []
        # The files and folders that have had an error, also one past MAX_DIAGNOSTICS.
        self.failed_paths: set[Path] = set()
        self.listener: Callable[[ResourceDiagnostic], None] = lambda diagnostic: None

    def clear(self) -> None:
        self.recorded.clear()
        self.failed_paths.clear()

    def add(self, diagnostic: ResourceDiagnostic) -> None:
        if diagnostic.path and diagnostic.severity == "error":
            self.failed_paths.add(diagnostic.path)
        if len(self.recorded) < MAX_DIAGNOSTICS and diagnostic not in self.recorded:
            self.recorded.append(diagnostic)
            self.listener(diagnostic)

    def warn(self, extension: Extension | None, message: str, severity: str = "warning") -> None:
        path, name = (extension.path, extension.name) if extension else (None, None)
        self.add(ResourceDiagnostic("extension", message, path, name, severity))

    def failed(self, extension: Extension | None, what: str, error: BaseException) -> None:
        self.warn(extension, f"{what} failed: {describe(error)}", "error")


class Table(Generic[T]):
    """Registrations by name. The first keeps a name. Other threads may iterate."""

    def __init__(self, kind: str, diagnostics: Diagnostics) -> None:
        self._kind = kind
        self._diagnostics = diagnostics
        self._rows: dict[str, tuple[Extension, T]] = {}

    def __iter__(self) -> Iterator[tuple[str, Extension, T]]:
        return ((name, *row) for name, row in self._rows.copy().items())

    def get(self, name: str) -> tuple[Extension, T] | None:
        return self._rows.get(name)

    def values(self) -> tuple[T, ...]:
        return tuple(value for _, _, value in self)

    def add(self, extension: Extension, name: str, value: T) -> bool:
        if first := self._rows.get(name):
            message = f"the {self._kind} {name} is ignored: {first[0].name} registered it first"
            self._diagnostics.warn(extension, message)
            return False
        self._rows[name] = (extension, value)
        return True

    def drop(self, extension: Extension) -> None:
        self._rows = {name: row for name, row in self._rows.items() if row[0] is not extension}


class Registry:
    """Changed on the extensions' loop only. `on_change` is called after each change."""

    def __init__(self, diagnostics: Diagnostics) -> None:
        self.extensions: list[Extension] = []
        self.tools = Table[AgentTool]("tool", diagnostics)
        # Under each of its names, aliases too.
        self.commands = Table[SlashCommand]("command", diagnostics)
        self.renderers = Table[MessageRenderer]("message renderer", diagnostics)
        self.prompt: list[tuple[Extension, str | PromptSection]] = []
        self.subscriptions: list[Subscription] = []
        self.on_change: Callable[[], None] = lambda: None
        self._diagnostics = diagnostics

    def add_tool(self, extension: Extension, tool: AgentTool) -> None:
        if not isinstance(tool, AgentTool):
            raise TypeError(f"register_tool takes an AgentTool, not {type(tool).__name__}")
        extension.note_clue(tool.generation)
        try:
            to_json(tool.parameters)
        except (TypeError, ValueError) as error:
            message = f"the tool {tool.name} is withheld: its schema is not JSON: {error}"
            self._diagnostics.warn(extension, message)
            return
        self.tools.add(extension, tool.name, tool)
        self.on_change()

    def add_command(self, extension: Extension, command: SlashCommand) -> None:
        if self.commands.add(extension, command.name, command):
            for alias in command.aliases:
                self.commands.add(extension, alias, command)
        self.on_change()

    def add_renderer(self, extension: Extension, kind: str, renderer: MessageRenderer) -> None:
        self.renderers.add(extension, kind, renderer)
        self.on_change()

    def add_to_prompt(self, extension: Extension, part: str | PromptSection) -> None:
        self.prompt.append((extension, part))
        self.on_change()

    def subscribe(self, subscription: Subscription) -> None:
        extension, event = subscription.extension, subscription.event
        if event not in _EVENT_NAMES:
            import difflib  # Only now, to keep the start short.

            near = difflib.get_close_matches(event, sorted(_EVENT_NAMES), n=1)
            hint = f"Did you mean {near[0]!r}?" if near else "See `tauctl docs python.md`."
            self._diagnostics.warn(extension, f"there is no event {event!r}. {hint}")
            return
        if event == "project_trust":
            message = "project_trust is never asked: only --project-extensions trusts a project"
            self._diagnostics.warn(extension, message)
        extension.note_clue(generation_of_event(event) or subscription.signature)
        self.subscriptions = sorted(
            [*self.subscriptions, subscription], key=lambda s: self.extensions.index(s.extension)
        )
        self.on_change()

    def subscribed(self, event: str) -> list[Subscription]:
        """In load order, then in the order of subscription."""
        return [s for s in self.subscriptions if s.event == event]

    def drop(self, extension: Extension) -> None:
        extension.active = False
        self.extensions.remove(extension)
        for table in (self.tools, self.commands, self.renderers):
            table.drop(extension)
        self.prompt = [row for row in self.prompt if row[0] is not extension]
        self.subscriptions = [s for s in self.subscriptions if s.extension is not extension]


def to_json(value: Any) -> str:
    """Raises TypeError or ValueError for what JSON cannot hold. Any mapping will do."""
    return json.dumps(value, allow_nan=False, default=_as_dict)


def _as_dict(value: Any) -> dict[Any, Any]:
    if not hasattr(value, "keys"):
        raise TypeError(f"JSON cannot hold a {type(value).__name__}")
    return dict(value)
