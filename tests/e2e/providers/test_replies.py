"""Text, reasoning, usage and opaque fields in the OpenAI-compatible API."""

import pytest

from harness import Call, Raw, Reply, Thinking, sse
from providers.streams import DONE, chunk, piece, tune, turn


def test_chunks_without_choices_are_accepted_and_late_usage_counts(tau, provider):
    usage = {"prompt_tokens": 30, "completion_tokens": 4}
    usage["prompt_tokens_details"] = {"cached_tokens": 20}
    provider.script(
        Raw(
            sse({"choices": [], "prompt_filter_results": []}),
            ": a comment\n\n",
            chunk("stop", content="hi"),
            sse({"choices": [], "usage": usage}),
            DONE,
        )
    )
    reply = turn(tau).history()[-1]
    assert reply.content == "hi"
    assert (reply.usage.total_tokens, reply.usage.cached_tokens) == (34, 20)
    assert provider.last.json["stream_options"] == {"include_usage": True}


def test_reasoning_in_any_shape_is_thinking_and_not_the_answer(tau, provider):
    nested = {"type": "thinking", "thinking": [{"type": "text", "text": "two "}]}
    provider.script(
        Raw(
            chunk(reasoning="one "),
            chunk(content=[nested]),
            chunk(reasoning="three", reasoning_content="three"),
            chunk("stop", content=[{"type": "text", "text": "answer"}]),
        )
    )
    session = turn(tau)
    reply = session.history()[-1]
    assert (reply.reasoning, reply.content) == ("one two three", "answer")
    assert "".join(delta.text for delta in session.all("delta")) == "answer"


@pytest.mark.parametrize(
    ("field", "switch", "returned"),
    [
        ("reasoning_content", None, True),
        ("reasoning_content", False, False),
        ("reasoning", None, False),
        ("reasoning", True, True),
    ],
)
def test_reasoning_of_a_tool_turn_goes_back_unchanged(tau, provider, field, switch, returned):
    tune(tau, compat={"requires_reasoning_content_for_tool_calls": switch})
    thought = " I will read\n«a». "
    call = piece('{"path": "a"}', id="one")
    provider.script(
        Raw(chunk(**{field: thought}), chunk("tool_calls", tool_calls=[call])),
        Reply(Thinking("no call follows"), "done"),
    )
    turn(tau).prompt("again")
    _, with_call, _, without_call, _ = provider.last.messages
    assert with_call.get("reasoning_content") == (thought if returned else None)
    assert "reasoning_content" not in without_call


def test_opaque_fields_survive_context_hooks_and_a_restart(tau, provider):
    injected = '{"role": "user", "content": "injected"}'
    tau.fixture("editor", on={"context": {"reply": {"inject_messages": [injected]}}})
    signature = {"google": {"thought_signature": "c2lnbmVk"}}
    text = {"type": "reasoning.text", "index": 0}
    encrypted = {"type": "reasoning.encrypted", "index": 0, "data": "abc"}
    calls = [piece('{"path": "a"}', id="one", extra_content=signature), piece("{}", id="two")]
    provider.script(
        Raw(
            chunk(reasoning_details=[{**text, "text": "so "}]),
            chunk(reasoning_details=[{**text, "text": "then", "signature": "s"}, encrypted]),
            chunk("stop", tool_calls=calls),
        )
    )
    session = turn(tau)
    tau.restart()
    session = turn(tau, session_id=session.id)

    for request in provider.requests[1:]:
        reply = request.messages[1]
        assert request.texts[-1] == "injected"
        assert reply["reasoning_details"] == [
            {**text, "text": "so then", "signature": "s"},
            encrypted,
        ]
        assert [call.get("extra_content") for call in reply["tool_calls"]] == [signature, None]

    tau.configure(providers={"other": {"base_url": provider.url}})
    tau.ctl("reload")
    session.submit("/model other:small")
    session.prompt("elsewhere")
    assert b"c2lnbmVk" not in provider.last.body
    assert b"reasoning_details" not in provider.last.body


def test_exactly_one_limit_field_is_sent(tau, provider):
    cases = {
        "openai": ({}, "max_completion_tokens"),
        "mistral": ({}, "max_tokens"),
        "ollama": ({"type": "openai"}, "max_tokens"),
        "unknown": ({}, "max_tokens"),
        "overridden": ({"type": "openai", "maxTokensField": "max_tokens"}, "max_tokens"),
    }
    common = {"base_url": provider.url, "models": {"m": {"max_tokens": 77}}}
    tau.configure(providers={name: common | settings for name, (settings, _) in cases.items()})
    for name, (_, field) in cases.items():
        tau.ctl("run", "--provider", name, "go")
        assert {k: v for k, v in provider.last.json.items() if k.startswith("max_")} == {field: 77}


def test_a_model_that_a_hook_chooses_gets_its_own_settings(tau, provider):
    tune(tau, models={"large": {"temperature": 0, "extra_body": {"top_k": 4}}})
    tau.fixture("router", on={"before_llm_call": {"reply": {"modified_model_id": "large"}}})
    provider.script(Call("read", {"path": "a"}))
    turn(tau)
    body = provider.last.json
    assert (body["model"], body["temperature"], body["top_k"]) == ("large", 0, 4)
