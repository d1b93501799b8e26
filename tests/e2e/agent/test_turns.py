"""The turn loop: streaming, tool calls, steering, cancelling and the step limit."""

import os

import pytest

from harness import Call, Gate, Raw, Reply, alive, http_error, sse, wait_for
from harness.steps import assert_paired, host, reply, tool


def test_text_streams_before_the_reply_is_complete(tau, provider):
    gate = Gate()
    provider.script(Reply("Hel", gate, "lo"))
    session = tau.attach()
    session.submit("hi")
    assert session.wait("delta").text == "Hel"
    assert tau.attach(session_id=session.id).snapshot.pending.text == "Hel"
    gate.open()
    session.finish()
    assert [(m.role, m.content) for m in session.history()] == [
        ("user", "hi"),
        ("assistant", "Hello"),
    ]
    assert session.all("message") == session.history()


def test_the_system_prompt_has_the_tools_the_directory_and_agents_md(tau, provider):
    (tau.project / "AGENTS.md").write_bytes(b"\xef\xbb\xbfIndent with tabs.\r\n")
    tau.fixture("notes", tools=[tool("find_note")])
    tau.ctl("run", "hi")
    for fact in ("read", "shell", "find_note", str(tau.project), "Indent with tabs."):
        assert fact in provider.last.system
    assert "\ufeff" not in provider.last.system


def test_calls_of_one_reply_run_at_once_and_results_keep_their_order(tau, provider):
    plugin = tau.fixture("pair", tools=[tool("first"), tool("second")])
    plugin.on("tool:first", {"wait": "second-ended", **reply(content="1")})
    plugin.on("tool:second", reply(content="2"))
    plugin.on("after_tool_exec", {"if": "second", "touch": "second-ended"})
    provider.script(Reply(Call("first", id="c1"), Call("second", id="c2")))
    session = tau.attach()
    session.prompt("go")
    assert list(provider.last.results.items()) == [("c1", "1"), ("c2", "2")]
    assert [m.tool_call_id for m in session.history() if m.role == "tool"] == ["c1", "c2"]


def test_write_edit_and_shell_keep_their_order(tau, provider):
    tau.fixture("delay").on("before_tool_exec", {"if": "write", "sleep": 100})
    calls = [
        Call("write", {"path": "f", "content": "one"}),
        Call("bash", {"command": "sleep 0.1; printf ' two' >> f"}),
        Call("edit", {"path": "f", "edits": [{"old_text": "two", "new_text": "three"}]}),
        Call("shell", {"command": "cat f"}, "last"),
    ]
    provider.script(Reply(*calls))
    tau.ctl("run", "go")
    assert provider.last.results["last"].strip() == "one three"


def test_steering_joins_the_turn_and_a_follow_up_waits_for_its_end(tau, provider):
    gate = Gate()
    provider.script(Reply(gate, Call("docs", id="c1")))
    session = tau.attach()
    session.submit("start")
    gate.wait_until_reached()
    session.submit("later")
    session.submit("turn left", steer=True)
    queue = session.wait("queue", lambda queue: queue.steering)
    assert (queue.steering, queue.follow_up) == (["turn left"], ["later"])
    gate.open()
    session.finish()
    _, steered, followed = provider.requests
    assert [m["role"] for m in steered.messages] == ["user", "assistant", "tool", "user"]
    assert steered.texts[-1] == "turn left"
    assert followed.texts[-2:] == ["done", "later"]
    assert [started.turn for started in session.all("turn_started")] == [1, 2]
    assert len(session.all("idle")) == 1


def test_steering_during_the_last_reply_gets_another_step(tau, provider):
    gate = Gate()
    provider.script(Reply("first", gate))
    session = tau.attach()
    session.submit("start")
    gate.wait_until_reached()
    session.submit("also this", steer=True)
    gate.open()
    session.finish()
    assert provider.last.texts == ["start", "first", "also this"]
    assert len(session.all("turn_started")) == 1


def test_cancel_ends_the_stream_and_drops_the_queue(tau, provider):
    provider.script(Reply("Half a", Gate()))
    session = tau.attach()
    session.submit("start")
    session.wait("delta")
    session.submit("queued")
    session.cancel()
    ended = session.finish()
    assert (ended.cancelled, ended.error) == (True, "")
    session.prompt("next")
    assert provider.last.texts == ["start", "Half a", "next"]


def start_sleeping_shell(tau, provider, session):
    """Starts a turn that is stuck in the first of two calls, and returns its child's pid."""
    sleeper = Call("shell", {"command": "sleep 600 & echo $! > pid.new; mv pid.new pid; wait"})
    provider.script(Reply(sleeper, Call("shell", {"command": "touch second"})))
    session.submit("go")
    wait_for((tau.project / "pid").exists, "the shell to start")
    return int((tau.project / "pid").read_text())


@pytest.mark.parametrize("interruption", ["cancel", "stop", "kill"])
def test_an_interrupted_call_gets_one_result_and_its_processes_end(tau, provider, interruption):
    session = tau.attach()
    pid = start_sleeping_shell(tau, provider, session)
    if interruption == "cancel":
        session.cancel()
        assert session.finish().cancelled
    else:
        getattr(tau, interruption)()
    wait_for(lambda: not alive(pid), "the shell's child to end")
    tau.ctl("run", "--session", session.id, "go on")
    assert_paired(provider.last)
    assert len(provider.last.results) == 2
    assert not (tau.project / "second").exists()


@pytest.mark.parametrize("stage", ["context", "before_tool_exec", "tool:say", "after_tool_exec"])
def test_cancel_reaches_a_plugin_at_any_stage(tau, provider, stage):
    limits = {"event_timeout": "5m", "tool_timeout": "5m"}
    plugin = tau.fixture("slow", limits, tools=[tool("say")])
    plugin.on("tool:say", reply(content="not yet redacted"))
    plugin.on(stage, {"once": "stall", "touch": "stalled", "wait": "never"})
    provider.script(Call("say"))
    session = tau.attach()
    session.submit("go")
    plugin.wait_for_touch("stalled")
    session.cancel()
    assert session.finish().cancelled
    assert plugin.wait_for_results(stage) == [{"canceled": True}]
    assert "not yet redacted" not in str(session.history())
    assert bool(plugin.calls("tool:say")) == (stage in ("tool:say", "after_tool_exec"))
    assert session.prompt("again").error == ""
    assert_paired(provider.last)


def test_a_turn_stops_at_the_step_limit_and_can_go_on(tau, provider):
    tau.configure(host={"max_steps": 3})
    provider.default = lambda request: Call("docs")
    assert "max_steps" in tau.ctl("run", "loop", status=1).stderr
    assert len(provider.requests) == 3
    provider.default = "done"
    tau.ctl("run", "--continue", "go on")
    assert_paired(provider.last)


def test_a_model_that_reuses_a_call_id_gets_each_result(tau, provider):
    provider.script(*(Call("shell", {"command": f"printf {n}"}, "same") for n in (1, 2)))
    tau.ctl("run", "go")
    assert_paired(provider.last)
    assert [m["content"] for m in provider.last.messages if m["role"] == "tool"] == ["1", "2"]


def test_a_reply_cut_off_by_the_token_limit_is_pointed_out(tau, provider):
    provider.script(Reply("Once upon a", finish="length"))
    done = tau.ctl("run", "go", status=None)
    assert done.stdout == "Once upon a\n"
    assert "limit" in done.stderr


def test_a_refused_key_says_what_to_set_and_the_session_goes_on(tau, provider):
    provider.script(http_error(401, "Incorrect API key"))
    refused = tau.ctl("run", "hi", status=1)
    assert "scripted" in refused.stderr
    assert "SCRIPTED_API_KEY" in refused.stderr
    assert "sk-scripted-key" not in refused.stderr + tau.log()
    assert tau.ctl("run", "--continue", "again").stdout == "done\n"


def test_an_unreachable_provider_is_named_with_its_address(tau, provider, port):
    unreachable = {"max_attempts": 1, "base_url": f"http://127.0.0.1:{port}/v1"}
    tau.configure(providers={"scripted": unreachable})
    failed = tau.ctl("run", "hi", status=1)
    assert "scripted" in failed.stderr
    assert str(port) in failed.stderr
    assert "base_url" in failed.stderr


def test_tools_and_keys_use_the_clients_directory_and_environment(tau, provider):
    tau.start()
    elsewhere = tau.root / os.fsdecode(b"caf\xe9")
    elsewhere.mkdir()
    provider.script(Call("shell", {"command": 'test "$MOOD" = sunny-today && touch made'}))
    late = {"SCRIPTED_API_KEY": "sk-exported-later", "MOOD": "sunny-today", "UNUSED": "top-secret"}
    tau.ctl("run", "go", cwd=elsewhere, env=late)
    assert provider.last.headers["authorization"] == "Bearer sk-exported-later"
    assert (elsewhere / "made").exists()
    assert len(tau.json("sessions")) == 1
    tau.stop()
    stored = b"".join(path.read_bytes() for path in tau.config_dir.iterdir() if path.is_file())
    assert b"top-secret" not in stored
    assert b"sk-exported-later" not in stored


def test_a_message_queued_behind_a_failing_turn_is_not_lost(tau, provider):
    gate = Gate()
    provider.script(Raw(gate, sse({"error": {"message": "bad request", "code": 400}})))
    session = tau.attach()
    session.submit("start")
    gate.wait_until_reached()
    session.submit("steered", steer=True)
    session.submit("queued")
    gate.open()
    session.finish()
    assert [m.content for m in session.history() if m.role == "user"] == [
        "start",
        "steered",
        "queued",
    ]


def test_a_plugin_starts_no_turn_with_nobody_there(tau, provider):
    send = host("SendMessage", session_id="${session_id}", text="one more")
    plugin = tau.fixture("eager", capabilities=["agent", "events:session_shutdown"])
    plugin.on("session_shutdown", send)
    tau.ctl("run", "go")
    [refusal] = plugin.wait_for_results("session_shutdown")
    assert "error" in refusal
    assert len(provider.requests) == 1
