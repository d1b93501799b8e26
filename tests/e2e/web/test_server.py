"""What the web server admits, without a browser."""

import base64
import http.client
import itertools
import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest
import websocket

from harness import PATIENCE, Call, wait_for

INVALID_ARGUMENT, PERMISSION_DENIED, RESOURCE_EXHAUSTED = 3, 7, 8


@pytest.fixture
def url(tau):
    return urlsplit(tau.json("web")["url"])


def fetch(url, path=None, method="GET", **headers):
    with closing(http.client.HTTPConnection(url.netloc, timeout=PATIENCE)) as connection:
        connection.request(method, path or url.path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def connect(url, path=None, **options):
    options = {"origin": f"http://{url.netloc}", "timeout": PATIENCE, **options}
    stream = socket.create_connection((url.hostname, url.port), PATIENCE)
    address = f"ws://{url.netloc}{path or url.path}socket"
    return websocket.create_connection(address, socket=stream, **options)


class Client:
    """Speaks the page's side of the bridge."""

    def __init__(self, url):
        self.socket = connect(url)
        self._ids = itertools.count(1)

    def begin(self, method, **request):
        call = next(self._ids)
        self.socket.send(json.dumps({"id": call, "method": method, "request": request}))
        return call

    def wait(self, where):
        while not where(frame := json.loads(self.socket.recv())):
            pass
        return frame

    def call(self, method, **request):
        """The call's first frame."""
        call = self.begin(method, **request)
        return self.wait(lambda frame: frame["id"] == call)

    def attach(self, **request):
        return self.call("Attach", **request)["message"]["snapshot"]["session"]


def listening(tau):
    connections = psutil.Process(tau.daemon.pid).net_connections("inet")
    return [tuple(each.laddr) for each in connections if each.status == "LISTEN"]


def test_it_is_off_until_asked_for_and_then_on_loopback_only(tau):
    tau.ctl("plugins")
    assert listening(tau) == []
    first = tau.json("web")["url"]
    assert listening(tau) == [("127.0.0.1", urlsplit(first).port)]
    assert first in tau.ctl("web").stdout

    token = urlsplit(first).path.strip("/")
    assert len(token) == 32
    assert token not in tau.log()
    tau.restart()
    assert token not in tau.json("web")["url"]


def test_a_port_that_is_taken_is_named(tau, port):
    with socket.create_server(("127.0.0.1", port)):
        assert f"127.0.0.1:{port}" in tau.ctl("web", "--port", str(port), status=1).stderr
    assert urlsplit(tau.json("web", "--port", str(port))["url"]).port == port


def test_nothing_is_served_without_the_token(url):
    wrong = f"/{'0' * 32}/"
    for path in ("/", "/js/main.js", wrong, url.path[:-2] + "/", url.path[:-1] + "0/"):
        response = fetch(url, path)
        assert (response.status, "tauctl web" in response.text) == (403, True), path
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        connect(url, wrong)
    assert fetch(url, url.path[:-1]).getheader("Location") == url.path
    assert fetch(url, url.path + "js/../package.json").status == 404
    assert fetch(url, method="POST").status == 405


def test_other_hosts_and_origins_are_refused(url):
    assert fetch(url, Host=f"localhost:{url.port}").status == 200
    for host in ("rebound.example", f"127.0.0.1.example:{url.port}", ""):
        assert fetch(url, Host=host).status == 403
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{url.port + 1}"):
        assert fetch(url, Origin=origin).status == 403
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            connect(url, origin=origin)
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        connect(url, suppress_origin=True)


def test_the_policy_allows_only_the_embedded_files(url):
    response = fetch(url)
    policy = response.getheader("Content-Security-Policy")
    rules = dict(rule.strip().split(" ", 1) for rule in policy.split(";"))
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert set(rules.values()) == {"'none'", "'self'", "'script'"}
    assert response.getheader("Referrer-Policy") == "no-referrer"
    assert response.getheader("X-Content-Type-Options") == "nosniff"


def test_the_page_may_call_only_its_own_methods(tau, url):
    client = Client(url)
    for method in ("Stop", "CheckPlugin", "CallTool", "ServeWeb", "Nothing"):
        assert client.call(method)["code"] == PERMISSION_DENIED
    assert client.call("ListPlugins", unknown=1)["code"] == INVALID_ARGUMENT
    assert client.call("ListPlugins")["message"] == {"plugins": []}


def test_sessions_run_where_tauctl_web_last_ran_whatever_the_page_says(tau, provider):
    tau.ctl("web", cwd=tau.home)
    client = Client(urlsplit(tau.json("web", env={"MARK": "from tauctl"})["url"]))
    claimed = {
        "cwd": base64.b64encode(bytes(tau.home)).decode(),
        "environment": [base64.b64encode(b"MARK=from the page").decode()],
    }
    session = client.attach(client=claimed)
    provider.script(Call("shell", {"command": "pwd; echo $MARK"}, id="c"))
    client.call("Submit", sessionId=session["id"], text="go")
    provider.wait_for_requests(2)
    assert provider.last.results["c"].split("\n")[:2] == [str(tau.project), "from tauctl"]


@pytest.mark.parametrize("frame", ["junk", '{"id": -1}', "[" * 100_000, " " * (17 << 20)], ids=len)
def test_a_bad_frame_closes_its_connection_alone(url, frame):
    good, bad = Client(url), connect(url)
    with pytest.raises((websocket.WebSocketConnectionClosedException, ConnectionError)):
        bad.send(frame)
        while True:
            bad.recv()
    assert "message" in good.call("ListPlugins")


def test_long_headers_and_too_many_calls_are_refused(tau, url):
    assert fetch(url, Cookie="x" * (64 << 10)).status == 431
    session = tau.attach()
    client = Client(url)
    for _ in range(257):
        client.begin("Attach", sessionId=session.id)
    assert client.wait(lambda frame: "code" in frame)["code"] == RESOURCE_EXHAUSTED
    client.socket.close()
    other = Client(url)
    wait_for(lambda: other.call("ListPlugins").get("message"), "the calls to be cancelled")


def test_a_page_that_stops_reading_holds_up_nobody_and_catches_up(tau, provider):
    tau.configure(auto_compact={"enabled": False})
    stalled = Client(urlsplit(tau.json("web")["url"]))
    session = tau.attach(session_id=stalled.attach()["id"])
    provider.script(*["x" * (1 << 20)] * 6, "the end")
    for _ in range(7):
        assert session.prompt("go").error == ""
    stalled.wait(lambda frame: "the end" in json.dumps(frame))


def test_a_page_that_only_sends_is_dropped(url):
    client = Client(url)
    with pytest.raises(ConnectionError):
        for _ in range(1_000_000):
            client.begin("Stop")
    assert fetch(url).status == 200
