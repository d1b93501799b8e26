"""What each generation observes."""

from itertools import groupby

from harness import Call, Gate, Reply, Thinking, http_error
from python.extensions import host_of

RECORDERS = {
    "first": "def setup(tau): tau.on('agent_event', lambda e: note('first', e.model_dump()))",
    "second": "def setup(tau): tau.on('agent_event', lambda e, c: note('second', e.model_dump()))",
}


def record(extensions):
    for name, source in RECORDERS.items():
        extensions.add(f"{name}.py", source)


def of(events, kind):
    return [event for event in events if event["type"] == kind]


def kinds(events):
    return " ".join(kind for kind, _ in groupby(event["type"] for event in events))


def test_each_generation_observes_a_run_in_its_own_shape(tau, provider, extensions):
    record(extensions)
    call = Call("shell", {"command": "echo hi"}, id="c1")
    provider.script(Reply(Thinking("hm"), "Let ", "me.", call), Reply("Done.", prompt_tokens=7))
    session = tau.attach()
    session.prompt("go")
    session.quit()

    first = [e for e in extensions.noted("first") if e["type"] != "queue_update"]
    assert kinds(first) == (
        "agent_start turn_start message_start message_end "
        "message_start thinking_delta message_delta message_end "
        "tool_execution_start tool_execution_update tool_execution_end turn_end "
        "turn_start message_start message_delta message_end turn_end agent_end"
    )
    assert [e["turn"] for e in of(first, "turn_end")] == [1, 2]
    assert [e["message_role"] for e in of(first, "message_start")] == ["user", *["assistant"] * 2]
    assert "".join(e["delta"] for e in of(first, "message_delta")) == "Let me.Done."
    asked, calling, answer = (e["message"] for e in of(first, "message_end"))
    assert (asked["content"], calling["content"]) == ("go", "Let me.")
    assert (answer["usage"]["input"], answer["usage"]["cost"]) == (7, None)
    (started,), (ended,) = of(first, "tool_execution_start"), of(first, "tool_execution_end")
    assert started["tool_call"] == calling["tool_calls"][0]
    assert (started["tool_call"]["name"], ended["result"]["name"]) == ("bash", "bash")
    assert (ended["result"]["ok"], ended["result"]["content"].strip()) == (True, "hi")

    second = extensions.noted("second")
    steps = [e["assistantMessageEvent"] for e in of(second, "message_update")]
    assert kinds(steps) == (
        "thinking_start thinking_delta thinking_end text_start text_delta text_end "
        "toolcall_start toolcall_delta toolcall_end text_start text_delta text_end"
    )
    assert [(e["contentIndex"], e["content"]) for e in of(steps, "text_end")] == [
        (1, "Let me."),
        (0, "Done."),
    ]
    assert kinds(second).endswith("turn_end agent_end agent_settled")
    assert not of(second, "message_delta")
    roles = ["user", "assistant", "toolResult", "assistant"]
    assert [e["message"]["role"] for e in of(second, "message_end")] == roles
    assert [message["role"] for message in of(second, "agent_end")[0]["messages"]] == roles
    turn = of(second, "turn_end")[0]
    assert (turn["turnIndex"], turn["message"]["stopReason"]) == (0, "toolUse")
    assert turn["toolResults"][0]["content"][0]["text"].strip() == "hi"
    assert of(second, "tool_execution_start")[0]["args"] == {"command": "echo hi"}
    assert of(second, "session_info_changed")[0]["name"] == "go"


def test_retries_errors_queues_and_compaction_are_observed(tau, provider, extensions):
    record(extensions)
    gate = Gate()
    busy = http_error(503, "busy", {"Retry-After": "0"})
    provider.script(busy, Reply("a", gate), http_error(400, "bad request"))
    session = tau.attach()
    session.submit("one")
    gate.wait_until_reached()
    session.submit("two")
    gate.open()
    session.wait("turn_ended", lambda ended: ended.error)
    session.wait("idle")
    session.prompt("three")
    session.submit("/compact")
    session.quit()

    first, second = extensions.noted("first"), extensions.noted("second")
    (retry,), (error,) = of(first, "retry"), of(first, "error")
    assert "busy" in retry["message"]
    assert "bad request" in error["message"]
    assert ["two"] in [e["follow_up"] for e in of(first, "queue_update")]
    assert "busy" in of(second, "auto_retry_start")[0]["errorMessage"]
    assert [e["success"] for e in of(second, "auto_retry_end")] == [True]
    failed = of(second, "agent_end")[1]["messages"][-1]
    assert (failed["stopReason"], failed["errorMessage"]) == ("error", error["message"])
    compaction = [(e["type"], e["reason"]) for e in second if e["type"].startswith("compaction")]
    assert compaction == [("compaction_start", "manual"), ("compaction_end", "manual")]


def test_only_subscribed_events_cross_and_a_failing_handler_is_contained(tau, extensions):
    extensions.add(
        "few.py",
        """
        def setup(tau):
            tau.on("agent_end", lambda event: [][0])
            tau.on("agent_end", lambda event: note("ended"))
        """,
    )
    session = tau.attach()
    assert session.prompt("hello").error == ""
    extensions.wait("ended")
    events = [name for name in host_of(session).capabilities if name.startswith("events")]
    assert events == ["events:session_update", "events:turn_end"]
    assert "the agent_end handler failed: IndexError" in session.submit("/session").output


def test_a_model_with_another_reasoning_effort_is_observed(tau, provider, extensions):
    record(extensions)
    models = {"small": {}, "large": {"reasoning_effort": "high"}}
    tau.configure(providers={"scripted": {"models": models}})
    session = tau.attach()
    session.submit("/model large")
    session.quit()
    assert [e["level"] for e in of(extensions.noted("second"), "thinking_level_changed")] == [
        "high"
    ]
