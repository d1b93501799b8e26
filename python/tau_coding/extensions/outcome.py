"""A tool's result, apart from the shape that either generation gives it."""

import json
from copy import deepcopy
from dataclasses import dataclass
from typing import Self

from tau_agent.generation import Generation
from tau_agent.messages import TextContent, text_blocks
from tau_agent.tools import AgentToolResult, FirstAgentToolResult
from tau_agent.types import JSONValue


@dataclass(frozen=True)
class ToolOutcome:
    text: str
    is_error: bool = False
    # The first generation's `data` and `details` together.
    details: JSONValue = None

    @classmethod
    def of(cls, result: AgentToolResult) -> Self:
        if not isinstance(result, FirstAgentToolResult):
            parts = (
                block.text if isinstance(block, TextContent) else f"[{block.mime_type} left out]"
                for block in result.content
            )
            return cls("".join(parts), details=result.details)

        text, data, details = result.content, result.data, result.details
        if not text and data is not None:
            text = json.dumps(data, ensure_ascii=False)
        if not result.ok and result.error and result.error not in text:
            text = f"{text}\n\nError: {result.error}" if text else result.error
        if isinstance(data, dict) and isinstance(details, dict):
            details = data | details
        return cls(text, not result.ok, data if details is None else details)

    def as_result(self, generation: Generation, name: str, call_id: str = "") -> AgentToolResult:
        if generation is Generation.SECOND:
            return AgentToolResult(content=text_blocks(self.text), details=deepcopy(self.details))
        return FirstAgentToolResult(
            tool_call_id=call_id,
            name=name,
            ok=not self.is_error,
            content=self.text,
            data=deepcopy(self.details),
            details=deepcopy(self.details),
            error=self.text if self.is_error else None,
        )
