"""Which events a plugin gets, in what order, and with what in them."""

import json
import re
import uuid
from datetime import datetime

import pytest

from harness import KINDS, Call, Gate, Raw, Reply, Thinking, http_error, wait_for
from harness.steps import reply, tool

MODEL_CALL = ["context", "before_llm_call", "message_delta", "after_llm_call"]
TOOL_CALL = ["tool_execution_start", "before_tool_exec", "after_tool_exec", "tool_execution_end"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_turn_sends_every_event_in_order_with_every_field(tau, provider, kind):
    tau.configure(provider.config(max_tokens=77, reasoning_effort="low"))
    plugin = tau.fixture("watcher", kind=kind, tools=[tool("say", text="string")])
    plugin.on("tool:say", reply(content="said"))
    call = Call("say", {"text": "hi"}, "c1")
    provider.script(Reply(Thinking("hmm"), "Let me.", call, prompt_tokens=30), "Done.")
    tau.ctl("run", "go")
    plugin.wait_for_calls("session_shutdown")

    turn = ["turn_start", *MODEL_CALL, *TOOL_CALL, *MODEL_CALL, "turn_end"]
    assert plugin.events() == ["session_start", *turn, "session_shutdown"]
    session_id = tau.json("sessions")[0]["id"]
    assert str(uuid.UUID(session_id)) == session_id
    events = [c["request"] for c in plugin.calls() if c["method"] == "DispatchEvent"]
    assert {event["session_id"] for event in events} == {session_id}

    session = {"session_id": session_id, "model_id": "small", "provider": "scripted"}
    assert plugin.payloads("session_start") == plugin.payloads("session_shutdown") == [session]
    assert plugin.payloads("turn_start") == [{"direction": "start", "turn_number": 1}]
    assert plugin.payloads("turn_end") == [{"direction": "end", "turn_number": 1}]

    user, assistant, result = map(json.loads, plugin.payloads("context")[1]["messages"])
    assert (user["role"], user["content"]) == ("user", "go")
    assert user["id"] != assistant["id"]
    assert datetime.fromisoformat(user["created_at"]).tzinfo
    assert (assistant["content"], assistant["reasoning_content"]) == ("Let me.", "hmm")
    function = {"name": "say", "arguments": call.text}
    assert assistant["tool_calls"] == [{"id": "c1", "type": "function", "function": function}]
    assert (result["role"], result["tool_call_id"], result["content"]) == ("tool", "c1", "said")

    before = plugin.payloads("before_llm_call")[1]
    assert before["model_id"] == "small"
    assert before["messages"] == plugin.payloads("context")[1]["messages"]
    parameters = json.loads(before["parameters"])
    assert parameters == {"max_tokens": 77, "temperature": 0, "reasoning_effort": "low"}
    after = plugin.payloads("after_llm_call")
    assert [(p["model_id"], p["finish_reason"]) for p in after] == [
        ("small", "tool_calls"),
        ("small", "stop"),
    ]
    usage = json.loads(after[0]["usage"])
    assert usage == {"prompt_tokens": 30, "completion_tokens": 5, "total_tokens": 35}

    called = {"tool_name": "say", "arguments": '{"text":"hi"}', "call_id": "c1"}
    assert plugin.payloads("tool_execution_start") == [called]
    assert plugin.payloads("before_tool_exec") == [called]
    for event in ("after_tool_exec", "tool_execution_end"):
        [ended] = plugin.payloads(event)
        assert ended.items() >= {**called, "result": "said", "is_error": False}.items()
        assert kind != "v1" or re.fullmatch(r"[\d.]+(ns|µs|ms|s)", ended["duration"])
    if kind == "v1":
        delta = {"role": "assistant", "delta": "Done.", "snapshot": "Done."}
        assert plugin.payloads("message_delta")[1] == delta


def test_turns_are_numbered_in_their_session_across_restarts(tau, provider):
    plugin = tau.fixture("watcher")
    tau.ctl("run", "one")
    tau.restart()
    tau.ctl("run", "--continue", "two")
    tau.ctl("run", "another session")
    assert [payload["turn_number"] for payload in plugin.payloads("turn_start")] == [1, 2, 1]


def test_turn_end_follows_an_error_and_a_cancel(tau, provider):
    plugin = tau.fixture("watcher")
    gate = Gate()
    provider.script(http_error(400, "bad request"), gate)
    session = tau.attach()
    assert "bad request" in session.prompt("one").error
    plugin.wait_for_calls("turn_end")
    session.submit("two")
    gate.wait_until_reached()
    session.cancel()
    plugin.wait_for_calls("turn_end", 2)


def test_deltas_join_for_a_slow_plugin_and_the_stream_goes_on(tau, provider):
    plugin = tau.fixture("slow", {"event_timeout": "5m"})
    plugin.on("message_delta", {"wait": "go-on"})
    words = [f"w{n} " for n in range(300)]
    gate = Gate()
    provider.script(Reply("first ", gate, *words))
    session = tau.attach()
    session.submit("go")
    plugin.wait_for_calls("message_delta")
    gate.open()
    assert session.finish().error == ""
    plugin.release("go-on")
    plugin.wait_for_calls("turn_end")
    rest = "".join(words)
    deltas = [(p["delta"], p["snapshot"]) for p in plugin.payloads("message_delta")]
    assert deltas == [("first ", "first "), (rest, "first " + rest)]


def test_a_plugin_gets_its_backlog_before_its_next_hook(tau, provider):
    slow = tau.fixture("slow", {"event_timeout": "5m"})
    slow.on("turn_start", {"wait": "go-on"})
    quick = tau.fixture("quick")
    session = tau.attach()
    session.submit("go")
    quick.wait_for_calls("context")
    slow.wait_for_calls("turn_start")
    assert slow.events() == ["session_start", "turn_start"]
    slow.release("go-on")
    session.finish()
    assert slow.events()[:4] == ["session_start", "turn_start", "context", "before_llm_call"]


def test_one_sessions_backlog_does_not_hold_up_another(tau, provider):
    plugin = tau.fixture("slow", {"event_timeout": "5m"})
    stuck, free = tau.attach(), tau.attach()
    plugin.on("turn_start", {"if": stuck.id, "wait": "go-on"})
    stuck.submit("stuck")
    plugin.wait_for_calls("turn_start")
    assert free.prompt("free").error == ""
    plugin.release("go-on")
    assert stuck.finish().error == ""


def test_capabilities_choose_the_events(tau, provider):
    deaf = tau.fixture("deaf", capabilities=["commands", "tools"])
    picky = tau.fixture("picky", capabilities=["events:turn_end", "events:context"])
    narrowed = tau.fixture("narrowed", capabilities=["events", "events:turn_end"])
    tau.ctl("run", "go")
    tau.stop()
    assert deaf.events() == []
    assert picky.events() == ["context", "turn_end"]
    assert narrowed.events() == ["turn_end"]


def test_diagnostics_of_any_event_are_shown(tau, provider):
    events = ["session_start", "turn_start", "turn_end", *MODEL_CALL, *TOOL_CALL]
    plugin = tau.fixture("linter")
    for event in events:
        plugin.on(event, reply(diagnostics=[{"severity": "warning", "message": f"<{event}>"}]))
    provider.script(Call("docs"))
    session = tau.attach()
    session.prompt("go")
    for event in events:
        wait_for(lambda text=f"warn linter: <{event}>": text in session.notices(), event)
    assert all(notice.diagnostic for notice in session.all("notice"))


@pytest.mark.parametrize("event", ["context", "Reload"])
def test_only_the_first_hundred_diagnostics_of_a_reply_are_shown(tau, provider, event):
    flood = [{"severity": "warning", "message": f"<{n}>"} for n in range(150)]
    tau.fixture("linter").on(event, reply(diagnostics=flood))
    done = tau.ctl("reload") if event == "Reload" else tau.ctl("run", "go")
    assert re.findall(r"<(\d+)>", done.stderr) == [str(n) for n in range(100)]


def test_schedule_ticks_only_when_the_interval_is_set(tau):
    plugin = tau.fixture("clock")
    plugin.on("schedule", reply(diagnostics=[{"severity": "error", "message": "tick failed"}]))
    tau.ctl("tools")
    tau.stop()
    assert plugin.calls("schedule") == []
    tau.env["TAU_SCHEDULE_INTERVAL"] = "50ms"
    session = tau.attach()
    for tick in plugin.wait_for_calls("schedule", 3):
        assert tick["request"]["session_id"] == ""
        assert not tick["request"].get("payload")
    wait_for(lambda: "error clock: tick failed" in session.notices())


def test_a_bad_schedule_interval_is_reported(tau):
    tau.env["TAU_SCHEDULE_INTERVAL"] = "soon"
    tau.fixture("clock")
    assert tau.plugins()["clock"].state == "ready"
    assert "TAU_SCHEDULE_INTERVAL" in tau.log()


def test_the_input_hook_rewrites_or_handles_prompts_but_not_commands(tau, provider):
    plugin = tau.fixture("macro", capabilities=["agent", "commands", "events:input"])
    plugin.update(commands=[{"name": "macro"}])
    plugin.on(
        "HandleEvent",
        reply("brb", input_text="be right back"),
        reply("ping", input_handled=True, input_message="pong"),
    )
    tau.ctl("run", "brb")
    assert provider.last.texts == ["be right back"]
    handled = tau.ctl("run", "ping")
    assert "pong" in handled.stdout + handled.stderr
    tau.ctl("run", "/macro")
    assert len(provider.requests) == 1
    assert len(plugin.calls("HandleEvent")) == 2


def test_a_retry_starts_the_snapshot_again(tau, provider):
    tau.configure(providers={"scripted": {"retry_delay": "1ms"}})
    plugin = tau.fixture("watcher")
    provider.script(Raw(next(Reply("Void").openai()), hang_up=True), "Whole")
    assert tau.ctl("run", "go").stdout == "Whole\n"
    plugin.wait_for_calls("turn_end")
    assert plugin.payloads("message_delta")[-1]["snapshot"] == "Whole"
    assert len(plugin.calls("before_llm_call")) == len(plugin.calls("after_llm_call")) == 1


def test_ticks_do_not_pile_up_or_hold_up_a_turn(tau, provider):
    tau.env["TAU_SCHEDULE_INTERVAL"] = "10ms"
    plugin = tau.fixture("clock", {"event_timeout": "5m"}, on={"schedule": {"wait": "never"}})
    session = tau.attach()
    plugin.wait_for_calls("schedule")
    assert session.prompt("go").error == ""
    assert len(plugin.calls("schedule")) == 1
