"""What an extension can observe of an agent's run.

An event that both generations have carries the fields of both. The messages and results in it
have the shape that the receiving handler expects.
"""

from typing import Literal, TypeAlias

from pydantic import SerializeAsAny

from tau_agent.generation import WireModel
from tau_agent.messages import AgentMessage, ToolCall
from tau_agent.provider_events import AssistantMessageEvent
from tau_agent.tools import AgentToolResult
from tau_agent.turn_events import TurnEndEvent as TurnEndEvent
from tau_agent.turn_events import TurnStartEvent as TurnStartEvent
from tau_agent.types import JSONObject, JSONValue


class AgentStartEvent(WireModel):
    type: Literal["agent_start"] = "agent_start"


class AgentEndEvent(WireModel):
    type: Literal["agent_end"] = "agent_end"
    messages: list[AgentMessage] = []


class MessageStartEvent(WireModel):
    type: Literal["message_start"] = "message_start"
    message_role: str = "assistant"
    message: AgentMessage | None = None


class MessageDeltaEvent(WireModel):
    type: Literal["message_delta"] = "message_delta"
    delta: str


class ThinkingDeltaEvent(WireModel):
    type: Literal["thinking_delta"] = "thinking_delta"
    delta: str


class MessageUpdateEvent(WireModel):
    type: Literal["message_update"] = "message_update"
    message: AgentMessage
    assistant_message_event: AssistantMessageEvent


class MessageEndEvent(WireModel):
    type: Literal["message_end"] = "message_end"
    message: AgentMessage


class _ToolEvent(WireModel):
    tool_call_id: str = ""
    tool_name: str = ""


class ToolExecutionStartEvent(_ToolEvent):
    type: Literal["tool_execution_start"] = "tool_execution_start"
    args: JSONObject = {}
    tool_call: ToolCall | None = None


class ToolExecutionUpdateEvent(_ToolEvent):
    type: Literal["tool_execution_update"] = "tool_execution_update"
    args: JSONObject = {}
    partial_result: SerializeAsAny[AgentToolResult] | None = None
    message: str = ""
    data: JSONValue = None


class ToolExecutionEndEvent(_ToolEvent):
    type: Literal["tool_execution_end"] = "tool_execution_end"
    result: SerializeAsAny[AgentToolResult]
    is_error: bool = False


class QueueUpdateEvent(WireModel):
    type: Literal["queue_update"] = "queue_update"
    steering: tuple[str, ...] = ()
    follow_up: tuple[str, ...] = ()


class RetryEvent(WireModel):
    type: Literal["retry"] = "retry"
    attempt: int
    max_attempts: int
    delay_seconds: float
    message: str
    data: JSONValue = None


class ErrorEvent(WireModel):
    type: Literal["error"] = "error"
    message: str
    recoverable: bool = False
    data: JSONValue = None


AgentEvent: TypeAlias = (
    AgentStartEvent
    | AgentEndEvent
    | TurnStartEvent
    | TurnEndEvent
    | MessageStartEvent
    | MessageDeltaEvent
    | ThinkingDeltaEvent
    | MessageUpdateEvent
    | MessageEndEvent
    | ToolExecutionStartEvent
    | ToolExecutionUpdateEvent
    | ToolExecutionEndEvent
    | QueueUpdateEvent
    | RetryEvent
    | ErrorEvent
)
