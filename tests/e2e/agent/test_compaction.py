"""Compaction: by command, at the threshold, and on an overflow."""

import pytest

from harness import Call, Gate, Reply, http_error, wait_for
from harness.steps import assert_paired, reply

OVERFLOW = http_error(
    400, "This model's maximum context length is 8000 tokens.", code="context_length_exceeded"
)


def summarizing(request):
    return not request.tools


@pytest.fixture
def session(tau, provider):
    """Three turns of about 1,000 tokens each, in a window of 8,000, with the plugin `watcher`."""
    tau.configure(provider.config(context_window=8000))
    provider.default = lambda request: "THE SUMMARY" if summarizing(request) else "done"
    watcher = tau.fixture("watcher")
    session = tau.attach()
    session.watcher = watcher
    for number in range(3):
        provider.script(Call("shell", {"command": "true"}))
        session.prompt(f"topic-{number} " + "word " * 800)
    provider.requests.clear()
    return session


def assert_compacted(request):
    assert "THE SUMMARY" in request.texts[0]
    assert b"topic-0" not in request.body
    assert_paired(request)


def test_compact_replaces_old_messages_and_the_store_keeps_them(tau, provider, session):
    before = session.history()
    session.submit("/compact")
    finished = session.wait("compaction", lambda compaction: compaction.finished)
    assert b"topic-0" in provider.requests[0].body
    assert session.history()[: len(before)] == before
    session.watcher.wait_for_calls("compaction_after")
    [started] = session.watcher.payloads("compaction_before")
    [ended] = session.watcher.payloads("compaction_after")
    assert (started["direction"], started["message_count_before"]) == ("before", 12)
    assert (ended["direction"], ended["message_count_before"]) == ("after", 12)
    assert 0 < ended["message_count_after"] == finished.messages_after < 12

    tau.restart()
    tau.ctl("run", "--continue", "next")
    assert_compacted(provider.last)
    assert len(provider.last.messages) == finished.messages_after + 1


def test_compaction_starts_at_the_threshold(tau, provider, session):
    provider.script(Reply("done", prompt_tokens=5000), Reply("done", prompt_tokens=6500))
    session.prompt("below")
    session.prompt("above")
    assert session.all("compaction") == []
    session.prompt("the new prompt")
    assert session.all("compaction")[0].reason == "threshold"
    assert_compacted(provider.last)
    assert provider.last.texts[-1] == "the new prompt"
    events = session.watcher.events()
    start = events.index("compaction_before")
    assert events[start - 1] == "turn_start"
    assert events[events.index("compaction_after") + 1] == "context"
    session.prompt("and no second one")
    assert len(session.watcher.calls("compaction_before")) == 1


def test_automatic_compaction_can_be_turned_off(tau, provider, session):
    tau.configure(auto_compact={"enabled": False})
    tau.ctl("reload")
    provider.script(Reply("done", prompt_tokens=7900))
    session.prompt("above")
    session.prompt("next")
    assert session.all("compaction") == []


def test_an_overflow_compacts_and_tries_again(tau, provider, session):
    provider.script(OVERFLOW)
    assert session.prompt("one more").error == ""
    assert session.all("compaction")[0].reason == "overflow"
    assert_compacted(provider.last)
    assert provider.last.texts[-1] == "one more"


def test_an_overflow_that_compaction_cannot_cure_ends_the_turn(tau, provider, session):
    provider.default = lambda request: "THE SUMMARY" if summarizing(request) else OVERFLOW
    assert "context" in session.prompt("one more").error
    assert len([request for request in provider.requests if not summarizing(request)]) <= 3


def test_suppress_default_skips_the_compaction(tau, provider, session):
    session.watcher.on("compaction_before", reply(suppress_default=True))
    provider.script(Reply("done", prompt_tokens=7000))
    session.prompt("above")
    assert session.prompt("next").error == ""
    assert session.watcher.calls("compaction_before")
    assert session.watcher.calls("compaction_after") == []
    assert b"topic-0" in provider.last.body


def test_a_compactions_own_calls_pass_the_hooks_with_its_own_model(tau, provider, session):
    tau.configure(auto_compact={"model": "large"})
    tau.ctl("reload")
    session.watcher.on("context", reply(inject_system_prompt="From context."))
    session.watcher.on("before_llm_call", reply(add_headers={"X-Team": "blue"}))
    session.submit("/compact")
    session.wait("compaction", lambda compaction: compaction.finished)
    assert provider.requests
    for request in provider.requests:
        assert (request.model, request.headers["x-team"]) == ("large", "blue")
        assert request.system.endswith("From context.")


def test_a_long_history_is_summarized_in_pieces_that_fit(tau, provider, session):
    tau.configure(auto_compact={"enabled": False})
    tau.ctl("reload")
    for number in range(3, 20):
        session.prompt(f"topic-{number} " + "word " * 800)
    provider.requests.clear()
    session.submit("/compact")
    session.wait("compaction", lambda compaction: compaction.finished)
    assert max(len(request.body) for request in provider.requests) < 8000 * 4
    summarized = b"".join(request.body for request in provider.requests)
    assert [n for n in range(15) if b"topic-%d " % n not in summarized] == []


def test_a_failed_or_cancelled_compaction_changes_nothing(tau, provider, session):
    before = session.history()
    gate = Gate()
    provider.script(http_error(400, "no summaries today"), gate)
    failed = tau.ctl("run", "--continue", "/compact", status=1)
    assert "no summaries today" in failed.stderr
    assert "Compacted" not in failed.stderr
    call = tau.control.begin("Submit", session_id=session.id, text="/compact")
    gate.wait_until_reached()
    call.cancel()
    wait_for(lambda: not tau.control.GetSession(session_id=session.id).session.running)
    assert session.history() == before
    tau.ctl("run", "--continue", "next")
    assert b"topic-0" in provider.last.body


def test_a_long_turn_is_compacted_between_its_steps(tau, provider, session):
    big = {"command": "yes line | head -c 8000"}
    provider.script(Call("shell", big), Reply(Call("shell", big), prompt_tokens=5500))
    assert session.prompt("keep working").error == ""
    assert session.all("compaction")[0].reason == "threshold"
    assert_compacted(provider.last)
    assert provider.last.messages[-1]["role"] == "tool"


def test_a_second_compaction_builds_on_the_first(tau, provider, session):
    session.submit("/compact")
    for number in range(3, 6):
        tau.ctl("run", "--continue", f"topic-{number} " + "word " * 800)
    provider.requests.clear()
    provider.script("THE SECOND SUMMARY")
    session.submit("/compact")
    assert b"THE SUMMARY" in provider.requests[0].body
    assert b"topic-0" not in provider.requests[0].body
    tau.ctl("run", "--continue", "next")
    assert provider.last.body.count(b"SUMMARY") == 1
    assert b"topic-5" in provider.last.body
