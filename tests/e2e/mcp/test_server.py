"""`tauctl mcp`, with the official Python SDK's client, and with lines that no client would send."""

import asyncio
import json
import subprocess

import pytest

from harness import BIN, PATIENCE, REPO, wait_for
from harness.steps import reply, tool
from mcp import Client, MCPError, StdioServerParameters

REVISIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def converse(tau, talk, *flags, **options):
    """Runs `await talk(client)` against a new `tauctl mcp`."""
    tau.start()
    server = StdioServerParameters(
        command=str(BIN / "tauctl"), args=["mcp", *flags], env=tau.env, cwd=tau.project
    )

    async def run():
        async with asyncio.timeout(PATIENCE * 2), Client(server, **options) as client:
            await talk(client)

    asyncio.run(run())


async def names(client):
    return [listed.name for listed in (await client.list_tools()).tools]


async def outcome(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    return result.is_error, result.content[0].text


class Lines:
    """`tauctl mcp`, spoken to line by line."""

    def __init__(self, tau):
        tau.start()
        self.process = tau.spawn("mcp", stdin=subprocess.PIPE, bufsize=1)

    def send(self, method, id=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": {"_meta": META, **params}}
        self.write(json.dumps(message if id is None else {**message, "id": id}))

    def write(self, line):
        print(line, file=self.process.stdin)

    def read(self):
        return json.loads(self.process.stdout.readline())


@pytest.mark.parametrize("mode", REVISIONS)
def test_a_client_lists_and_calls_tools_through_the_hooks(tau, mode):
    hooks = {
        "before_tool_exec": [
            {"append": {"who": "!"}},
            reply("nobody", block_tool_execution=True, block_reason="not allowed"),
        ],
        "after_tool_exec": reply("secret", modified_tool_result="hidden"),
    }
    tau.fixture("hooks", on=hooks)
    owner = tau.fixture("owner", tools=[tool("greet", who="string"), {"name": "no.arguments"}])

    async def talk(client):
        assert (client.protocol_version, client.server_info.name) == (REVISIONS[mode], "taud")
        greet, bare = (await client.list_tools()).tools
        assert (greet.name, greet.description) == ("greet", "The tool greet.")
        assert greet.input_schema["properties"] == {"who": {"type": "string"}}
        assert (bare.name, bare.input_schema["type"]) == ("no_arguments", "object")

        assert await outcome(client, "greet", who="é\n") == (False, '{"who":"é\\n!"}')
        assert await outcome(client, "greet", who="secret") == (False, "hidden")
        failed, reason = await outcome(client, "greet", who="nobody")
        assert failed and "not allowed" in reason
        assert not (await client.call_tool("no_arguments")).is_error

    converse(tau, talk, mode=mode)
    assert len(owner.calls("tool:greet")) == 2
    assert tau.json("sessions") == []
    assert owner.wait_for_calls("session_shutdown")


def test_built_in_tools_are_served_only_when_asked_for(tau):
    async def refused(client):
        assert await names(client) == []
        for name in ("shell", "bash"):
            with pytest.raises(MCPError, match="Unknown tool"):
                await client.call_tool(name, {"command": "touch made"})

    async def served(client):
        failed, output = await outcome(client, "shell", command="pwd")
        assert (failed, output.strip()) == (False, str(tau.project))

    converse(tau, refused)
    assert not (tau.project / "made").exists()
    converse(tau, served, "--builtins")


def test_python_extensions_lend_their_tools_and_their_guards(tau):
    examples = REPO / "examples/extensions"

    async def talk(client):
        assert "word_count" in await names(client)
        failed, reason = await outcome(client, "shell", command="git clean --dry-run")
        assert failed and "has not agreed" in reason

    extensions = ("-x", str(examples / "word_count.py"), "-x", str(examples / "ask_first.py"))
    converse(tau, talk, "--builtins", *extensions)


def test_a_subscriber_hears_that_a_reload_changed_the_tools(tau):
    plugin = tau.fixture("owner", tools=[tool("old")])

    async def talk(client):
        assert await names(client) == ["old"]
        async with client.listen(tools_list_changed=True) as changes:
            plugin.update(tools=[tool("new")])
            tau.ctl("reload")
            await anext(changes)
        assert await names(client) == ["new"]

    converse(tau, talk)


def test_a_client_of_the_older_revision_hears_it_too(tau):
    changed = asyncio.Event()

    async def notice(message):
        if message.method == "notifications/tools/list_changed":
            changed.set()

    async def talk(client):
        assert await names(client) == []
        tau.fixture("owner", tools=[tool("new")])
        tau.ctl("reload")
        await changed.wait()
        assert await names(client) == ["new"]

    converse(tau, talk, mode="legacy", message_handler=notice)


def test_it_outlives_the_daemon(tau):
    tau.fixture("owner", tools=[tool("echo")])

    async def talk(client):
        assert await outcome(client, "echo") == (False, "{}")
        tau.restart()
        assert await outcome(client, "echo") == (False, "{}")

    converse(tau, talk)


def test_calls_overlap_and_a_cancelled_one_gets_no_answer(tau):
    slow = {"tool:slow": {"wait": "never"}}
    plugin = tau.fixture("owner", tools=[tool("slow"), tool("quick")], on=slow)
    server = Lines(tau)
    server.send("tools/call", "a", name="slow")
    plugin.wait_for_calls("tool:slow")
    server.send("tools/call", 2, name="quick")
    assert server.read()["id"] == 2

    server.send("notifications/cancelled", requestId="a")
    assert wait_for(lambda: plugin.results("tool:slow")) == [{"canceled": True}]
    assert server.process.communicate(timeout=PATIENCE)[0] == ""
    assert server.process.returncode == 0


def test_closing_the_input_cancels_what_runs(tau):
    plugin = tau.fixture("owner", tools=[tool("slow")], on={"tool:slow": {"wait": "never"}})
    tau.configure(host={"tool_timeout": "1h"})
    server = Lines(tau)
    server.send("tools/call", 1, name="slow")
    plugin.wait_for_calls("tool:slow")
    server.process.communicate(timeout=PATIENCE)
    assert wait_for(lambda: plugin.results("tool:slow")) == [{"canceled": True}]


def test_bad_messages_get_errors_and_the_conversation_goes_on(tau):
    server = Lines(tau)
    for line, code in (
        ("{not json", -32700),
        ("[" * 100_000, -32700),
        ("[]", -32600),
        ('{"jsonrpc": "2.0", "id": null, "method": "ping"}', -32600),
        ('"' + "x" * (17 << 20) + '"', -32600),
        ('\r\n{"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": 5}\r', -32602),
    ):
        server.write(line)
        assert server.read()["error"]["code"] == code, line[:60]

    server.send("prompts/list", 1)
    assert server.read()["error"]["code"] == -32601
    server.send("tools/call", 1, name=["no", "string"])
    assert server.read()["error"]["code"] == -32602
    server.send("tools/list", 1, _meta={"io.modelcontextprotocol/protocolVersion": "2026-07-28"})
    assert "clientCapabilities" in server.read()["error"]["message"]
    server.send("tools/list", 1, _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"})
    error = server.read()["error"]
    assert (error["code"], error["data"]["supported"][0]) == (-32022, "2026-07-28")

    for asked, agreed in (("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")):
        server.send("initialize", 1, _meta={}, protocolVersion=asked)
        assert server.read()["result"]["protocolVersion"] == agreed
