"""An extension for taud, with one tool and one hook."""

from collections.abc import Mapping

from tau_agent.tools import AgentTool, AgentToolResult
from tau_coding.extensions import ExtensionAPI, ToolCallHookEvent, ToolCallHookResult


async def count_words(
    call_id: str, arguments: Mapping[str, object], signal: object = None, on_update: object = None
) -> AgentToolResult:
    words = str(arguments["text"]).split()
    return AgentToolResult(content=f"{len(words)} words")


def judge_call(event: ToolCallHookEvent, context: object) -> ToolCallHookResult | None:
    if event.tool_name == "bash" and "push --force" in str(event.arguments.get("command")):
        return ToolCallHookResult(block=True, reason="no forced pushes")
    return None


def setup(tau: ExtensionAPI) -> None:
    tau.register_tool(
        AgentTool(
            name="@TOOL@",
            label="Count words",
            description="Counts the words in a text.",
            parameters={
                "type": "object",
                "properties": {"text": {"type": "string"}},
                "required": ["text"],
            },
            execute_fn=count_words,
        )
    )
    tau.on("tool_call", judge_call)
