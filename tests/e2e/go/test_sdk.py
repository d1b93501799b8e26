"""Plugins on the Go SDK, under the real daemon: the examples, and the SDK's own fixture."""

import json

from harness import BUILD, Call, wait_for

PROGRAMS = BUILD / "tests"


def totals(view):
    return {entry.key: entry.value for entry in view.widgets[0].key_value.entries}


def test_the_turn_counter_updates_its_panel_and_keeps_its_totals(tau, provider):
    tau.install(PROGRAMS / "tau-plugin-turns")
    session, watcher = tau.attach(), tau.watch()
    session.submit("/turns watch")
    provider.script(Call("shell", {"command": "true"}))
    session.prompt("one")
    session.prompt("two")
    expected = {"turns": "2", "tool calls": "1"}
    watcher.wait("panel", lambda panel: totals(panel.view) == expected)
    session.submit("/turns close")
    watcher.wait("panel", lambda panel: panel.closed)

    tau.restart()
    session = tau.attach()
    assert totals(session.submit("/turns").view) == expected
    session.submit("/turns reset")
    assert totals(session.submit("/turns").view) == {"turns": "0", "tool calls": "0"}


def test_the_snippets_example_rewrites_or_answers_a_prompt(tau, provider):
    tau.install(PROGRAMS / "tau-plugin-snippets")
    tau.configure(plugins={"snippets": {"review": "Look for bugs in"}})
    for prompt, sent in ((";review main.go", "Look for bugs in main.go"), ("plain", "plain")):
        tau.ctl("run", prompt)
        assert provider.last.texts == [sent]
    answered = tau.ctl("run", ";nothing")
    assert 'There is no snippet "nothing"' in answered.stdout + answered.stderr
    assert len(provider.requests) == 2


def test_a_plugin_with_an_input_hook_still_gets_its_other_events(tau, provider):
    tau.install(PROGRAMS / "tau-sdk-fixture")
    tau.ctl("run", "hello")
    assert provider.last.texts == ["hello (interactive)", "injected"]


def test_the_chat_types_hold_the_whole_session_state(tau, provider):
    tau.install(PROGRAMS / "tau-sdk-fixture")
    ask = {"host": {"method": "GetSessionState"}}
    raw = tau.fixture("raw", commands=[{"name": "raw"}], on={"command:raw": ask})
    session = tau.attach()
    provider.script(Call("shell", {"command": "echo hi"}))
    session.prompt("go")
    session.submit("/raw")
    sent = json.loads(wait_for(raw.results)[0]["state_json"])
    output = session.submit("/sdk GetSessionState").output
    kept = json.loads(output.removeprefix("[").removesuffix(" <nil>]"))

    def without_times(state):
        """Go writes a time in its own way."""
        if isinstance(state, list):
            return [without_times(item) for item in state]
        if isinstance(state, dict):
            return {k: k.endswith("_at") or without_times(v) for k, v in state.items()}
        return state

    assert [message["role"] for message in kept["messages"]][-2:] == ["tool", "assistant"]
    assert without_times(kept) == without_times(sent)
