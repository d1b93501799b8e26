"""An MCP server of the current revision: on stdio, or on HTTP at the loopback port in argv[1]."""

import os
import sys
from pathlib import Path

import anyio
from mcp.server.mcpserver import Context, MCPServer

from mcp import MCPError

server = MCPServer("python")


@server.tool()
def about(ctx: Context) -> str:
    return f"{os.getpid()} {ctx.protocol_version} {(ctx.headers or {}).get('x-key')}"


@server.tool()
async def hang(marker: str) -> str:
    """Adds a line to the marker as it begins, and another if it is cancelled."""
    with Path(marker).open("a", buffering=1) as file:
        file.write("begun\n")
        try:
            await anyio.sleep_forever()
        finally:
            file.write("cancelled\n")


@server.tool(structured_output=False)
def flood() -> str:
    return "x" * (17 << 20)


@server.tool()
def refuse(marker: str, code: int) -> str:
    """Adds a line to the marker, then answers with a protocol error."""
    with Path(marker).open("a") as file:
        file.write("ran\n")
    raise MCPError(code, "payment declined")


@server.tool()
async def grow(ctx: Context) -> str:
    server.add_tool(lambda: "new", name="added")
    await ctx.notify_tools_changed()
    return "grown"


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
