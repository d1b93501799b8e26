"""Short forms of the steps and checks that many tests need."""

import json

from harness.replies import Call


def reply(when=None, **fields):
    """A fixture step that replies with these fields, if the request contains `when`."""
    return {"reply": fields, **({"if": when} if when else {})}


def host(method, **request):
    """A fixture step that calls the host."""
    return {"host": {"method": method, "request": request}}


def tool(name, **properties):
    """A tool's definition, whose keywords give each argument's type."""
    schema = {"type": "object", "properties": {k: {"type": v} for k, v in properties.items()}}
    return {"name": name, "description": f"The tool {name}.", "input_schema": schema}


def message(role, content="", **fields):
    """ChatMessage JSON."""
    return json.dumps({"role": role, "content": content, **fields})


def contents(payload):
    """The content of each message in a `context` or `before_llm_call` payload."""
    return [json.loads(text).get("content", "") for text in payload["messages"]]


def result_of(session, provider, name, arguments=None):
    """Has the model make one call, and returns the result that the provider then receives."""
    call = Call(name, {} if arguments is None else arguments)
    provider.script(call)
    assert session.prompt("go").error == ""
    return provider.last.results[call.id]


def assert_paired(request):
    """Each call in an OpenAI request is directly followed by its one result, and no other is."""
    expected = []
    for sent in request.messages:
        if sent["role"] == "tool":
            assert expected, f"an orphaned result in {request.messages}"
            assert sent["tool_call_id"] == expected.pop(0), request.messages
        else:
            assert not expected, f"calls without a result in {request.messages}"
            expected = [call["id"] for call in sent.get("tool_calls") or []]
    assert not expected, f"calls without a result in {request.messages}"
