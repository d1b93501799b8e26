"""Anthropic's Messages API."""

import json

from harness import Call, Raw, Reply
from providers.streams import blocks_reply, event, turn

READ_A = {"type": "tool_use", "id": "one", "name": "read", "input": {"path": "a"}}


def without_cache_marks(value):
    return json.loads(
        json.dumps(value),
        object_hook=lambda fields: {k: v for k, v in fields.items() if k != "cache_control"},
    )


def test_a_turn_with_tools(tau, anthropic):
    calls = Call("read", {"path": "a"}, id="one"), Call("read", {"path": "none"}, id="two")
    anthropic.script(Reply("Reading.", *calls), "An apple.")
    assert turn(tau).history()[-1].content == "An apple."
    request = anthropic.last
    assert request.path == "/v1/messages"
    assert request.headers["x-api-key"] == "sk-scripted-key"
    assert request.headers["anthropic-version"] == "2023-06-01"
    assert "authorization" not in request.headers
    assert request.json["max_tokens"] > 0
    assert request.tools["read"]["input_schema"]["type"] == "object"
    _, reply, results = request.messages
    assert reply["content"][:2] == [{"type": "text", "text": "Reading."}, READ_A]
    assert [block.get("is_error") for block in results["content"]] == [None, True]


def test_each_request_extends_the_cached_one_before_it(tau, anthropic):
    anthropic.script(Call("read", {"path": "a"}))
    turn(tau).prompt("again")
    for request in anthropic.requests:
        assert "cache_control" in request.json["system"][-1]
        assert "cache_control" in request.messages[-1]["content"][-1]
        assert request.body.count(b'"cache_control"') <= 4
    *earlier, last = (without_cache_marks(request.json) for request in anthropic.requests)
    for body in earlier:
        assert body == last | {"messages": last["messages"][: len(body["messages"])]}


def test_arguments_may_come_only_in_the_start_of_a_block(tau, anthropic):
    anthropic.script(blocks_reply([READ_A, {"type": "input_json_delta", "partial_json": ""}]))
    turn(tau)
    assert anthropic.last.results == {"one": "apple"}


def test_running_totals_of_usage_are_counted_once(tau, anthropic):
    first = {"input_tokens": 10, "cache_read_input_tokens": 100, "output_tokens": 1}
    last = {"input_tokens": 12, "cache_creation_input_tokens": 5, "output_tokens": 7}
    anthropic.script(
        Raw(
            event("message_start", message={"usage": first}),
            event("content_block_start", index=0, content_block={"type": "text", "text": "hi"}),
            event("ping"),
            event("message_delta", delta={}, usage={"input_tokens": None, "output_tokens": 3}),
            event("message_delta", delta={"stop_reason": "end_turn"}, usage=last),
            event("message_stop"),
        )
    )
    usage = turn(tau).history()[-1].usage
    assert (usage.prompt_tokens, usage.completion_tokens, usage.total_tokens) == (117, 7, 124)
    assert (usage.cached_tokens, usage.cache_creation_tokens) == (100, 5)


def test_signed_thinking_replays_exactly_and_only_to_its_own_model(tau, anthropic):
    redacted = {"type": "redacted_thinking", "data": "opaque=="}
    said = {"type": "text", "text": "Voilà."}
    anthropic.script(
        blocks_reply(
            [
                {"type": "thinking", "thinking": ""},
                {"type": "thinking_delta", "thinking": " let me\n"},
                {"type": "thinking_delta", "thinking": "see "},
                {"type": "signature_delta", "signature": "first"},
            ],
            [said],
            [redacted],
            [READ_A],
            [{"type": "thinking"}, {"type": "signature_delta", "signature": "second"}],
            [READ_A | {"id": "two"}],
        )
    )
    session = turn(tau)
    tau.restart()
    session = turn(tau, session_id=session.id)
    assert anthropic.last.messages[1]["content"] == [
        {"type": "thinking", "thinking": " let me\nsee ", "signature": "first"},
        said,
        redacted,
        READ_A,
        {"type": "thinking", "thinking": "", "signature": "second"},
        READ_A | {"id": "two"},
    ]

    session.submit("/model large")
    session.prompt("again")
    assert anthropic.last.messages[1]["content"] == [said, READ_A, READ_A | {"id": "two"}]


def test_an_overload_inside_the_stream_is_retried(tau, anthropic):
    error = {"type": "overloaded_error", "message": "Overloaded"}
    anthropic.script(Raw(event("message_start", message={}), event("error", error=error)))
    (retry,) = turn(tau).all("retry")
    assert "Overloaded" in retry.reason
