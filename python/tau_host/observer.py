"""Turns taud's events into those that extensions observe.

What taud calls a turn is an agent run here, and its step is a turn.
"""

import json
from collections.abc import Callable
from typing import Any

from tau_agent import events
from tau_agent.generation import Generation, WireModel, shaped
from tau_agent.messages import ToolCall, current_timestamp_ms
from tau_coding import events as session_events
from tau_coding.extensions.hooks import Hooks
from tau_coding.extensions.outcome import ToolOutcome
from tau_host.builtin_names import python_arguments, python_name
from tau_host.streaming import StreamingReply
from tau_host.transcript import Record, parse_details, to_message
from tau_host.wire import agent_pb2


class Observer:
    """Follows one session's events, in order, on the loop. It builds only those that are wanted."""

    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._reply = StreamingReply(hooks)
        self._run_messages: list[Record] = []
        self._step_messages: list[Record] = []
        # The number of the retry under way, or 0.
        self._attempt = 0

    async def handle(self, request: agent_pb2.HandleEventRequest) -> None:
        detail, announce = request.detail, self._hooks.announce
        match request.event:
            case "turn_start":
                self._run_messages = []
                await self._emit(events.AgentStartEvent)
            case "turn_end":
                await self._end_run()
            case "step_start":
                self._step_messages = []
                await self._emit(
                    events.TurnStartEvent, timestamp=current_timestamp_ms(), **_numbers(detail.step)
                )
            case "step_end":
                await self._end_step(detail.step)
            case "message_start":
                self._reply.reset()
                record = json.loads(detail.message_json or "{}") | {"role": detail.role}
                await self._emit_message(events.MessageStartEvent, record, message_role=detail.role)
            case "message_delta":
                delta = request.payload.message_delta.delta
                await self._emit(events.MessageDeltaEvent, delta=delta)
                await self._reply.add("text", delta)
            case "thinking_delta":
                await self._emit(events.ThinkingDeltaEvent, delta=detail.text)
                await self._reply.add("thinking", detail.text)
            case "message_end":
                await self._end_message(json.loads(detail.message_json))
            case "tool_execution_start" | "tool_execution_update" | "tool_execution_end":
                await self._report_tool(request)
            case "queue_update":
                queues = {"steering": tuple(detail.steering), "follow_up": tuple(detail.follow_up)}
                await self._emit(events.QueueUpdateEvent, None, **queues)
            case "retry":
                await self._start_retry(detail)
            case "error":
                await self._emit(events.ErrorEvent, message=detail.text)
                await self._end_retry(detail.text)
                await self._end_message(
                    {"role": "assistant", "finish_reason": "error", "error_message": detail.text}
                )
            case "compaction_before":
                await announce(session_events.CompactionStartEvent(reason=detail.reason))
            case "compaction_after":
                again = detail.reason == "overflow"
                await announce(
                    session_events.CompactionEndEvent(reason=detail.reason, will_retry=again)
                )

    async def _emit(
        self,
        kind: type[WireModel],
        by_generation: Callable[[Generation], dict[str, Any] | None] | None = None,
        /,
        **fields: Any,
    ) -> None:
        """`by_generation` gives further fields, or None if that generation has no such event."""

        def build(generation: Generation) -> object:
            more = by_generation(generation) if by_generation else {}
            return None if more is None else shaped(kind, generation)(**fields, **more)

        await self._hooks.observe(kind.model_fields["type"].default, build)

    async def _emit_message(self, kind: type[WireModel], record: Record, **fields: Any) -> None:
        second_only = record["role"] == "tool" or "error_message" in record

        def message(generation: Generation) -> dict[str, Any] | None:
            if second_only and generation is Generation.FIRST:
                return None
            return {"message": to_message(record, generation)}

        await self._emit(kind, message, **fields)

    async def _end_message(self, record: Record) -> None:
        self._run_messages.append(record)
        self._step_messages.append(record)
        if record["role"] == "assistant":
            await self._reply.finish(record)
        await self._emit_message(events.MessageEndEvent, record)
        if record["role"] == "assistant":
            await self._end_retry(None)

    async def _end_step(self, step: int) -> None:
        def messages(generation: Generation) -> dict[str, Any]:
            def of(role: str) -> list[Any]:
                return [to_message(r, generation) for r in self._step_messages if r["role"] == role]

            return {"message": next(reversed(of("assistant")), None), "tool_results": of("tool")}

        await self._emit(events.TurnEndEvent, messages, **_numbers(step))

    async def _end_run(self) -> None:
        await self._end_retry("cancelled")
        records, self._run_messages = self._run_messages, []
        await self._emit(
            session_events.SessionAgentEndEvent,
            lambda generation: {"messages": [to_message(r, generation) for r in records]},
        )
        await self._emit(session_events.AgentSettledEvent)

    async def _start_retry(self, detail: agent_pb2.EventDetail) -> None:
        self._reply.reset()
        self._attempt = detail.attempt
        counts = {"attempt": detail.attempt, "max_attempts": detail.max_attempts}
        seconds, reason = detail.delay_seconds, detail.text
        await self._emit(events.RetryEvent, None, delay_seconds=seconds, message=reason, **counts)
        await self._emit(
            session_events.AutoRetryStartEvent,
            None,
            delay_ms=round(seconds * 1000),
            error_message=reason,
            **counts,
        )

    async def _end_retry(self, error: str | None) -> None:
        if attempt := self._attempt:
            self._attempt = 0
            await self._emit(
                session_events.AutoRetryEndEvent,
                success=error is None,
                attempt=attempt,
                final_error=error,
            )

    async def _report_tool(self, request: agent_pb2.HandleEventRequest) -> None:
        ended = request.event == "tool_execution_end"
        call = request.payload.after_tool_exec if ended else request.payload.before_tool_exec
        name, details = python_name(call.tool_name), parse_details(request.detail.details_json)
        fields: dict[str, Any] = {"tool_call_id": call.call_id, "tool_name": name}
        if ended:
            result = request.payload.after_tool_exec
            outcome = ToolOutcome(result.result, result.is_error, details)
            await self._emit(
                events.ToolExecutionEndEvent,
                lambda generation: {"result": outcome.as_result(generation, name, call.call_id)},
                is_error=outcome.is_error,
                **fields,
            )
            return
        fields["args"] = python_arguments(name, call.arguments)
        if request.event == "tool_execution_start":
            tool_call = ToolCall(id=call.call_id, name=name, arguments=fields["args"])
            await self._emit(events.ToolExecutionStartEvent, tool_call=tool_call, **fields)
            return
        partial = ToolOutcome(request.detail.text, details=details)
        await self._emit(
            events.ToolExecutionUpdateEvent,
            lambda generation: {
                "partial_result": partial.as_result(generation, name, call.call_id)
            },
            message=partial.text,
            data=details,
            **fields,
        )


def _numbers(step: int) -> dict[str, Any]:
    return {"turn": step, "turn_index": step - 1}
