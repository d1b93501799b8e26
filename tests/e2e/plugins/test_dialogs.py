"""Confirm and Input."""

import json
import time

from harness import Call, wait_for
from harness.steps import host, tool

CONFIRM = host("Confirm", title="Sure?", description="It is final.")


def asker(tau, step=CONFIRM, settings=None, **script):
    """A plugin whose tool `ask` asks, and returns the answer."""
    return tau.fixture("asker", settings, tools=[tool("ask")], on={"tool:ask": step}, **script)


def begin_asking(session):
    return session.control.begin("CallTool", session_id=session.id, tool="ask", arguments="{}")


def test_confirm_and_input_reach_the_frontend_and_return_its_answer(tau):
    plugin = asker(tau)
    session = tau.attach("dialogs")
    for confirmed in (True, False):
        call = begin_asking(session)
        dialog = session.wait("dialog")
        question = dialog.question
        assert (dialog.plugin, question.title) == ("asker", "Sure?")
        assert question.description == "It is final."
        session.answer(dialog, confirmed=confirmed)
        assert json.loads(call.result().content) == {"confirmed": confirmed, "canceled": False}
        assert session.wait("dialog_closed") == dialog.id

    plugin.on("tool:ask", host("Input", title="Name?", placeholder="Ada"))
    for answer in ({"value": "Grace", "canceled": False}, {"value": "", "canceled": True}):
        call = begin_asking(session)
        dialog = session.wait("dialog")
        assert dialog.question.placeholder == "Ada"
        session.answer(dialog, **answer)
        assert json.loads(call.result().content) == answer


def test_without_an_interactive_frontend_a_dialog_is_cancelled_at_once(tau):
    asker(tau)
    bystander = tau.attach("dialogs")
    assert json.loads(tau.ctl("call", "ask").stdout) == {"confirmed": False, "canceled": True}
    assert bystander.all("dialog") == []


def test_time_spent_on_the_user_does_not_count(tau):
    asker(tau, settings={"tool_timeout": "2s"})
    session = tau.attach("dialogs")
    call = begin_asking(session)
    dialog = session.wait("dialog")
    time.sleep(2.5)
    session.answer(dialog, confirmed=True)
    assert json.loads(call.result().content)["confirmed"]


def test_cancelling_the_turn_takes_the_dialog_down(tau, provider):
    asker(tau)
    provider.script(Call("ask"))
    session = tau.attach("dialogs")
    session.submit("go")
    dialog = session.wait("dialog")
    session.cancel()
    assert session.finish().cancelled
    wait_for(lambda: session.all("dialog_closed") == [dialog.id], "the dialog to close")


def test_a_dialog_is_cancelled_when_its_last_client_leaves(tau):
    plugin = asker(tau)
    staying = tau.attach()
    leaving = tau.attach("dialogs", session_id=staying.id)
    call = begin_asking(staying)
    leaving.wait("dialog")
    leaving.drop()
    assert json.loads(call.result().content)["canceled"]
    assert len(plugin.calls("tool:ask")) == 1


def test_a_client_that_comes_back_finds_the_dialog(tau):
    asker(tau)
    first = tau.attach("full")
    call = begin_asking(first)
    dialog = first.wait("dialog")
    first.drop()
    second = tau.attach("full", session_id=first.id)
    assert list(second.snapshot.dialogs) == [dialog]
    second.answer(dialog, confirmed=True)
    assert json.loads(call.result().content)["confirmed"]


def serve_two_sessions(tau, **script):
    """Has a plugin ask for one session while it is busy with another."""
    plugin = asker(tau, **script)
    plugin.update(tools=[tool("ask"), tool("dawdle")])
    plugin.on("tool:dawdle", {"touch": "busy", "wait": "never"})
    asking, other = tau.attach("dialogs"), tau.attach("dialogs")
    dawdling = tau.control.begin("CallTool", session_id=other.id, tool="dawdle", arguments="{}")
    plugin.wait_for_touch("busy")
    return asking, other, begin_asking(asking), dawdling


def test_a_plugin_that_echoes_the_call_id_asks_only_that_session(tau):
    asking, other, call, _dawdling = serve_two_sessions(tau, echo_call_id=True)
    dialog = asking.wait("dialog")
    asking.answer(dialog, confirmed=True)
    assert json.loads(call.result().content)["confirmed"]
    assert not dialog.pending_calls
    assert other.all("dialog") == []


def test_any_other_plugin_asks_each_session_it_serves_and_the_first_answer_counts(tau):
    asking, other, call, _dawdling = serve_two_sessions(tau)
    dialog = other.wait("dialog")
    assert asking.wait("dialog").id == dialog.id
    assert sorted(label.split()[0] for label in dialog.pending_calls) == ["ask", "dawdle"]
    other.answer(dialog, confirmed=True)
    assert json.loads(call.result().content)["confirmed"]
    assert asking.wait("dialog_closed") == dialog.id
