"""The steps in which an assistant message streams."""

from typing import Literal, TypeAlias

from tau_agent.generation import WireModel
from tau_agent.messages import AssistantMessage, ToolCall

DoneReason: TypeAlias = Literal["stop", "length", "toolUse"]
ErrorReason: TypeAlias = Literal["aborted", "error"]


class AssistantStartEvent(WireModel):
    type: Literal["start"] = "start"
    partial: AssistantMessage


class _BlockEvent(WireModel):
    content_index: int
    partial: AssistantMessage


class TextStartEvent(_BlockEvent):
    type: Literal["text_start"] = "text_start"


class TextDeltaEvent(_BlockEvent):
    type: Literal["text_delta"] = "text_delta"
    delta: str


class TextEndEvent(_BlockEvent):
    type: Literal["text_end"] = "text_end"
    content: str


class ThinkingStartEvent(_BlockEvent):
    type: Literal["thinking_start"] = "thinking_start"


class ThinkingDeltaEvent(_BlockEvent):
    type: Literal["thinking_delta"] = "thinking_delta"
    delta: str


class ThinkingEndEvent(_BlockEvent):
    type: Literal["thinking_end"] = "thinking_end"
    content: str


class ToolCallStartEvent(_BlockEvent):
    type: Literal["toolcall_start"] = "toolcall_start"


class ToolCallDeltaEvent(_BlockEvent):
    type: Literal["toolcall_delta"] = "toolcall_delta"
    delta: str


class ToolCallEndEvent(_BlockEvent):
    type: Literal["toolcall_end"] = "toolcall_end"
    tool_call: ToolCall


class AssistantDoneEvent(WireModel):
    type: Literal["done"] = "done"
    reason: DoneReason
    message: AssistantMessage


class AssistantErrorEvent(WireModel):
    type: Literal["error"] = "error"
    reason: ErrorReason
    error: AssistantMessage


AssistantMessageEvent: TypeAlias = (
    AssistantStartEvent
    | TextStartEvent
    | TextDeltaEvent
    | TextEndEvent
    | ThinkingStartEvent
    | ThinkingDeltaEvent
    | ThinkingEndEvent
    | ToolCallStartEvent
    | ToolCallDeltaEvent
    | ToolCallEndEvent
    | AssistantDoneEvent
    | AssistantErrorEvent
)
