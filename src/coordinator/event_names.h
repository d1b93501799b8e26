#ifndef TAU_COORDINATOR_EVENT_NAMES_H_
#define TAU_COORDINATOR_EVENT_NAMES_H_

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tau {

// The events that any plugin with the capability `events` gets.
inline constexpr auto kCommonEvents = std::to_array<string_view>(
    {"session_start", "turn_start", "compaction_before", "compaction_after", "context",
     "before_llm_call", "message_delta", "after_llm_call", "tool_execution_start",
     "before_tool_exec", "after_tool_exec", "tool_execution_end", "turn_end", "schedule",
     "session_shutdown"});

// The events of agent.proto, which a plugin must ask for by name.
inline constexpr auto kAgentEvents = std::to_array<string_view>(
    {"input", "session_update", "step_start", "step_end", "message_start", "message_end",
     "thinking_delta", "tool_execution_update", "queue_update", "retry", "error"});

inline bool IsCommonEvent(string_view event) {
  return std::ranges::find(kCommonEvents, event) != kCommonEvents.end();
}

inline bool IsKnownEvent(string_view event) {
  return IsCommonEvent(event) || std::ranges::find(kAgentEvents, event) != kAgentEvents.end();
}

}  // namespace tau

#endif  // TAU_COORDINATOR_EVENT_NAMES_H_
