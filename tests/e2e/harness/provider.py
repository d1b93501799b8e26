"""A scripted model provider on loopback."""

import collections
import functools
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness.replies import Gate, Raw, Reply
from harness.waiting import wait_for


def _text(content):
    if isinstance(content, list):
        return "".join(block.get("text", "") for block in content)
    return content or ""


@dataclass
class Request:
    """What the provider received. The properties read both APIs' forms."""

    path: str
    # Names are in lower case, and the values of a repeated one are joined with ", ".
    headers: dict
    body: bytes
    # Requests with the same port came over one connection.
    client_port: int

    @functools.cached_property
    def json(self):
        return json.loads(self.body)

    @property
    def model(self):
        return self.json["model"]

    @property
    def system(self):
        """The system prompt."""
        first = self.json["messages"][0]
        leads = first["role"] in ("system", "developer")
        return _text(first["content"] if leads else self.json.get("system"))

    @property
    def messages(self):
        """The messages as sent, without the system prompt."""
        messages = self.json["messages"]
        return messages[1:] if messages[0]["role"] in ("system", "developer") else messages

    @property
    def texts(self):
        """The text of each of `messages`."""
        return [_text(message.get("content")) for message in self.messages]

    @property
    def tools(self):
        """The definitions of the tools on offer, by name."""
        tools = [tool.get("function", tool) for tool in self.json.get("tools", [])]
        return {tool["name"]: tool for tool in tools}

    @property
    def results(self):
        """The text of each tool result, by call id, in the order sent."""
        results = {}
        for message in self.messages:
            if message["role"] == "tool":
                results[message["tool_call_id"]] = _text(message["content"])
            elif isinstance(message.get("content"), list):
                for block in message["content"]:
                    if block["type"] == "tool_result":
                        results[block["tool_use_id"]] = _text(block.get("content"))
        return results


class Provider:
    """Answers each request with the next scripted reply, else with `default`, and records it.

    A reply is a Reply, a Raw, one part of a Reply, or a function from the Request to any of these.
    Paths that end in /messages get Anthropic's API, and all others OpenAI's. With `tls`, an
    ssl.SSLContext, it serves HTTPS.
    """

    def __init__(self, tls=None):
        self.requests = []
        self.default = "done"
        self.closed = threading.Event()
        self._script = collections.deque()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def script(self, *replies):
        self._script.extend(replies)

    @property
    def last(self):
        return self.requests[-1]

    def wait_for_requests(self, count):
        wait_for(lambda: len(self.requests) >= count, f"{count} requests to the provider")

    def config(self, name="scripted", anthropic=False, **model):
        """Config that makes this the default provider, with the models `small` and `large`."""
        entry = {
            "base_url": self.url if anthropic else f"{self.url}/v1",
            "api_key_env": "SCRIPTED_API_KEY",
            "models": {"small": {"context_window": 1_000_000, **model}, "large": {**model}},
        }
        if anthropic:
            entry["type"] = "anthropic"
        return {"default_provider": name, "default_model": "small", "providers": {name: entry}}

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self._script.popleft() if self._script else self.default
        if callable(reply):
            reply = reply(request)
        if isinstance(reply, Raw):
            return reply
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        return Raw(*(reply.anthropic() if request.path.endswith("/messages") else reply.openai()))


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


def _chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except OSError:
            self.close_connection = True

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionResetError
        headers = {name.lower(): ", ".join(self.headers.get_all(name)) for name in self.headers}
        reply = self.server.provider.answer(
            Request(self.path, headers, body, self.client_address[1])
        )
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Transfer-Encoding": "chunked"}.items():
            self.send_header(name, value)
        self.end_headers()
        # The last chunk goes with the body's end, which taud waits only a moment for.
        held = b""
        for part in filter(None, reply.parts):
            self.wfile.write(held)
            held = b""
            if isinstance(part, Gate):
                self._stop_at(part)
            else:
                held = _chunk(part.encode() if isinstance(part, str) else part)
        self.wfile.write(held if reply.hang_up else held + _chunk(b""))
        self.close_connection |= reply.hang_up

    do_GET = do_POST

    def _stop_at(self, gate):
        gate.reached.set()
        while not gate.opened.wait(0.5):
            if self.server.provider.closed.is_set():
                raise ConnectionAbortedError

    def log_message(self, *args):
        pass
