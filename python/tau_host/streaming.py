"""Makes the second generation's `message_update` events of taud's deltas."""

from typing import Any, Literal

from tau_agent import provider_events as steps
from tau_agent.events import MessageUpdateEvent
from tau_agent.generation import Generation
from tau_agent.messages import AssistantContent, AssistantMessage, TextContent, ThinkingContent
from tau_coding.extensions.hooks import Hooks
from tau_coding.extensions.registry import to_json
from tau_host.transcript import Record, to_message

_Kind = Literal["text", "thinking"]
_START, _DELTA, _END = range(3)
_STEPS = {
    "text": (steps.TextStartEvent, steps.TextDeltaEvent, steps.TextEndEvent),
    "thinking": (steps.ThinkingStartEvent, steps.ThinkingDeltaEvent, steps.ThinkingEndEvent),
}


class StreamingReply:
    """The assistant message under way. Its tool calls come whole, when it is complete."""

    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self.reset()

    def reset(self) -> None:
        self._blocks: list[AssistantContent] = []
        # The kind and text of the last block, while it grows.
        self._kind: _Kind | None = None
        self._text = ""

    async def add(self, kind: _Kind, delta: str) -> None:
        if kind != self._kind:
            await self._close_block()
            self._kind = kind
            self._blocks.append(_block(kind, ""))
            await self._emit(_STEPS[kind][_START])
        self._text += delta
        self._blocks[-1] = _block(kind, self._text)
        await self._emit(_STEPS[kind][_DELTA], delta=delta)

    async def finish(self, record: Record) -> None:
        await self._close_block()
        message = to_message(record, Generation.SECOND)
        assert isinstance(message, AssistantMessage)
        for call in message.tool_calls:
            self._blocks.append(call)
            await self._emit(steps.ToolCallStartEvent)
            await self._emit(steps.ToolCallDeltaEvent, delta=to_json(call.arguments))
            await self._emit(steps.ToolCallEndEvent, tool_call=call)
        self.reset()

    async def _close_block(self) -> None:
        if self._kind:
            await self._emit(_STEPS[self._kind][_END], content=self._text)
        self._kind, self._text = None, ""

    async def _emit(self, kind: Any, **fields: object) -> None:
        def build(generation: Generation) -> MessageUpdateEvent:
            partial = AssistantMessage(content=list(self._blocks))
            step = kind(content_index=len(self._blocks) - 1, partial=partial, **fields)
            return MessageUpdateEvent(message=partial, assistant_message_event=step)

        await self._hooks.observe("message_update", build)


def _block(kind: _Kind, text: str) -> AssistantContent:
    return TextContent(text=text) if kind == "text" else ThinkingContent(thinking=text)
