"""A scripted OpenAI-compatible provider on loopback. The last prompt says what it does.

shout        calls the tool `shout`, then replies with its result
grow N       calls `shout` until the history has N messages
tokens N     replies with N tokens at once
paced N      replies with N tokens, a thousand a second; the first is the time of the request
meet N       replies when N such requests are waiting
"""

import json
import threading
import time
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

LAST_TOKEN = "END"
SHOUTED = "QUIET WORDS"
_TOKENS_PER_SECOND = 1000
_CALLS_PER_REPLY = 9


def _event(delta: dict[str, Any], finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


def _last(delta: dict[str, Any], finish: str) -> bytes:
    return _event(delta) + _event({}, finish) + b"data: [DONE]\n\n"


def _say(text: str) -> bytes:
    return _last({"content": text}, "stop")


def _shout(count: int, text: str) -> bytes:
    function = {"name": "shout", "arguments": json.dumps({"text": text})}
    calls = [
        {"index": index, "id": uuid.uuid4().hex, "type": "function", "function": function}
        for index in range(count)
    ]
    return _last({"tool_calls": calls}, "tool_calls")


def _text(message: dict[str, Any]) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


_TOKEN = _event({"content": "word "})


def _paced(count: int) -> Iterator[bytes]:
    began = time.monotonic()
    yield _event({"content": f"{began} "})
    for number in range(2, count + 1):
        time.sleep(max(began + number / _TOKENS_PER_SECOND - time.monotonic(), 0))
        yield _TOKEN if number < count else _say(LAST_TOKEN)


class Provider(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._meetings: dict[int, threading.Barrier] = {}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, messages: list[dict[str, Any]]) -> Iterator[bytes]:
        prompt = next(_text(each) for each in reversed(messages) if each["role"] == "user")
        match prompt.split():
            case ["shout"] if messages[-1]["role"] == "tool":
                yield _say(_text(messages[-1]))
            case ["shout"]:
                yield _shout(1, SHOUTED.lower())
            case ["grow", count] if len(messages) < int(count):
                yield _shout(_CALLS_PER_REPLY, "some words " * 50)
            case ["tokens", count]:
                yield _TOKEN * (int(count) - 1) + _say(LAST_TOKEN)
            case ["paced", count]:
                yield from _paced(int(count))
            case ["meet", count]:
                self._meetings.setdefault(int(count), threading.Barrier(int(count))).wait(120)
                yield _say(LAST_TOKEN)
            case _:
                yield _say(LAST_TOKEN)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Provider

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for part in self.server.answer(request["messages"]):
            end = b"0\r\n\r\n" if part.endswith(b"[DONE]\n\n") else b""
            self.wfile.write(b"%x\r\n%s\r\n%s" % (len(part), part, end))

    def log_message(self, format: str, *args: object) -> None:
        pass
