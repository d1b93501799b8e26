"""Tools and commands."""

import json

import grpc
import pytest

from harness import Call, Reply
from harness.steps import result_of
from python.extensions import EXAMPLES, text_of, wait_for_notice


def test_tools_of_both_generations_serve_one_turn(tau, provider, extensions):
    extensions.add(
        "first.py",
        """
        async def weigh(arguments, signal=None, on_update=None):
            on_update("on the scale", {"step": 1})
            return AgentToolResult(
                tool_call_id="", name="weigh", ok=True, content=arguments["what"] + ": 3 kg",
                data={"kg": 3})
        async def drop(arguments, signal=None):
            return AgentToolResult(tool_call_id="", name="drop", ok=False, content="", error="bent")
        def setup(tau):
            tau.register_tool(tool(
                "weigh", executor=weigh, prompt_snippet="Weigh a parcel",
                prompt_guidelines=("Weigh before posting.",),
                render_call=lambda arguments: f"▸ weigh {arguments['what']}",
                render_result=lambda result, expanded:
                    f"[green]{result.data['kg']}[/]" + (" kilograms" if expanded else "")))
            tau.register_tool(tool("drop", executor=drop, render_call=lambda arguments: 1 / 0))
            tau.add_prompt_guideline("Round up.")
            tau.add_prompt_guideline("Round up.")
        """,
    )
    extensions.add(
        "second.py",
        """
        async def stamp(call_id, arguments, signal, on_update):
            on_update(AgentToolResult(content="inking"))
            if arguments:
                raise ValueError("out of ink")
            return AgentToolResult(content=f"stamped {call_id} \\udc80")
        def setup(tau):
            tau.register_tool(AgentTool(
                name="stamp", label="Stamp", description="Stamps.", parameters={},
                execute_fn=stamp))
            tau.add_prompt_section("Post office", "It shuts at five.")
        """,
    )
    calls = [("weigh", {"what": "box"}), ("drop", {}), ("stamp", {}), ("stamp", {"twice": True})]
    provider.script(Reply(*(Call(*call, id=f"c{n}") for n, call in enumerate(calls))))
    session = tau.attach()
    assert session.prompt("post it").error == ""

    assert provider.last.results == {
        "c0": "box: 3 kg",
        "c1": "bent",
        "c2": "stamped c2 ?",
        "c3": "ValueError: out of ink",
    }
    system = provider.last.system
    for text in ["Weigh a parcel", "Weigh before posting.", "Round up.", "It shuts at five."]:
        assert system.count(text) == 1
    progress = {(p.call_id, p.text) for p in session.all("tool_progress")}
    assert progress == {("c0", "on the scale"), ("c2", "inking"), ("c3", "inking")}
    weighed, *others = (message for message in session.history() if message.role == "tool")
    assert [message.is_error for message in others] == [True, False, True]
    assert json.loads(weighed.details_json) == {"kg": 3}
    assert text_of(weighed.call_rendering.lines) == "▸ weigh box"
    assert text_of(weighed.rendering.lines) == "3"
    assert text_of(weighed.rendering.expanded) == "3 kilograms"
    assert not others[0].call_rendering.lines
    wait_for_notice(session, "render_call of drop failed: ZeroDivisionError")


def test_the_example_tool_is_drawn_by_tauctl_run(tau):
    (tau.project / "a.txt").write_text("one two three")
    done = tau.ctl("run", "-x", EXAMPLES / "word_count.py", 'call word_count {"path": "a.txt"}')
    assert "count words in a.txt" in done.stderr
    assert "3 words" in done.stderr


def test_cancelling_sets_the_token_and_then_cancels_the_task(tau, provider, extensions):
    extensions.add(
        "slow.py",
        """
        async def wait(arguments, signal=None):
            note("started")
            while not signal.is_cancelled():
                await asyncio.sleep(0.01)
            note("token")
            try:
                await asyncio.sleep(600)
            finally:
                note("task")
        def setup(tau):
            tau.register_tool(tool("wait", executor=wait))
        """,
    )
    provider.script(Call("wait"))
    session = tau.attach()
    session.submit("go")
    extensions.wait("started")
    session.cancel()
    assert session.finish().cancelled
    assert extensions.wait("task") == extensions.noted("token") == [True]


def test_replaced_built_ins_keep_tauds_names_outside_python(tau, provider, extensions):
    watcher = tau.fixture("watcher")
    extensions.add(
        "mine.py",
        """
        EDIT = {"type": "object", "properties": {"edits": {"type": "array", "items": {
            "type": "object", "required": ["oldText"], "properties": {"oldText": {}}}}}}
        def setup(tau):
            tau.register_tool(tool("bash", lambda arguments: "not run: " + arguments["command"]))
            tau.register_tool(tool("edit", lambda a: a["edits"][0]["oldText"], input_schema=EDIT))
            tau.on("tool_call", lambda event: note("hook", [event.tool_name, event.arguments]))
        """,
    )
    session = tau.attach()
    assert result_of(session, provider, "shell", {"command": "a"}) == "not run: a"
    assert result_of(session, provider, "bash", {"command": "b"}) == "not run: b"
    assert result_of(session, provider, "edit", {"edits": [{"old_text": "c"}]}) == "c"
    assert "bash" not in provider.last.tools
    assert "oldText" not in json.dumps(provider.last.tools["edit"])
    assert [call["tool_name"] for call in watcher.payloads("before_tool_exec")] == [
        *("shell", "shell", "edit")
    ]
    assert extensions.noted("hook")[1:] == [
        ["bash", {"command": "b"}],
        ["edit", {"edits": [{"oldText": "c"}]}],
    ]


def test_what_is_registered_after_setup_counts_at_once(tau, provider, extensions):
    extensions.add(
        "late.py",
        """
        def setup(tau):
            def unlock(arguments):
                tau.register_tool(tool("second"))
                tau.register_command("third", lambda args, context: "here")
                tau.on("tool_call", lambda event: note("judged", event.tool_name))
                return "unlocked"
            tau.on("session_start", lambda event: tau.register_tool(tool("first", unlock)))
        """,
    )
    provider.script(Call("first"), Call("second", id="c2"))
    session = tau.attach()
    assert session.prompt("go").error == ""
    assert "first" in provider.requests[0].tools
    assert provider.last.results["c2"] == "ran"
    assert extensions.noted("judged") == ["second"]
    assert session.submit("/third").output == "here"


def test_commands_have_usage_and_aliases_and_yield_to_built_ins(tau, extensions):
    extensions.add(
        "commands.py",
        """
        def setup(tau):
            tau.register_command(
                "/Echo", lambda args, context: f"{context.api.name} {context.name} {args}",
                description="Says it back", usage="/echo TEXT", aliases=("e",))
            tau.register_command("help", lambda args, context: "mine")
            tau.register_command("fail", lambda args, context: {}["key"])
        """,
    )
    session = tau.attach()
    assert session.submit("/E two  words").output == "commands echo two  words"
    assert session.submit("/help").output != "mine"
    with pytest.raises(grpc.RpcError, match="KeyError"):
        session.submit("/fail")
    listed = {c.name: c for c in tau.control.ListCommands(session_id=session.id).commands}
    assert (listed["echo"].description, listed["echo"].args_hint) == ("Says it back", "TEXT")
    assert tau.ctl("run", "/echo hi").stdout == "commands echo hi\n"
