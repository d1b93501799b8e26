"""What the scripted provider can answer."""

import itertools
import json
import threading
from dataclasses import dataclass, field

from harness.waiting import PATIENCE

_call_numbers = itertools.count(1)


class Gate:
    """A point in a reply at which the provider stops until the test opens it."""

    def __init__(self):
        self.reached = threading.Event()
        self.opened = threading.Event()

    def wait_until_reached(self):
        assert self.reached.wait(PATIENCE), "the provider never reached the gate"

    def open(self):
        self.opened.set()


@dataclass
class Call:
    """A tool call. Arguments given as a string go out as they are."""

    name: str
    arguments: dict | str = field(default_factory=dict)
    id: str = field(default_factory=lambda: f"call_{next(_call_numbers)}")

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Thinking:
    text: str
    signature: str = "signed"


class Raw:
    """A response given byte for byte: each part is bytes or a str to send, or a Gate.

    With `hang_up`, the connection closes after the last part, with the body unfinished.
    """

    def __init__(self, *parts, status=200, headers=None, hang_up=False):
        self.parts = parts
        self.status = status
        self.headers = {"Content-Type": "text/event-stream", **(headers or {})}
        self.hang_up = hang_up


def http_error(status, message, headers=None, **fields):
    """An error response in the shape that providers share."""
    body = json.dumps({"error": {"message": message, **fields}})
    return Raw(body, status=status, headers={"Content-Type": "application/json", **(headers or {})})


def sse(data, event=None):
    """One server-sent event. Anything but a str is sent as JSON."""
    text = data if isinstance(data, str) else json.dumps(data)
    return (f"event: {event}\n" if event else "") + f"data: {text}\n\n"


class Reply:
    """A well-formed stream in the API that was called. Parts are str, Thinking, Call or Gate."""

    def __init__(self, *parts, finish=None, prompt_tokens=10, completion_tokens=5):
        self.parts = parts
        has_calls = any(isinstance(part, Call) for part in parts)
        self.finish = finish or ("tool_calls" if has_calls else "stop")
        self.prompt_tokens = prompt_tokens
        self.completion_tokens = completion_tokens

    def openai(self):
        def chunk(delta, finish=None):
            return sse({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

        indices = itertools.count()
        for part in self.parts:
            if isinstance(part, str):
                yield chunk({"content": part})
            elif isinstance(part, Thinking):
                yield chunk({"reasoning_content": part.text})
            elif isinstance(part, Call):
                function = {"name": part.name, "arguments": part.text}
                call = {"index": next(indices), "id": part.id, "type": "function"}
                yield chunk({"tool_calls": [{**call, "function": function}]})
            else:
                yield part
        usage = {
            "prompt_tokens": self.prompt_tokens,
            "completion_tokens": self.completion_tokens,
            "total_tokens": self.prompt_tokens + self.completion_tokens,
        }
        yield chunk({}, self.finish) + sse({"choices": [], "usage": usage}) + sse("[DONE]")

    def anthropic(self):
        def event(kind, **fields):
            return sse({"type": kind, **fields}, kind)

        usage = {"input_tokens": self.prompt_tokens, "output_tokens": 0}
        yield event("message_start", message={"role": "assistant", "content": [], "usage": usage})
        indices = itertools.count()
        for part in self.parts:
            if isinstance(part, Gate):
                yield part
                continue
            index = next(indices)
            block, deltas = _anthropic_block(part)
            yield event("content_block_start", index=index, content_block=block)
            for delta in deltas:
                yield event("content_block_delta", index=index, delta=delta)
            yield event("content_block_stop", index=index)
        reasons = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens"}
        yield event(
            "message_delta",
            delta={"stop_reason": reasons.get(self.finish, self.finish)},
            usage={"output_tokens": self.completion_tokens},
        ) + event("message_stop")


def _anthropic_block(part):
    if isinstance(part, str):
        return {"type": "text", "text": ""}, [{"type": "text_delta", "text": part}]
    if isinstance(part, Thinking):
        return {"type": "thinking", "thinking": ""}, [
            {"type": "thinking_delta", "thinking": part.text},
            {"type": "signature_delta", "signature": part.signature},
        ]
    block = {"type": "tool_use", "id": part.id, "name": part.name, "input": {}}
    return block, [{"type": "input_json_delta", "partial_json": part.text}]
