"""Sessions: stored, resumed, listed, exported, deleted and closed."""

import json
import sqlite3
from contextlib import closing

import pytest

from harness import Call, Gate, Reply, wait_for


def open_sessions(tau):
    return tau.control.Status().open_sessions


def test_a_session_resumes_after_a_restart(tau, provider):
    provider.script(Call("shell", {"command": "printf out"}, "c1"), "first answer")
    tau.ctl("run", "first")
    before = provider.last.messages
    tau.restart()
    [stored] = tau.json("sessions")
    tau.ctl("run", "--session", stored["id"][:8], "second")
    assert provider.last.messages[:3] == before
    assert provider.last.texts[3:] == ["first answer", "second"]


def test_continue_takes_the_newest_session_of_the_directory(tau, provider):
    tau.ctl("run", "older")
    tau.ctl("run", "newer")
    tau.ctl("run", "elsewhere", cwd=tau.home)
    assert [s["title"] for s in tau.json("sessions")] == ["elsewhere", "newer", "older"]
    tau.ctl("run", "--continue", "more")
    assert provider.last.texts == ["newer", "done", "more"]


def test_a_session_is_shown_exported_and_deleted(tau, provider):
    provider.script("line one\nline two")
    tau.ctl("run", "a question")
    session_id = tau.json("sessions")[0]["id"]
    assert "line two" in tau.ctl("sessions", "show", session_id).stdout
    lines = map(json.loads, tau.ctl("sessions", "export", session_id).stdout.splitlines())
    said = [(line["role"], line["content"]) for line in lines if "role" in line]
    assert said == [("user", "a question"), ("assistant", "line one\nline two")]
    tau.ctl("sessions", "delete", session_id)
    assert tau.json("sessions") == []
    for command in (("sessions", "show", session_id), ("run", "--session", session_id, "hi")):
        assert session_id in tau.ctl(*command, status=1).stderr


def test_a_session_in_use_cannot_be_deleted(tau, provider):
    session = tau.attach()
    session.prompt("hi")
    assert "in use" in tau.ctl("sessions", "delete", session.id, status=1).stderr
    session.prompt("still here")
    assert len(session.history()) == 4


def test_calls_listings_and_lone_commands_store_no_session(tau, provider):
    plugin = tau.fixture("watcher")
    for command in (("call", "docs"), ("tools",), ("commands",), ("run", "/help")):
        tau.ctl(*command)
    assert tau.json("sessions") == []
    assert len(plugin.calls("session_start")) == len(plugin.calls("session_shutdown")) == 4
    assert open_sessions(tau) == 0


def test_a_prompt_is_stored_before_it_is_acknowledged(tau, provider):
    provider.script(Gate())
    session = tau.attach()
    session.submit("remember this")
    tau.kill()
    assert [m.content for m in tau.attach(session_id=session.id).snapshot.messages] == [
        "remember this"
    ]


def test_usage_adds_up_per_session(tau, provider):
    tau.configure(provider.config(cost={"input": 2, "output": 10}))
    provider.script(
        Reply(Call("docs"), prompt_tokens=1000, completion_tokens=100),
        Reply("done", prompt_tokens=2000, completion_tokens=300),
    )
    tau.ctl("run", "go")
    tau.ctl("run", "another session")
    tau.restart()
    usage = tau.control.ListSessions().sessions[1].usage
    assert (usage.prompt_tokens, usage.completion_tokens) == (3000, 400)
    assert usage.cost == pytest.approx(0.01)


def test_many_sessions_run_at_once_and_stay_apart(tau, provider):
    gate = Gate()
    provider.default = lambda request: Reply(gate, f"to {request.texts[0]}")
    sessions = [tau.attach() for _ in range(20)]
    for session in sessions:
        session.submit(session.id)
    provider.wait_for_requests(len(sessions))
    gate.open()
    for session in sessions:
        session.finish()
        assert [m.content for m in session.history()] == [session.id, f"to {session.id}"]


def test_a_turn_outlives_its_client_and_then_the_session_closes(tau, provider):
    plugin = tau.fixture("watcher")
    gate = Gate()
    provider.script(Reply(gate, "finished alone"))
    session = tau.attach()
    session.submit("go")
    gate.wait_until_reached()
    session.drop()
    assert open_sessions(tau) == 1
    gate.open()
    plugin.wait_for_calls("session_shutdown")
    assert session.history()[-1].content == "finished alone"
    wait_for(lambda: open_sessions(tau) == 0)
    tau.attach(session_id=session.id)
    plugin.wait_for_calls("session_start", 2)


def test_a_chats_session_lingers_and_then_closes(tau):
    tau.configure(host={"session_linger": "2s"})
    plugin = tau.fixture("watcher")
    session = tau.attach("full")
    plugin.wait_for_calls("session_start")
    session.drop()
    returned = tau.attach("full", session_id=session.id)
    assert plugin.events() == ["session_start"]
    returned.drop()
    plugin.wait_for_calls("session_shutdown")


def test_stopping_the_daemon_shuts_its_sessions_down(tau):
    plugin = tau.fixture("watcher")
    tau.attach("full")
    plugin.wait_for_calls("session_start")
    tau.stop()
    assert plugin.events() == ["session_start", "session_shutdown"]


def test_the_store_is_versioned_and_the_go_taus_files_are_left_alone(tau, provider):
    theirs = tau.config_dir / "sessions.db"
    theirs.write_text("the Go Tau's")
    config = tau.config_file.read_bytes()
    tau.ctl("run", "hi")
    tau.ctl("run", "--continue", "/model large")
    tau.stop()
    assert (theirs.read_text(), tau.config_file.read_bytes()) == ("the Go Tau's", config)
    with closing(sqlite3.connect(tau.config_dir / "taud.db")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert database.execute("PRAGMA user_version").fetchone() >= (1,)
