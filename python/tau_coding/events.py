"""The second generation's events about a session, beside those of tau_agent.events."""

from typing import Literal, TypeAlias

from tau_agent.events import AgentEndEvent, AgentEvent
from tau_agent.events import QueueUpdateEvent as QueueUpdateEvent
from tau_agent.generation import WireModel
from tau_agent.session import CustomEntry
from tau_agent.types import JSONValue


class SessionAgentEndEvent(AgentEndEvent):
    will_retry: bool = False


class AgentSettledEvent(WireModel):
    type: Literal["agent_settled"] = "agent_settled"


class AutoRetryStartEvent(WireModel):
    type: Literal["auto_retry_start"] = "auto_retry_start"
    attempt: int
    max_attempts: int
    delay_ms: int
    error_message: str


class AutoRetryEndEvent(WireModel):
    type: Literal["auto_retry_end"] = "auto_retry_end"
    success: bool
    attempt: int
    final_error: str | None = None


class CompactionStartEvent(WireModel):
    type: Literal["compaction_start"] = "compaction_start"
    # manual, threshold or overflow.
    reason: str


class CompactionEndEvent(WireModel):
    type: Literal["compaction_end"] = "compaction_end"
    reason: str
    result: JSONValue = None
    aborted: bool = False
    will_retry: bool = False
    error_message: str | None = None


class EntryAppendedEvent(WireModel):
    type: Literal["entry_appended"] = "entry_appended"
    entry: CustomEntry


class SessionInfoChangedEvent(WireModel):
    type: Literal["session_info_changed"] = "session_info_changed"
    name: str | None = None


class ThinkingLevelChangedEvent(WireModel):
    type: Literal["thinking_level_changed"] = "thinking_level_changed"
    level: str


CodingSessionEvent: TypeAlias = (
    AgentEvent
    | SessionAgentEndEvent
    | AgentSettledEvent
    | AutoRetryStartEvent
    | AutoRetryEndEvent
    | CompactionStartEvent
    | CompactionEndEvent
    | EntryAppendedEvent
    | SessionInfoChangedEvent
    | ThinkingLevelChangedEvent
)
AgentSessionEvent: TypeAlias = CodingSessionEvent
