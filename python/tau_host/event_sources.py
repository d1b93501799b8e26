"""Which of taud's events the host must ask for, to serve an extension's subscription."""

from tau_agent.generation import Generation
from tau_coding.extensions.extension import Subscription, generation_of_event
from tau_coding.extensions.payloads import AGENT_EVENT_TYPES, AGENT_EVENT_WILDCARD

# For each subscription that is not served by taud's event of the same name.
_SOURCES = {
    "agent_start": ["turn_start"],
    "agent_end": ["turn_end"],
    "agent_settled": ["turn_end"],
    "turn_start": ["step_start"],
    "turn_end": ["step_end"],
    "message_update": ["message_start", "message_delta", "thinking_delta", "message_end", "retry"],
    "auto_retry_start": ["retry"],
    "auto_retry_end": ["retry", "message_end", "error", "turn_end"],
    "compaction_start": ["compaction_before"],
    "compaction_end": ["compaction_after"],
    "tool_call": ["before_tool_exec"],
    "tool_result": ["after_tool_exec"],
    "entry_appended": [],
    "session_info_changed": [],
    "thinking_level_changed": [],
    "project_trust": [],
}
# What the second generation needs besides, for the messages in its events. It has no `error`
# event: a failed run ends in an assistant message that says so.
_SECOND_SOURCES = {
    "agent_end": ["turn_start", "message_end", "error"],
    "turn_end": ["step_start", "message_end"],
    "message_end": ["error"],
}


def daemon_events_for(subscription: Subscription) -> set[str]:
    generation, names = subscription.generation, [subscription.event]
    if subscription.event == AGENT_EVENT_WILDCARD:
        names = [n for n in AGENT_EVENT_TYPES if generation_of_event(n) in (None, generation)]
    more = _SECOND_SOURCES if generation is Generation.SECOND else {}
    return {e for name in names for e in (*_SOURCES.get(name, [name]), *more.get(name, ()))}
