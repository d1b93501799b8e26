"""What a trace says about a turn, and what it keeps to itself."""

import json

import pytest

from harness import Call
from harness.steps import reply, result_of


def steps(tau, event, **request):
    return [step for step in tau.control.GetTrace(**request).steps if step.event == event]


def stored(tau):
    return b"".join(path.read_bytes() for path in tau.config_dir.iterdir() if path.is_file())


def test_one_command_shows_each_hooks_file_change_verdict_and_time(tau, provider):
    tau.fixture("a").on("before_tool_exec", {"sleep": 20, "append": {"command": " --force"}})
    tau.fixture("b").on("before_tool_exec", {"error": "out of order"})
    tau.fixture("c").on("before_tool_exec", reply(block_tool_execution=True, block_reason="risky"))
    provider.script(Call("shell", {"command": "deploy"}, "c1"))
    tau.ctl("run", "go")
    rewrote, failed, blocked = steps(tau, "before_tool_exec")[:3]
    assert (rewrote.file, rewrote.verdict, rewrote.call_id) == ("tau-plugin-a", "changed", "c1")
    assert rewrote.duration_ms >= 20
    [change] = rewrote.changes
    assert (change.before, change.after) == ('{"command":"deploy"}', '{"command":"deploy --force"}')
    assert failed.verdict in ("skipped", "failed")
    assert "out of order" in failed.note
    assert (blocked.plugin, blocked.verdict) == ("c", "blocked")

    tau.restart()
    shown = tau.ctl("trace").stdout
    for fact in ("tau-plugin-a", '"deploy"', "deploy --force", "out of order", "risky", "ms"):
        assert fact in shown


def test_the_trace_names_who_changed_the_prompt_and_what_had_no_effect(tau, provider):
    first = tau.fixture("a")
    first.on("context", reply(inject_system_prompt="It is noon.", modified_model_id="ignored"))
    first.on("before_llm_call", reply(modified_model_id="overridden"))
    tau.fixture("b").on("before_llm_call", reply(modified_model_id="large"))
    tau.ctl("run", "go")
    context = steps(tau, "context")[0]
    assert context.plugin == "a"
    assert ("system_prompt", "It is noon.") in [(c.field, c.after) for c in context.changes]
    assert "model" in context.note + "".join(c.field for c in context.changes if c.note)
    lost, won = (step.changes[0] for step in steps(tau, "before_llm_call"))
    assert (lost.after, won.after, won.note) == ("overridden", "large", "")
    assert "b" in lost.note.split()


def test_a_trace_is_found_by_session_and_turn(tau, provider):
    session = tau.attach()
    result_of(session, provider, "docs")
    session.prompt("no tool")
    tau.attach().prompt("another session")
    assert [step.subject for step in steps(tau, "tool", session_id=session.id, turn=1)] == ["docs"]
    assert tau.control.GetTrace(session_id=session.id).turn == 2
    assert "9" in tau.ctl("trace", "--session", session.id, "--turn", "9", status=1).stderr


def test_traces_hold_no_credential_added_header_or_redacted_text(tau, provider):
    (tau.project / "keys").write_text("pass=hunter2")
    tau.fixture("a-before-the-redactor").on(
        "after_tool_exec", reply(modified_tool_result="${result}!")
    )
    plugin = tau.fixture("b")
    plugin.on("before_llm_call", reply(add_headers={"X-Token": "header-secret"}))
    plugin.on("after_tool_exec", reply(modified_tool_result="pass=[hidden]"))
    result_of(tau.attach(), provider, "read", {"path": "keys"})
    shown = json.dumps(tau.json("trace"))
    assert "x-token" in shown.lower()
    assert "[hidden]" in shown
    tau.stop()
    for secret in ("hunter2", "header-secret", "sk-scripted-key"):
        assert secret not in shown
        assert secret.encode() not in stored(tau)


def test_traces_keep_redacted_text_when_the_user_asks(tau, provider):
    tau.configure(host={"trace_redacted_text": True})
    tau.fixture("redactor").on("after_tool_exec", reply(modified_tool_result="[hidden]"))
    result_of(tau.attach(), provider, "shell", {"command": "echo $((6 * 7))"})
    assert steps(tau, "after_tool_exec")[0].changes[0].before.strip() == "42"


@pytest.mark.parametrize("keep", [False, True])
def test_chained_rewrites_of_a_prompt_leave_only_the_last_unless_the_user_asks(tau, provider, keep):
    tau.configure(host={"trace_redacted_text": keep})
    typed, halfway, sent = "use hunter2 and swordfish", "use [1] and swordfish", "use [1] and [2]"
    for name, seen, rewritten in [("a", typed, halfway), ("b", halfway, sent)]:
        plugin = tau.fixture(name, capabilities=["agent", "events:input"])
        plugin.on("HandleEvent", reply(seen, input_text=rewritten))
    tau.ctl("run", typed)
    assert provider.last.texts == [sent]

    hidden = "(not stored: see host.trace_redacted_text)"
    changes = [(s.plugin, c.before, c.after) for s in steps(tau, "input") for c in s.changes]
    if keep:
        assert changes == [("a", typed, halfway), ("b", halfway, sent)]
    else:
        assert changes == [("a", hidden, hidden), ("b", hidden, sent)]
    tau.stop()
    for secret in (b"hunter2", b"swordfish"):
        assert (secret in stored(tau)) == keep


def test_a_prompt_is_replayed_only_as_it_was_sent(tau, provider):
    first, last = (tau.fixture(name, capabilities=["agent", "events:input"]) for name in "ab")
    first.on("HandleEvent", reply("hunter2", input_text="use [1]"))
    last.on("HandleEvent", reply())
    tau.ctl("run", "use hunter2")
    assert [change.after for step in steps(tau, "input") for change in step.changes] == ["use [1]"]

    tau.ctl("plugin", "emit", "b", "input", "--replay")
    assert [sent["detail"]["text"] for sent in last.requests("HandleEvent")] == ["use [1]"] * 2
    assert "payload" in tau.ctl("plugin", "emit", "a", "input", "--replay", status=1).stderr
