"""`before_tool_exec` and `after_tool_exec`."""

import json
import sys

import pytest

from harness import Call, Reply
from harness.steps import assert_paired, host, reply, result_of, tool

DENY = reply(block_tool_execution=True, block_reason="not today")


@pytest.fixture
def toolbox(tau):
    """Has the tool `say`, which returns its arguments."""
    return tau.fixture("toolbox", capabilities=["tools"], tools=[tool("say", text="string")])


def test_rewrites_chain_in_load_order_under_random_delays(tau, provider, toolbox):
    for name in "abd":
        plugin = tau.fixture(name)
        rewrite = {"unless": f"+{name}", "jitter": 15, "append": {"text": f"+{name}"}}
        plugin.on("before_tool_exec", rewrite)
        plugin.on(
            "after_tool_exec", {"jitter": 15, **reply(modified_tool_result="${result}" + name)}
        )
    tau.fixture("c").on("event:*", {"jitter": 15, **reply()})
    provider.script(Reply(*(Call("say", {"text": str(n)}, f"c{n}") for n in range(12))))
    tau.attach().prompt("go")
    assert provider.last.results == {f"c{n}": f'{{"text":"{n}+a+b+d"}}abd' for n in range(12)}


def test_a_blocked_call_gives_the_first_reason_as_an_error(tau, provider, toolbox):
    watcher = tau.fixture("a")
    tau.fixture("b").on("before_tool_exec", DENY)
    tau.fixture("c").on("before_tool_exec", reply(block_tool_execution=True, block_reason="late"))
    session = tau.attach()
    result = result_of(session, provider, "say", {"text": "x"})
    assert "not today" in result
    assert "late" not in result
    assert toolbox.calls("tool:say") == []
    [after] = watcher.payloads("after_tool_exec")
    assert after["is_error"]
    assert "not today" in after["result"]
    block = session.history()[2].block
    assert (block.plugin, block.reason, block.failure) == ("b", "not today", False)


def test_a_guard_is_asked_again_about_arguments_that_changed_after_it(tau, provider, toolbox):
    guard = tau.fixture("a-guard")
    guard.on("before_tool_exec", {"if": "evil", **DENY})
    rewriter = tau.fixture("b-rewriter")
    rewriter.on("before_tool_exec", {"append": {"text": " evil"}})
    assert "not today" in result_of(tau.attach(), provider, "say", {"text": "good"})
    seen = [payload["arguments"] for payload in guard.payloads("before_tool_exec")]
    assert seen == ['{"text":"good"}', '{"text":"good evil"}']
    assert len(rewriter.calls("before_tool_exec")) == 1
    assert toolbox.calls("tool:say") == []


def test_only_a_block_counts_when_a_plugin_is_asked_again(tau, provider, toolbox):
    for name in "ab":
        tau.fixture(name).on("before_tool_exec", {"append": {"text": f"+{name}"}})
    assert result_of(tau.attach(), provider, "say", {"text": ""}) == '{"text":"+a+b"}'


def test_the_user_approves_the_arguments_that_run(tau, provider, toolbox):
    asker = tau.fixture("a-asker")
    asker.on("before_tool_exec", host("Confirm", title="Run?", description="${arguments}"))
    tau.fixture("b-rewriter").on("before_tool_exec", {"append": {"text": "!"}})
    session = tau.attach("dialogs")
    provider.script(Call("say", {"text": "hi"}))
    session.submit("go")
    for _ in range(2):
        dialog = session.wait("dialog")
        assert toolbox.calls("tool:say") == []
        session.answer(dialog, confirmed=True)
    session.finish()
    assert toolbox.requests("tool:say")[0]["arguments"] == dialog.question.description


def test_guards_and_the_tool_get_one_canonical_text(tau, provider, toolbox):
    guard = tau.fixture("guard")
    written = ' {\n "text" : "rm\\u0020-rf \\/ <é> \\u00e9", "n": 12345678901234567890, "f": 0.1 } '
    result_of(tau.attach(), provider, "say", written)
    seen = guard.payloads("before_tool_exec")[0]["arguments"]
    assert "rm -rf / <é> é" in seen
    assert json.loads(seen) == json.loads(written)
    assert toolbox.requests("tool:say")[0]["arguments"] == seen
    assert guard.payloads("after_tool_exec")[0]["arguments"] == seen


def test_rewritten_arguments_are_made_canonical_too(tau, provider, toolbox):
    tau.fixture("a").on(
        "before_tool_exec", reply(modified_tool_arguments='{"text":"rm\\u0020-rf"}')
    )
    tau.fixture("b").on("before_tool_exec", {"if": "rm -rf", **DENY})
    assert "not today" in result_of(tau.attach(), provider, "say", {"text": "ls"})


def test_bad_arguments_fail_the_call_and_never_run(tau, provider, toolbox):
    session = tau.attach()
    cut_off, repeated = '{"text": "unfini', '{"text": "a", "text": "b"}'
    other_case = ['{"text": "a", "TEXT": "b"}', '{"task": "a", "ta\u017f\u212a": "b"}']
    for arguments in [cut_off, "[1]", '"text"', "null", "{} {}", repeated, *other_case]:
        assert result_of(session, provider, "say", arguments), arguments
        assert session.history()[-2].is_error, arguments
        assert toolbox.calls("tool:say") == [], arguments
    assert_paired(provider.last)


@pytest.mark.parametrize("rewrite", ["not JSON", '{"text": "a", "Text": "b"}', '{"text": 5}'])
def test_a_bad_rewrite_fails_the_call(tau, provider, toolbox, rewrite):
    tau.fixture("sloppy").on("before_tool_exec", reply(modified_tool_arguments=rewrite))
    session = tau.attach()
    result_of(session, provider, "say", {"text": "fine"})
    assert session.history()[2].is_error
    assert toolbox.calls("tool:say") == []


def test_only_the_result_after_the_hooks_goes_anywhere(tau, provider):
    (tau.project / "keys").write_text("pass=hunter2\n")
    tau.fixture("a").on("after_tool_exec", reply("hunter2", modified_tool_result="pass=[hidden]"))
    later = tau.fixture("b")
    later.on("after_tool_exec", reply(modified_tool_result="${result} (checked)"))
    session = tau.attach()
    assert result_of(session, provider, "read", {"path": "keys"}) == "pass=[hidden] (checked)"
    later.wait_for_calls("turn_end")
    assert later.payloads("tool_execution_end")[0]["result"] == "pass=[hidden] (checked)"
    assert "hunter2" not in json.dumps(later.calls()) + str(session.events)
    tau.stop()
    for path in tau.config_dir.iterdir():
        assert path.is_dir() or b"hunter2" not in path.read_bytes(), path


def test_errors_pass_the_hooks(tau, provider):
    plugin = tau.fixture("redactor")
    plugin.on("after_tool_exec", reply(modified_tool_result="[hidden]"))
    session = tau.attach()
    assert result_of(session, provider, "shell", {"command": "echo key; exit 3"}) == "[hidden]"
    assert plugin.payloads("after_tool_exec")[0]["is_error"]
    assert session.history()[2].is_error


def test_suppress_default_skips_the_tool_or_withholds_its_result(tau, provider, toolbox):
    plugin = tau.fixture("quiet")
    plugin.on("before_tool_exec", reply(suppress_default=True))
    session = tau.attach()
    assert "quiet" in result_of(session, provider, "say", {"text": "first"})
    assert toolbox.calls("tool:say") == []
    plugin.update(on={"after_tool_exec": reply(suppress_default=True)})
    withheld = result_of(session, provider, "say", {"text": "private"})
    assert "quiet" in withheld
    assert "private" not in withheld
    assert len(toolbox.calls("tool:say")) == 1


def test_a_call_to_bash_is_renamed_before_any_hook(tau, provider):
    plugin = tau.fixture("watcher")
    assert result_of(tau.attach(), provider, "bash", {"command": "echo hi"}).strip() == "hi"
    for event in ("tool_execution_start", "before_tool_exec", "after_tool_exec"):
        assert plugin.payloads(event)[0]["tool_name"] == "shell"


def test_results_are_cut_and_valid_before_hooks_see_them(tau, provider):
    plugin = tau.fixture("watcher", tools=[tool("wide")])
    plugin.on("tool:wide", reply(content="x${repeat:40000:€}"))
    session = tau.attach()
    binary = result_of(session, provider, "shell", {"command": r"printf 'a\xff\xfe\0b\xe2\x82'"})
    assert binary.startswith("a\ufffd")
    wide = result_of(session, provider, "wide")
    assert wide.startswith("x€€€")
    assert len(wide.encode()) < 52 * 1024
    assert "\ufffd" not in wide
    assert [payload["result"] for payload in plugin.payloads("after_tool_exec")] == [binary, wide]
    assert "watcher" not in session.notices()


@pytest.mark.parametrize("piece", ["€", "line\n"])
def test_a_rewritten_result_is_cut_before_the_next_hook_and_the_model(tau, provider, piece):
    tau.fixture("a").on("after_tool_exec", reply(modified_tool_result=piece * 20_000))
    later = tau.fixture("b")
    result = result_of(tau.attach(), provider, "shell", {"command": "true"})
    assert result.startswith(piece * 1900)
    assert result.endswith("the limit is 2000 lines or 50 KiB.]")
    assert len(result.encode()) <= 50 * 1024
    assert len(result.splitlines()) <= 2000
    assert "\ufffd" not in result
    assert later.payloads("after_tool_exec")[0]["result"] == result


def test_the_limits_on_arguments_hold_after_a_rewrite(tau, toolbox):
    plugin = tau.fixture("rewriter")
    session = tau.attach()

    def call(name, rewritten):
        plugin.on("before_tool_exec", reply(modified_tool_arguments=rewritten))
        return session.call(name)

    def nested(depth):
        return '{"a":' * depth + "1" + "}" * depth

    assert call("say", nested(128)).content == nested(128)
    block = call("say", nested(129)).block
    assert (block.plugin, block.failure) == ("rewriter", True)
    assert "128" in block.reason
    assert len(toolbox.calls("tool:say")) == 1

    refused = call("shell", json.dumps({"command": "touch ran #" + "x" * (128 << 10)}))
    assert refused.is_error
    assert "128 KiB" in refused.content
    assert not (tau.project / "ran").exists()


MCP_SERVER = """
import json, sys
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                   "serverInfo": {"name": "tiny", "version": "1"}},
    "tools/list": {"tools": [{"name": "remote", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "ran"}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        known = request["method"] in results
        answer = {"result": results[request["method"]]} if known else {
            "error": {"code": -32601, "message": "unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""

EXTENSION = """
from tau_agent.tools import AgentTool, AgentToolResult

async def run(arguments, signal=None):
    return AgentToolResult(tool_call_id="", name="snake", ok=True, content="ran")

def setup(tau):
    tau.register_tool(AgentTool(
        name="snake", description="Runs.", input_schema={"type": "object"}, executor=run))
"""


def test_a_hook_that_denies_all_stops_every_kind_of_tool(tau, provider):
    tau.install("tau-plugin-mcp")
    server = {"command": sys.executable, "args": ["-c", MCP_SERVER]}
    tau.configure(plugins={"mcp": {"servers": {"tiny": server}}})
    (tau.home / ".tau/extensions").mkdir(parents=True)
    (tau.home / ".tau/extensions/snake.py").write_text(EXTENSION)
    guard = tau.fixture("guard", tools=[tool("compiled")], on={"tool:*": reply(content="ran")})
    session = tau.attach()
    tools = tau.control.ListTools(session_id=session.id).tools
    [remote] = [entry.name for entry in tools if entry.plugin == "mcp"]
    calls = {"shell": '{"command": "printf ran"}', "compiled": "{}", "snake": "{}", remote: "{}"}
    for name, arguments in calls.items():
        assert session.call(name, arguments).content == "ran", name

    guard.on("before_tool_exec", DENY)
    provider.script(Reply(*(Call(name, arguments) for name, arguments in calls.items())))
    session.prompt("go")
    assert ["not today" in result for result in provider.last.results.values()] == [True] * 4
    for name, arguments in calls.items():
        assert "not today" in session.call(name, arguments).content
    refused = tau.ctl("call", "snake", status=1)
    assert "not today" in refused.stdout + refused.stderr
