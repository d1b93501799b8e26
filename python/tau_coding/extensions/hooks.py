"""Calls handlers, one by one, and combines what they return."""

import asyncio
import json
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from tau_agent.generation import Generation
from tau_agent.types import JSONValue
from tau_coding.extensions.extension import Subscription, generation_of_event
from tau_coding.extensions.failures import FAULTS, summarize
from tau_coding.extensions.outcome import ToolOutcome
from tau_coding.extensions.payloads import (
    AGENT_EVENT_WILDCARD,
    InputEvent,
    InputHookResult,
    ToolCallHookEvent,
    ToolCallHookResult,
    ToolResultHookEvent,
    ToolResultHookResult,
)
from tau_coding.extensions.registry import Diagnostics, Registry, to_json

Reply = TypeVar("Reply")
Arguments = Mapping[str, JSONValue]
_VERDICTS = (dict, InputHookResult, ToolCallHookResult, ToolResultHookResult)


@dataclass(frozen=True)
class InputHookOutcome:
    handled: bool
    text: str
    message: str | None = None


@dataclass(frozen=True)
class ToolCallVerdict:
    # None when they are unchanged.
    arguments: Arguments | None = None
    # Set when the call is blocked.
    reason: str | None = None
    # A handler failed; it did not decide.
    is_failure: bool = False


class Hooks:
    """A handler that fails is diagnosed and skipped, except that in `tool_call` it blocks."""

    def __init__(self, registry: Registry, diagnostics: Diagnostics) -> None:
        self._registry = registry
        self._diagnostics = diagnostics

    async def tell(self, name: str, event: object) -> None:
        """Sends a lifecycle event, which `agent_event` does not see."""
        for subscription in self._registry.subscribed(name):
            await self._tell(subscription, event)

    async def observe(self, name: str, build: Callable[[Generation], object | None]) -> None:
        """`build` makes the event in a generation's shape, or gives None if it has none there."""
        only, build = generation_of_event(name), cache(build)
        listeners = self._registry.subscribed(name) + [
            subscription
            for subscription in self._registry.subscribed(AGENT_EVENT_WILDCARD)
            if only in (None, subscription.generation)
        ]
        for subscription in listeners:
            if (event := build(only or subscription.generation)) is not None:
                await self._tell(subscription, event)

    async def announce(self, event: Any) -> None:
        """Like `observe`, for an event that has one shape."""
        await self.observe(event.type, lambda generation: event)

    async def input(self, text: str, source: str, behavior: str | None) -> InputHookOutcome:
        for subscription in self._registry.subscribed("input"):
            try:
                reply = await _ask(
                    subscription, InputEvent(text, source, behavior), InputHookResult
                )
                match reply:
                    case None | InputHookResult("continue", None, None):
                        pass
                    case InputHookResult("handled", _, str() | None):
                        return InputHookOutcome(True, text, reply.message)
                    case InputHookResult("transform", str(new_text), message):
                        text = new_text
                        if message is not None:
                            raise ValueError("message is ignored unless the action is 'handled'")
                    case _:
                        raise ValueError(
                            f"{reply} is ignored: the action 'transform' goes with text, "
                            "'handled' with message, and 'continue' with neither"
                        )
            except FAULTS as error:
                self._failed(subscription, error)
        return InputHookOutcome(False, text)

    async def tool_call(self, name: str, arguments: Arguments) -> ToolCallVerdict:
        """A handler whose arguments a later one changed is asked again, and may only block."""
        original = current = to_json(arguments)
        approved: dict[Subscription, str] = {}
        for subscription in self._registry.subscribed("tool_call"):
            answer = await self._judge(subscription, name, current)
            if isinstance(answer, ToolCallVerdict):
                return answer
            current = approved[subscription] = answer
        for subscription, seen in approved.items():
            if seen != current:
                answer = await self._judge(subscription, name, current)
                if isinstance(answer, ToolCallVerdict):
                    return answer
        return ToolCallVerdict(None if current == original else json.loads(current))

    async def tool_result(
        self, name: str, call_id: str, arguments: Arguments, outcome: ToolOutcome
    ) -> ToolOutcome:
        for subscription in self._registry.subscribed("tool_result"):
            result = outcome.as_result(subscription.generation, name, call_id)
            event = ToolResultHookEvent(name, deepcopy(arguments), result)
            try:
                if reply := await _ask(subscription, event, ToolResultHookResult):
                    outcome = _rewritten(outcome, reply)
            except FAULTS as error:
                self._failed(subscription, error)
        return outcome

    async def _judge(
        self, subscription: Subscription, name: str, arguments: str
    ) -> ToolCallVerdict | str:
        """Gives a block, or the JSON of the arguments that the handler lets pass."""
        owner = subscription.extension.name
        event = ToolCallHookEvent(name, json.loads(arguments))
        try:
            reply = await _ask(subscription, event, ToolCallHookResult) or ToolCallHookResult()
            if reply.block:
                return ToolCallVerdict(reason=f"{reply.reason or 'denied'} (extension {owner})")
            # A change made in place counts, as it does in the Python Tau.
            passed = event.arguments if reply.arguments is None else reply.arguments
            if not isinstance(passed, Mapping):
                raise TypeError(f"arguments must be a mapping, not {type(passed).__name__}")
            return to_json(passed)
        except FAULTS as error:
            self._failed(subscription, error)
            reason = (
                f"the tool_call handler of the extension {owner} failed: {summarize(error)}. "
                f"Mend or remove {subscription.extension.path}, then /reload"
            )
            return ToolCallVerdict(reason=reason, is_failure=True)

    async def _tell(self, subscription: Subscription, event: object) -> None:
        try:
            reply = await _call(subscription, event)
        except FAULTS as error:
            self._failed(subscription, error)
            return
        if isinstance(reply, _VERDICTS):
            self._diagnostics.warn(
                subscription.extension,
                f"the {type(reply).__name__} from its {subscription.event} handler is ignored: "
                "only input, tool_call and tool_result take a reply",
            )

    def _failed(self, subscription: Subscription, error: BaseException) -> None:
        self._diagnostics.failed(subscription.extension, f"the {subscription.event} handler", error)


async def _call(subscription: Subscription, event: object) -> object:
    try:
        return await subscription.call(event)
    except asyncio.CancelledError as error:
        task = asyncio.current_task()
        if task is None or task.cancelling():
            raise
        raise RuntimeError("it awaited a task that had been cancelled") from error


async def _ask(subscription: Subscription, event: object, kind: type[Reply]) -> Reply | None:
    reply = await _call(subscription, event)
    if reply is None or isinstance(reply, kind):
        return reply
    raise TypeError(f"it returned {type(reply).__name__}, not {kind.__name__} or None")


def _rewritten(outcome: ToolOutcome, reply: ToolResultHookResult) -> ToolOutcome:
    text = outcome.text if reply.content is None else reply.content
    if not isinstance(text, str):
        raise TypeError(f"content must be a str, not {type(text).__name__}")
    if reply.details is not None:
        details = json.loads(to_json(reply.details))
    else:
        # Details may repeat text that the handler has taken out.
        details = outcome.details if outcome.text in text else None
    return ToolOutcome(text, outcome.is_error if reply.ok is None else not reply.ok, details)
