"""Keys, TLS, proxies and connections."""

import select
import socket
import socketserver
import ssl
import subprocess
import threading

import pytest

from harness import Call, Provider, Raw
from providers.streams import tune, turn


class Proxy(socketserver.ThreadingTCPServer):
    """An HTTP proxy that records each request line, and reaches only the one provider."""

    daemon_threads = True

    def __init__(self, provider):
        super().__init__(("127.0.0.1", 0), Relay)
        self.provider = provider
        self.lines = []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        first = self.request.recv(65536)
        self.server.lines.append(first.split(b"\r\n")[0].decode())
        with socket.create_connection(("127.0.0.1", self.server.provider.port)) as upstream:
            if first.startswith(b"CONNECT"):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                upstream.sendall(first)
            other = {self.request: upstream, upstream: self.request}
            while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                other[source].sendall(data)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """A private CA, and its certificate for 127.0.0.1."""
    folder = tmp_path_factory.mktemp("tls")
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for options in (
        "-subj /CN=ca -keyout ca.key -out ca.pem",
        "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
        " -addext subjectAltName=IP:127.0.0.1",
    ):
        subprocess.run(f"{new} {options}".split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def secure(tau, certificates):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "server.pem", certificates / "server.key")
    provider = Provider(tls=context)
    provider.trust = {"SSL_CERT_FILE": str(certificates / "ca.pem")}
    tau.env["SCRIPTED_API_KEY"] = "sk-scripted-key"
    tau.configure(provider.config())
    yield provider
    provider.close()


def test_a_private_ca_is_trusted_only_for_a_client_that_names_it(tau, secure):
    tau.start(env=secure.trust)
    assert tau.ctl("run", "go", env=secure.trust).stdout == "done\n"
    assert "SSL_CERT_FILE" in tau.ctl("run", "go", status=1).stderr
    assert len(secure.requests) == 1


def test_a_certificate_for_another_host_is_refused(tau, secure):
    tune(tau, base_url=f"https://localhost:{secure.port}/v1")
    assert "localhost" in tau.ctl("run", "go", env=secure.trust, status=1).stderr
    assert not secure.requests


def test_one_tls_connection_serves_many_calls_and_sessions(tau, secure):
    tau.env |= secure.trust
    secure.script(Call("docs"))
    turn(tau)
    turn(tau)
    ports = [request.client_port for request in secure.requests]
    assert ports == ports[:1] * 3


def test_https_is_tunnelled_through_the_clients_proxy(tau, secure):
    with Proxy(secure) as proxy:
        tau.ctl("run", "go", env=secure.trust | {"HTTPS_PROXY": proxy.url})
        assert proxy.lines == [f"CONNECT 127.0.0.1:{secure.port} HTTP/1.1"]


def test_the_clients_proxy_variables_count_and_the_daemons_do_not(tau, provider):
    with Proxy(provider) as proxy:
        tau.start(env={"http_proxy": proxy.url, "no_proxy": "other.test"})
        tau.ctl("run", "go")
        tau.ctl("run", "go", env={"http_proxy": proxy.url, "NO_PROXY": "127.0.0.1"})
        assert not proxy.lines
        tau.ctl("run", "go", env={"http_proxy": proxy.url})
        assert proxy.lines == [f"POST {provider.url}/v1/chat/completions HTTP/1.1"]


def test_a_server_or_proxy_that_is_down_is_named(tau, provider, port):
    tune(tau, base_url=f"http://127.0.0.1:{port}")
    assert "base_url" in tau.ctl("run", "go", status=1).stderr
    env = {"http_proxy": f"http://me:hunter2@127.0.0.1:{port}"}
    message = tau.ctl("run", "go", env=env, status=1).stderr
    assert "NO_PROXY" in message
    assert "hunter2" not in message


def test_a_redirect_is_not_followed(tau, provider):
    provider.script(Raw(status=307, headers={"Location": f"{provider.url}/elsewhere"}))
    assert "HTTP 307" in tau.ctl("run", "go", status=1).stderr
    assert len(provider.requests) == 1


def test_each_client_brings_its_own_key(tau, provider):
    tau.ctl("run", "go", env={"SCRIPTED_API_KEY": "exported-later\n"})
    assert provider.last.headers["authorization"] == "Bearer exported-later"
    message = tau.ctl("run", "go", env={"SCRIPTED_API_KEY": None}, status=1).stderr
    assert "Set SCRIPTED_API_KEY" in message
    tau.ctl("tools", env={"SCRIPTED_API_KEY": None})


def test_an_address_keeps_its_query_and_a_header_may_come_from_a_variable(tau, provider):
    tune(tau, base_url=f"{provider.url}/v1/?api-version=1", headers={"Api-Key": "$AZURE_KEY"})
    tau.ctl("run", "go", env={"AZURE_KEY": "azure"})
    assert provider.last.path == "/v1/chat/completions?api-version=1"
    assert provider.last.headers["api-key"] == "azure"
