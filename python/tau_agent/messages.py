"""The messages of a conversation, and their content blocks."""

import time
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, SerializeAsAny

from tau_agent.generation import DualModel, FirstShape
from tau_agent.generation import WireModel as WireModel
from tau_agent.types import JSONObject, JSONValue


def current_timestamp_ms() -> int:
    return time.time_ns() // 1_000_000


class UsageCost(WireModel):
    input: float = 0.0
    output: float = 0.0
    cache_read: float = 0.0
    cache_write: float = 0.0
    total: float = 0.0


class Usage(WireModel):
    """`input` leaves out the tokens read from the cache and written to it."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int | None = None
    reasoning: int | None = None
    total_tokens: int = 0
    # None in what the first generation is given.
    cost: UsageCost | None = Field(default_factory=UsageCost)


class ResponseTiming(WireModel):
    time_to_first_output_ms: int | None = None
    total_duration_ms: int


class TextContent(WireModel):
    type: Literal["text"] = "text"
    text: str
    text_signature: str | None = None


class ImageContent(WireModel):
    type: Literal["image"] = "image"
    data: str
    mime_type: str


class ThinkingContent(WireModel):
    type: Literal["thinking"] = "thinking"
    thinking: str
    thinking_signature: str | None = None
    redacted: bool = False


class ToolCall(WireModel):
    type: Literal["toolCall"] = "toolCall"
    id: str
    name: str
    arguments: JSONObject = Field(default_factory=dict)
    thought_signature: str | None = None


AssistantContent: TypeAlias = TextContent | ThinkingContent | ToolCall
ToolResultContent: TypeAlias = TextContent | ImageContent
UserContent: TypeAlias = str | list[ToolResultContent]
StopReason: TypeAlias = Literal["stop", "length", "toolUse", "error", "aborted"]


def text_blocks(content: Any) -> Any:
    """Makes a list of blocks of a string, and leaves anything else as it is."""
    if not isinstance(content, str):
        return content
    return [TextContent(text=content)] if content else []


ResultBlocks: TypeAlias = Annotated[list[ToolResultContent], BeforeValidator(text_blocks)]


def content_text(content: str | Iterable[object]) -> str:
    if isinstance(content, str):
        return content
    return "".join(block.text for block in content if isinstance(block, TextContent))


def assistant_content(text: str, tool_calls: Iterable[ToolCall] = ()) -> list[AssistantContent]:
    return [*text_blocks(text), *tool_calls]


class _Message(DualModel):
    timestamp: int = Field(default_factory=current_timestamp_ms)

    @property
    def text(self) -> str:
        return content_text(getattr(self, "content", ""))


class UserMessage(_Message):
    role: Literal["user"] = "user"
    content: UserContent


class _ToolCallsOfContent:
    """Unlike a property, it gives way to the first generation's field of the same name."""

    def __get__(self, message: "AssistantMessage | None", owner: type) -> tuple[ToolCall, ...]:
        if message is None:
            raise AttributeError("tool_calls")
        return tuple(block for block in message.content if isinstance(block, ToolCall))


class AssistantMessage(_Message, ignored_types=(_ToolCallsOfContent,)):
    role: Literal["assistant"] = "assistant"
    content: Annotated[list[AssistantContent], BeforeValidator(text_blocks)] = []
    api: str = "unknown"
    provider: str = "unknown"
    model: str = "unknown"
    response_model: str | None = None
    response_provider: str | None = None
    response_id: str | None = None
    diagnostics: list[JSONObject] | None = None
    usage: Usage = Field(default_factory=Usage)
    timing: ResponseTiming | None = None
    stop_reason: StopReason = "stop"
    error_message: str | None = None

    tool_calls = _ToolCallsOfContent()

    @property
    def thinking_text(self) -> str:
        return "".join(b.thinking for b in self.content if isinstance(b, ThinkingContent))


class ToolResultMessage(_Message):
    role: Literal["toolResult"] = "toolResult"
    tool_call_id: str
    tool_name: str
    content: ResultBlocks = []
    details: JSONValue = None
    added_tool_names: list[str] | None = None
    is_error: bool = False


class CustomMessage(_Message):
    role: Literal["custom"] = "custom"
    custom_type: str
    content: UserContent
    display: bool = True
    details: JSONValue = None


class BashExecutionMessage(_Message):
    role: Literal["bashExecution"] = "bashExecution"
    command: str
    output: str
    exit_code: int | None = None
    cancelled: bool = False
    truncated: bool = False
    full_output_path: str | None = None
    exclude_from_context: bool = False


class BranchSummaryMessage(_Message):
    role: Literal["branchSummary"] = "branchSummary"
    summary: str
    from_id: str


class CompactionSummaryMessage(_Message):
    role: Literal["compactionSummary"] = "compactionSummary"
    summary: str
    tokens_before: int


class FirstUserMessage(FirstShape, UserMessage):
    telltales = frozenset({"custom_type", "details"})

    content: str
    custom_type: str | None = None
    details: JSONValue = None


class FirstAssistantMessage(FirstShape, AssistantMessage):
    telltales = frozenset({"tool_calls"})

    content: str = ""  # type: ignore[assignment]
    tool_calls: list[ToolCall] = []  # type: ignore[assignment]
    usage: Usage | None = None  # type: ignore[assignment]


class FirstToolResultMessage(FirstShape, ToolResultMessage):
    telltales = frozenset({"name"})

    role: Literal["tool"] = "tool"  # type: ignore[assignment]
    tool_name: str = ""
    name: str
    content: str  # type: ignore[assignment]
    ok: bool = True
    data: JSONValue = None
    error: str | None = None


AgentMessage: TypeAlias = SerializeAsAny[
    UserMessage
    | AssistantMessage
    | ToolResultMessage
    | CustomMessage
    | BashExecutionMessage
    | BranchSummaryMessage
    | CompactionSummaryMessage
]


def message_text(message: AgentMessage) -> str:
    if isinstance(message, BranchSummaryMessage | CompactionSummaryMessage):
        return message.summary
    return message.output if isinstance(message, BashExecutionMessage) else message.text


def message_to_user(message: AgentMessage) -> UserMessage:
    return UserMessage(content=message_text(message), timestamp=message.timestamp)
