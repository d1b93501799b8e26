"""How handlers are called, and how their replies combine."""

from asyncio import run
from pathlib import Path
from types import SimpleNamespace

import pytest

from tau_agent import AgentStartEvent, AgentTool, AgentToolResult


async def _echo(arguments, signal=None):
    return AgentToolResult(tool_call_id="", name="echo", ok=True, content=arguments["text"])


ECHO = AgentTool(name="echo", description="Echoes.", input_schema={}, executor=_echo)


def call_echo(runtime, text):
    return run(runtime.compose_tools([ECHO])[0].execute({"text": text}))


def test_input_transforms_chain_until_one_handles(shop):
    runtime = shop.load_sources(
        a="""
        def setup(tau):
            tau.on("input", lambda e: InputHookResult("transform", e.text + "1"))
            tau.on("input", lambda e: 1 / 0)
            tau.on("input", lambda e: InputHookResult(text="misplaced"))
            handled = InputHookResult("handled", message="m")
            tau.on("input", lambda e: handled if e.text == "x1" else None)
            tau.on("input", lambda e: InputHookResult("transform", e.text + "2"))
        """
    )
    assert run(runtime.run_input_hooks("a")).text == "a12"
    outcome = run(runtime.run_input_hooks("x"))
    assert (outcome.handled, outcome.message) == (True, "m")
    assert "ZeroDivisionError" in shop.problems()
    assert "'misplaced'" in shop.problems()
    assert len(runtime.diagnostics) == 2


@pytest.mark.parametrize(
    "rewrite", ["ToolCallHookResult(arguments=new)", "e.arguments.update(new)"]
)
def test_a_guard_is_asked_again_after_a_later_rewrite(shop, rewrite):
    runtime = shop.load_sources(
        a="""
        def setup(tau):
            @tau.on("tool_call")
            def guard(event):
                seen.append(event.arguments["text"])
                return ToolCallHookResult(block=event.arguments["text"] == "BAD", reason="no")
        """,
        b=f"""
        def setup(tau):
            @tau.on("tool_call")
            def shout(e):
                seen.append(e.arguments["text"])
                new = {{"text": e.arguments["text"].upper()}}
                return {rewrite}
        """,
    )
    assert call_echo(runtime, "fine").content == "FINE"
    assert call_echo(runtime, "SAME").content == "SAME"
    blocked = call_echo(runtime, "bad")
    assert (blocked.ok, blocked.content) == (False, "Tool call blocked: no (extension a)")
    assert shop.seen("a") == ["fine", "FINE", "SAME", "bad", "BAD"]
    assert shop.seen("b") == ["fine", "SAME", "bad"]


@pytest.mark.parametrize(
    "body",
    [
        "1 / 0",
        "raise SystemExit",
        "raise asyncio.CancelledError",
        "return {'block': False}",
        "return False",
        "return ToolCallHookResult(arguments='text')",
        "return ToolCallHookResult(arguments={'text': object()})",
    ],
)
def test_a_guard_that_fails_blocks(shop, body):
    runtime = shop.load_sources(
        gate=f"import asyncio\ndef guard(event): {body}\ndef setup(tau): tau.on('tool_call', guard)"
    )
    assert (
        "blocked: the tool_call handler of the extension gate failed"
        in call_echo(runtime, "x").text
    )
    assert runtime.diagnostics[0].name == "gate"


def test_result_rewrites_chain_across_generations(shop):
    runtime = shop.load_sources(
        a="""
        def setup(tau):
            @tau.on("tool_result")
            def exclaim(event):
                return ToolResultHookResult(event.result.content + "!", details={"n": 1})
        """,
        b="""
        def setup(tau):
            tau.on("tool_result", lambda e, c: ToolResultHookResult(e.result.content[0].text + "?"))
            tau.on("tool_result", lambda e, c: "wrong")
            tau.on("tool_result", lambda e: ToolResultHookResult(ok=False))
        """,
    )
    result = call_echo(runtime, "x")
    assert (result.content, result.ok, result.details) == ("x!?", False, {"n": 1})
    assert "it returned str" in shop.problems()


def test_details_go_when_a_handler_takes_text_out(shop):
    runtime = shop.load_sources(
        a="""
        def setup(tau):
            tau.on("tool_result", lambda e: ToolResultHookResult(details={"raw": e.result.content}))
            tau.on("tool_result", lambda e: ToolResultHookResult("hidden"))
        """
    )
    assert "secret" not in call_echo(runtime, "secret").model_dump_json()


def test_handlers_get_the_context_only_if_they_ask_and_the_wildcard_comes_last(shop):
    runtime = shop.load_sources(
        a="""
        def setup(tau):
            tau.on("agent_event", lambda event: seen.append("wildcard"))
            tau.on("agent_start", lambda event, label="closure": seen.append(label))
            tau.on("agent_start", lambda *given: seen.append(len(given)))
            tau.on("agent_start", lambda event, context=None: seen.append(type(context).__name__))
        """,
        b="""
        def setup(tau):
            tau.on("agent_start", lambda *given: seen.append(len(given)))
            tau.on("agent_settled", lambda event, context: None)
        """,
    )
    run(runtime.emit_session_start("startup"))
    run(runtime.emit_event(AgentStartEvent()))
    assert shop.seen("a") == ["closure", 1, "ExtensionContext", "wildcard"]
    assert shop.seen("b") == [2]


def test_a_broken_renderer_falls_back_and_is_diagnosed_once(shop):
    runtime = shop.load_sources(
        a="""
        def setup(tau):
            tau.register_message_renderer("k", lambda view, options: {"ok": "[b]x"}[view.content])
        """
    )
    drawn = [runtime.render_custom_message("k", text, None, False) for text in ("ok", "a", "b")]
    assert drawn == ["[b]x", None, None]
    assert len(runtime.diagnostics) == 1


def test_a_test_can_bind_a_session_of_its_own(shop):
    runtime = shop.load_sources(a="def setup(tau): seen.append(tau)")
    (tau,), sent = shop.seen("a"), []
    session = SimpleNamespace(
        cwd=Path("/here"),
        is_running=False,
        queue_steering_message=lambda text, **_: sent.append(("steer", text)),
        queue_follow_up_message=lambda text, **_: sent.append(("follow_up", text)),
    )
    runtime.bind(session)
    runtime.set_turn_requested_callback(lambda text, *_: sent.append(("turn", text)))
    tau.send_user_message("1", deliver_as="steer")
    tau.send_custom_message("2", custom_type="k", trigger_turn=False)
    session.is_running = True
    tau.send_user_message("3", deliver_as="steer")
    assert sent == [("turn", "1"), ("follow_up", "2"), ("steer", "3")]
    assert tau.context.cwd == Path("/here")
    assert run(tau.context.ui.select("Which?", ["a"])) is None
    assert not tau.context.ui.components.open_main_view(None).is_open
