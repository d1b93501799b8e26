"""Pieces of provider streams, and a turn that must succeed."""

from harness import Raw, sse

DONE = sse("[DONE]")


def chunk(finish=None, **delta):
    return sse({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})


def piece(arguments, name="read", **fields):
    """One item of a delta's tool_calls."""
    return {"function": {"name": name, "arguments": arguments}, **fields}


def calls_reply(*chunks, finish="tool_calls"):
    """A reply whose chunks each hold a list of pieces."""
    return Raw(*(chunk(tool_calls=pieces) for pieces in chunks), chunk(finish), DONE)


def event(kind, **fields):
    """An event of Anthropic's API."""
    return sse({"type": kind, **fields}, kind)


def blocks_reply(*blocks):
    """A reply in Anthropic's API. A block is a list of its start and its deltas."""
    parts = [event("message_start", message={"role": "assistant", "content": []})]
    for index, (start, *deltas) in enumerate(blocks):
        parts.append(event("content_block_start", index=index, content_block=start))
        parts += [event("content_block_delta", index=index, delta=delta) for delta in deltas]
        parts.append(event("content_block_stop", index=index))
    end = event("message_delta", delta={"stop_reason": "tool_use"}), event("message_stop")
    return Raw(*parts, *end)


def tune(tau, **settings):
    """Changes the scripted provider's settings."""
    tau.configure(providers={"scripted": settings})


def turn(tau, **attach):
    """Runs a turn that must succeed, and returns its session."""
    session = tau.attach(**attach)
    assert session.prompt("go").error == ""
    return session
