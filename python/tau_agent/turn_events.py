"""The two events that tau_coding.extensions exports, apart so that it need not import them all."""

from typing import Literal

from pydantic import SerializeAsAny

from tau_agent.generation import WireModel
from tau_agent.messages import AgentMessage, ToolResultMessage


class _TurnEvent(WireModel):
    # From 1 in each run.
    turn: int = 1
    # From 0 in each run.
    turn_index: int = 0


class TurnStartEvent(_TurnEvent):
    type: Literal["turn_start"] = "turn_start"
    timestamp: int = 0


class TurnEndEvent(_TurnEvent):
    type: Literal["turn_end"] = "turn_end"
    message: AgentMessage | None = None
    tool_results: list[SerializeAsAny[ToolResultMessage]] = []
