"""What handlers and renderers are given, and what they may return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from tau_agent.tools import AgentToolResult
from tau_agent.turn_events import TurnEndEvent as TurnEndEvent
from tau_agent.turn_events import TurnStartEvent as TurnStartEvent
from tau_agent.types import JSONValue

if TYPE_CHECKING:
    from tau_coding.extensions.api import ExtensionAPI

_SHARED_EVENTS = frozenset(
    {
        "agent_start",
        "agent_end",
        "turn_start",
        "turn_end",
        "message_start",
        "message_end",
        "tool_execution_start",
        "tool_execution_update",
        "tool_execution_end",
        "queue_update",
    }
)
FIRST_ONLY_EVENTS = frozenset({"message_delta", "thinking_delta", "retry", "error"})
SECOND_ONLY_EVENTS = frozenset(
    {
        "message_update",
        "agent_settled",
        "auto_retry_start",
        "auto_retry_end",
        "compaction_start",
        "compaction_end",
        "entry_appended",
        "session_info_changed",
        "thinking_level_changed",
    }
)
AGENT_EVENT_TYPES = _SHARED_EVENTS | FIRST_ONLY_EVENTS | SECOND_ONLY_EVENTS
AGENT_EVENT_WILDCARD = "agent_event"
LIFECYCLE_EVENT_TYPES = frozenset(
    {"session_start", "session_shutdown", "input", "tool_call", "tool_result", "project_trust"}
)

# startup, new, resume or reload at the start; quit, new, resume or reload at the end.
SessionLifecycleReason: TypeAlias = str
DeliverAs: TypeAlias = Literal["steer", "follow_up"]
NotifyLevel: TypeAlias = Literal["info", "warning", "error"]


class ExtensionError(RuntimeError):
    """The API was used at the wrong time, or taud refused a request."""


@dataclass(frozen=True)
class SessionStartEvent:
    reason: SessionLifecycleReason


@dataclass(frozen=True)
class SessionShutdownEvent:
    reason: SessionLifecycleReason


@dataclass(frozen=True)
class InputEvent:
    text: str
    # `interactive` or `extension`.
    source: str = "interactive"
    # `steer` or `follow_up` during a run.
    streaming_behavior: str | None = None


@dataclass(frozen=True)
class InputHookResult:
    action: Literal["continue", "transform", "handled"] = "continue"
    text: str | None = None
    message: str | None = None


@dataclass(frozen=True)
class ToolCallHookEvent:
    tool_name: str
    arguments: Mapping[str, JSONValue]


@dataclass(frozen=True)
class ToolCallHookResult:
    block: bool = False
    reason: str | None = None
    arguments: Mapping[str, JSONValue] | None = None


@dataclass(frozen=True)
class ToolResultHookEvent:
    tool_name: str
    arguments: Mapping[str, JSONValue]
    result: AgentToolResult


@dataclass(frozen=True)
class ToolResultHookResult:
    content: str | None = None
    ok: bool | None = None
    details: JSONValue = None


@dataclass(frozen=True)
class CustomMessageView:
    custom_type: str
    content: str
    details: JSONValue = None


@dataclass(frozen=True)
class MessageRenderOptions:
    expanded: bool = False


@dataclass(frozen=True)
class ExtensionCommandContext:
    name: str
    args: str
    api: "ExtensionAPI"


# Takes `(event)` or `(event, context)`, and may be async.
ExtensionHandler: TypeAlias = Callable[..., object]
ExtensionCommandHandler: TypeAlias = Callable[[str, ExtensionCommandContext], object]
MessageRenderer: TypeAlias = Callable[[CustomMessageView, MessageRenderOptions], str]
CustomMessageMarkup: TypeAlias = Callable[[str, str, JSONValue, bool], str | None]
