"""Tool calls, as the servers that imitate OpenAI really stream them."""

import json
import re

import pytest

from harness import Call
from providers.streams import calls_reply, piece, turn

A, B = '{"path": "a"}', '{"path": "b"}'


@pytest.mark.parametrize("index", [{}, {"index": 0}], ids=["no index", "always zero"])
@pytest.mark.parametrize("together", [True, False], ids=["one chunk", "two chunks"])
def test_calls_with_different_ids_stay_separate(tau, provider, index, together):
    first, second = piece(A, id="one", **index), piece(B, id="two", **index)
    provider.script(calls_reply([first, second]) if together else calls_reply([first], [second]))
    turn(tau)
    assert provider.last.results == {"one": "apple", "two": "berry"}


def test_a_missing_call_id_is_made_up_and_used_on_the_result(tau, provider):
    provider.script(calls_reply([piece(A, index=0)], [piece(B, index=1)]))
    turn(tau)
    ids = [call["id"] for call in provider.last.messages[1]["tool_calls"]]
    assert all(ids)
    assert [provider.last.results[id] for id in ids] == ["apple", "berry"]


def test_an_id_and_a_name_repeated_in_each_chunk_count_once(tau, provider):
    provider.script(calls_reply(*([piece(text, id="one", index=0)] for text in ("", A[:5], A[5:]))))
    turn(tau)
    assert provider.last.results == {"one": "apple"}


def test_calls_run_when_the_finish_reason_is_stop(tau, provider):
    provider.script(calls_reply([piece(A, id="one")], finish="stop"))
    turn(tau)
    assert provider.last.results == {"one": "apple"}


def test_a_cut_off_call_does_not_run_and_the_session_goes_on(tau, provider):
    cut = '{"command": "touch made'
    provider.script(calls_reply([piece(cut, name="shell", id="one")]))
    _, reply, result, _ = turn(tau).history()
    assert reply.tool_calls[0].arguments == cut
    assert result.is_error
    assert not (tau.project / "made").exists()
    assert "JSON" in provider.last.results["one"]
    # Servers parse the arguments in the history.
    sent = provider.last.messages[1]["tool_calls"][0]["function"]["arguments"]
    assert json.loads(sent) == {"invalid_arguments": cut}


def test_arguments_may_be_an_object_or_an_empty_string(tau, provider):
    provider.script(calls_reply([piece({"path": "a"}, id="one"), piece("", "docs", id="two")]))
    history = turn(tau).history()
    assert provider.last.results["one"] == "apple"
    assert (history[3].tool_arguments, history[3].is_error) == ("{}", False)


def test_call_ids_are_remapped_alike_on_calls_and_results_for_mistral(tau, provider):
    mistral = {"base_url": provider.url, "models": ["large"]}
    tau.configure(providers={"mistral": mistral})
    provider.script(
        calls_reply([piece(A, id="toolu_01-long"), piece(B, id="Ab3dE6gH9")]),
        Call("read", {"path": "b"}, id="toolu_01-long"),
    )
    session = turn(tau)
    session.submit("/model mistral:large")
    session.prompt("again")
    session.prompt("and again")

    earlier, later = provider.requests[-2:]
    ids = [call["id"] for message in later.messages for call in message.get("tool_calls", [])]
    assert all(re.fullmatch("[A-Za-z0-9]{9}", id) for id in ids)
    assert [later.results[id] for id in ids] == ["apple", "berry", "berry"]
    assert ids[1] == "Ab3dE6gH9"
    assert later.results == earlier.results
    assert "stream_options" not in later.json
