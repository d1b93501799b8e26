"""The benchmarks' tool, as an extension that both taud and the Python Tau load."""

from typing import Any

from tau_agent.messages import TextContent  # type: ignore[import-not-found]
from tau_agent.tools import AgentTool, AgentToolResult  # type: ignore[import-not-found]

SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


async def shout(call_id: str, arguments: Any, signal: Any = None, on_update: Any = None) -> Any:
    return AgentToolResult(content=[TextContent(text=arguments["text"].upper())])


def setup(tau: Any) -> None:
    tau.register_tool(
        AgentTool(
            name="shout",
            label="Shout",
            description="Upper-cases a text.",
            parameters=SCHEMA,
            execute_fn=shout,
        )
    )
