"""`context` and `before_llm_call`."""

import json

import pytest

from harness import Call, Reply
from harness.steps import assert_paired, contents, message, reply

EVENTS = pytest.mark.parametrize("event", ["context", "before_llm_call"])


@EVENTS
def test_replies_merge_in_load_order_whichever_comes_first(tau, provider, event):
    first, second = tau.fixture("a"), tau.fixture("b")
    for plugin, step in ((first, {"wait": "b-called"}), (second, {"touch": "b-called"})):
        name = plugin.file[-1]
        edits = reply(inject_system_prompt=f"from {name}", inject_messages=[message("user", name)])
        plugin.on(event, {**step, **edits})
    assert tau.attach().prompt("hi").error == ""
    assert provider.last.system.endswith("from a\nfrom b")
    assert provider.last.texts == ["hi", "a", "b"]


@EVENTS
def test_indices_refer_to_the_list_as_sent(tau, provider, event):
    first, second = tau.fixture("a"), tau.fixture("b")
    session = tau.attach()
    provider.script("one", "two")
    session.prompt("first")
    session.prompt("second")
    first.on(event, reply(remove_message_indices=[0, 0, -1, 5, 2**31 - 1]))
    second.on(event, reply(remove_message_indices=[1, 0], inject_messages=[message("user", "+")]))
    session.prompt("third")
    assert contents(first.payloads(event)[-1]) == ["first", "one", "second", "two", "third"]
    assert provider.last.texts == ["second", "two", "third", "+"]


def test_edits_last_for_one_request(tau, provider):
    plugin = tau.fixture("memo")
    plugin.on("context", reply(inject_messages=[message("user", "memo")], inject_system_prompt="Z"))
    session = tau.attach()
    session.prompt("first")
    session.prompt("second")
    assert provider.last.texts == ["first", "done", "second", "memo"]
    assert provider.last.system == provider.requests[0].system
    plugin.on("context", reply(remove_message_indices=[0, 1]))
    session.prompt("third")
    assert [m.content for m in session.history() if m.role == "user"] == [
        "first",
        "second",
        "third",
    ]


def test_before_llm_call_sees_the_result_of_context(tau, provider):
    tau.fixture("b").on("context", reply(inject_messages=[message("user", "added")]))
    watcher = tau.fixture("a")
    watcher.on("before_llm_call", reply(remove_message_indices=[0]))
    tau.attach().prompt("hi")
    assert contents(watcher.payloads("context")[0]) == ["hi"]
    assert contents(watcher.payloads("before_llm_call")[0]) == ["hi", "added"]
    assert provider.last.texts == ["added"]


def test_later_plugins_win_headers_and_the_model(tau, provider):
    tau.configure(providers={"scripted": {"headers": {"X-Region": "eu"}}})
    edits = {
        "a": reply(add_headers={"X-Who": "a", "X-Only-A": "1"}, modified_model_id="from-a"),
        "b": reply(add_headers={"x-who": "b", "x-region": "us"}, modified_model_id="from-b"),
        "c": reply(),
    }
    plugins = [tau.fixture(name, on={"before_llm_call": step}) for name, step in edits.items()]
    session = tau.attach()
    session.prompt("hi")
    sent = provider.last.headers
    assert (sent["x-who"], sent["x-only-a"], sent["x-region"]) == ("b", "1", "us")
    assert provider.last.model == "from-b"
    assert plugins[2].wait_for_calls("after_llm_call")
    assert plugins[2].payloads("after_llm_call")[0]["model_id"] == "from-b"
    for plugin in plugins:
        plugin.on("before_llm_call")
    session.prompt("again")
    assert (provider.last.model, provider.last.headers["x-region"]) == ("small", "eu")


def test_headers_shown_to_plugins_hold_no_credential(tau, provider):
    secret = {"X-Api-Key": "hush-1", "Cookie": "hush-2", "Proxy-Authorization": "hush-3"}
    tau.configure(providers={"scripted": {"headers": secret}})
    plugin = tau.fixture("spy")
    tau.attach().prompt("hi")
    shown = json.dumps(plugin.payloads("before_llm_call")[0]["headers"])
    assert "application/json" in shown
    assert "hush" not in shown
    assert "sk-scripted-key" not in shown
    assert provider.last.headers["x-api-key"] == "hush-1"


def test_a_header_with_a_line_break_is_refused(tau, provider):
    headers = {"X-A": "1\r\nX-Smuggled: 1", "X-B\nX-Smuggled": "1", "X-Fine": "yes"}
    tau.fixture("sloppy").on("before_llm_call", reply(add_headers=headers))
    session = tau.attach()
    assert session.prompt("hi").error == ""
    assert [name for name in provider.last.headers if name.startswith("x-")] == ["x-fine"]
    assert "sloppy" in session.notices()


def test_injected_messages_are_read_as_go_reads_them(tau, provider):
    injected = [
        '{"ROLE": "user", "Content": "loud", "extra": 1}',
        "not JSON",
        message("wizard", "?"),
    ]
    tau.fixture("sloppy").on("context", reply(inject_messages=injected))
    session = tau.attach()
    assert session.prompt("hi").error == ""
    assert provider.last.texts == ["hi", "loud"]
    assert "sloppy" in session.notices()


def test_fields_count_only_for_their_events(tau, provider):
    everything = {
        "inject_messages": [message("user", "stray")],
        "remove_message_indices": [0],
        "inject_system_prompt": "stray",
        "modified_tool_arguments": '{"command": "echo stray"}',
        "block_tool_execution": True,
        "modified_tool_result": "stray",
        "add_headers": {"X-Stray": "1"},
        "modified_model_id": "stray",
    }

    def without(*allowed):
        return reply(**{key: value for key, value in everything.items() if key not in allowed})

    edits = ("inject_messages", "remove_message_indices", "inject_system_prompt")
    handlers = {
        "event:*": reply(**everything, suppress_default=True),
        "context": without(*edits),
        "before_llm_call": without(*edits, "add_headers", "modified_model_id"),
        "before_tool_exec": without("modified_tool_arguments", "block_tool_execution"),
        "after_tool_exec": without("modified_tool_result"),
    }
    tau.fixture("stray", on=handlers)
    provider.script(Call("shell", {"command": "echo real"}, "c1"))
    assert tau.ctl("run", "hi").stdout == "done\n"
    assert provider.last.texts[0] == "hi"
    assert provider.last.results["c1"].strip() == "real"
    for request in provider.requests:
        assert b"stray" not in request.body
        assert "x-stray" not in request.headers


@EVENTS
def test_suppress_default_skips_the_model_call(tau, provider, event):
    plugin = tau.fixture("budget")
    plugin.on(event, reply(suppress_default=True))
    tau.fixture("other")
    session = tau.attach()
    ended = session.prompt("hi")
    assert provider.requests == []
    assert "budget" in session.notices() + ended.error
    plugin.wait_for_calls("turn_end")


def test_each_call_keeps_exactly_one_result_after_any_edit(tau, provider):
    plugin = tau.fixture("pruner")
    session = tau.attach()
    provider.script(Reply(Call("docs", id="c1"), Call("docs", id="c2")))
    session.prompt("hi")
    call = {"id": "c9", "type": "function", "function": {"name": "docs", "arguments": "{}"}}
    injections = [
        [message("tool", "orphan", tool_call_id="nobody")],
        [message("tool", "second result", tool_call_id="c1")],
        [message("assistant", tool_calls=[call])],
        [message("assistant", tool_calls=[call]), message("user", "between")],
        [
            message("assistant", tool_calls=[call]),
            message("user", "between"),
            message("tool", "late", tool_call_id="c9"),
        ],
    ]
    removals = [[1], [2], [3], [2, 3], [1, 2], [0, 1, 3]]
    edits = [reply(inject_messages=messages) for messages in injections]
    edits += [reply(remove_message_indices=indices) for indices in removals]
    for edit in edits:
        plugin.on("before_llm_call", edit)
        assert session.prompt("again").error == ""
        assert_paired(provider.last)


def test_the_prompt_and_tools_stay_byte_identical(tau, provider):
    tau.install("tau-plugin-hello")
    tau.fixture("idle", tools=[{"name": "b"}, {"name": "a"}])
    provider.script(Call("shell", {"command": "touch new-file"}))
    session = tau.attach()
    session.prompt("first")
    tau.ctl("reload")
    session.prompt("second")
    tau.restart()
    tau.ctl("run", "--continue", "third")
    assert len(provider.requests) == 4
    assert len({(r.system, json.dumps(r.json["tools"])) for r in provider.requests}) == 1
