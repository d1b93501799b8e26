"""A tool: the model can count the words of a file, and the chat draws the call and the result."""

import asyncio
from pathlib import Path

from rich.markup import escape

from tau_agent.tools import AgentTool, AgentToolResult


def setup(tau):
    async def count(call_id, arguments, signal, on_update):
        path = tau.context.cwd / Path(arguments["path"]).expanduser()
        on_update(AgentToolResult(content=f"Reading {path.name}"))
        words = len((await asyncio.to_thread(path.read_bytes)).split())
        return AgentToolResult(content=f"{words} words", details={"words": words})

    def draw_result(result, *, expanded):
        return f"[bold]{result.details['words']:,}[/] words" if result.details else None

    tau.register_tool(
        AgentTool(
            name="word_count",
            label="Word count",
            description="Counts the words in a text file.",
            parameters={
                "type": "object",
                "properties": {"path": {"type": "string"}},
                "required": ["path"],
            },
            execute_fn=count,
            prompt_snippet="Count the words in a file without reading it",
            render_call=lambda arguments: f"▸ count words in {escape(arguments['path'])}",
            render_result=draw_result,
        )
    )
