"""A message that waits for its turn is as safe as one that has had it."""

import sqlite3
from contextlib import closing

import pytest

from harness import Gate, Reply


def hold_a_turn(tau, provider):
    gate = Gate()
    provider.script(Reply(gate, "first answer"))
    session = tau.attach()
    session.submit("first")
    gate.wait_until_reached()
    session.submit("second", steer=True)
    session.submit("third")
    return session, gate


def prompts(tau, session):
    stored = tau.control.GetSession(session_id=session.id)
    assert stored.session.message_count == len(stored.messages)
    return [message.content for message in stored.messages if message.role == "user"]


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_queued_messages_outlast_the_daemon(tau, provider, end):
    provider.default = "done"
    session, gate = hold_a_turn(tau, provider)
    getattr(tau, end)()
    gate.open()
    assert prompts(tau, session) == ["first", "second", "third"]
    tau.restart()
    assert tau.attach(session_id=session.id).prompt("fourth").error == ""
    assert provider.last.texts == ["first", "second", "third", "fourth"]


def test_queued_messages_that_had_their_turn_are_stored_once(tau, provider):
    provider.default = "done"
    session, gate = hold_a_turn(tau, provider)
    gate.open()
    session.wait("idle")
    tau.kill()
    assert prompts(tau, session) == ["first", "second", "third"]


def test_cancelled_messages_do_not_come_back(tau, provider):
    session, gate = hold_a_turn(tau, provider)
    session.cancel()
    gate.open()
    tau.kill()
    assert prompts(tau, session) == ["first"]


def test_a_database_of_version_1_keeps_its_sessions(tau, provider):
    provider.default = "done"
    session = tau.attach()
    session.prompt("first")
    tau.stop()
    with closing(sqlite3.connect(tau.config_dir / "taud.db")) as database:
        database.executescript("DROP TABLE queued; PRAGMA user_version = 1")
    assert prompts(tau, session) == ["first"]
    later, gate = hold_a_turn(tau, provider)
    tau.kill()
    gate.open()
    assert prompts(tau, later) == ["first", "second", "third"]
