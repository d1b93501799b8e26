package api

// The events that reach [Extension.DispatchEvent]. docs/events.md has each one's payload and the
// fields of [EventResponse] that it heeds.
const (
	EventSessionStart       = "session_start"
	EventTurnStart          = "turn_start"
	EventCompactionBefore   = "compaction_before"
	EventCompactionAfter    = "compaction_after"
	EventContext            = "context"
	EventBeforeLLMCall      = "before_llm_call"
	EventMessageDelta       = "message_delta"
	EventAfterLLMCall       = "after_llm_call"
	EventToolExecutionStart = "tool_execution_start"
	EventBeforeToolExec     = "before_tool_exec"
	EventAfterToolExec      = "after_tool_exec"
	EventToolExecutionEnd   = "tool_execution_end"
	EventTurnEnd            = "turn_end"
	EventSchedule           = "schedule"
	EventSessionShutdown    = "session_shutdown"
)

var allEvents = []string{
	EventSessionStart, EventTurnStart, EventCompactionBefore, EventCompactionAfter, EventContext,
	EventBeforeLLMCall, EventMessageDelta, EventAfterLLMCall, EventToolExecutionStart,
	EventBeforeToolExec, EventAfterToolExec, EventToolExecutionEnd, EventTurnEnd, EventSchedule,
	EventSessionShutdown,
}
