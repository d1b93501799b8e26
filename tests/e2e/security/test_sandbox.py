"""What a plugin with `sandbox` can and cannot reach. Every target is one that the test made."""

import ctypes
import errno
import json
import socket
from pathlib import Path

import pytest

from harness import wait_for
from harness.steps import host, tool

LANDLOCK_CREATE_RULESET = 444
LANDLOCK_VERSION = ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, None, 0, 1)
pytestmark = pytest.mark.skipif(LANDLOCK_VERSION < 1, reason="this kernel has no Landlock")


def confined(tau, write=(), **sandbox):
    """A sandboxed plugin, whose `attempt(step)` returns the result of one step."""
    writable = [str(tau.plugins_dir / ".fixtures"), *map(str, write)]
    plugin = tau.fixture("boxed", {"sandbox": {"write": writable, **sandbox}}, tools=[tool("try")])

    def attempt(**step):
        plugin.on("tool:try", step)
        return json.loads(tau.ctl("call", "try").stdout)

    plugin.attempt = attempt
    return plugin


def denied(result):
    return "permission denied" in result.get("error", "")


def test_it_reads_and_writes_only_what_it_was_granted(tau):
    readable, writable = tau.home / "readable", tau.home / "writable"
    for folder in (readable, writable, tau.project):
        folder.mkdir(exist_ok=True)
        (folder / "note").write_text("original")
    plugin = confined(tau, read=["~/readable"], write=[writable])
    assert plugin.attempt(read=f"{readable}/note") == {"content": "original"}
    assert plugin.attempt(write=f"{writable}/new") == {}
    assert denied(plugin.attempt(write=f"{readable}/note"))
    assert denied(plugin.attempt(write=str(plugin.path)))
    assert denied(plugin.attempt(read=f"{tau.project}/note"))
    assert (readable / "note").read_text() == "original"


def test_it_has_host_service_and_none_of_the_daemons_files(tau):
    plugin = confined(tau)
    assert plugin.attempt(**host("SetConfig", key="k", value="v")) == {}
    private = [tau.config_file, tau.config_dir / "plugin-state.json", tau.runtime_dir / "token"]
    for path in [*private, f"/proc/{tau.daemon.pid}/environ"]:
        assert denied(plugin.attempt(read=str(path))), path


@pytest.mark.skipif(LANDLOCK_VERSION < 9, reason="this Landlock does not cover unix sockets")
def test_it_cannot_connect_to_the_control_socket(tau):
    plugin = confined(tau, network=True)
    assert denied(plugin.attempt(connect=str(tau.runtime_dir / "control")))


@pytest.mark.parametrize("network", [False, True])
def test_it_has_the_network_only_when_granted(tau, network):
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = confined(tau, network=network).attempt(connect=server.getsockname()[1])
    assert result == {} if network else denied(result)


def test_it_sees_proxy_and_certificate_variables_and_no_secret_it_was_not_granted(tau):
    authority = tau.home / "ca.pem"
    authority.write_text("a certificate")
    shared = {"HTTPS_PROXY": "http://proxy.invalid", "SSL_CERT_FILE": str(authority), "OWN": "k"}
    tau.env |= {**shared, "OPENAI_API_KEY": "sk-secret", "GITHUB_TOKEN": "secret"}
    plugin = confined(tau, env=["OWN"])
    assert plugin.attempt(read=str(authority)) == {"content": "a certificate"}
    seen = plugin.requests("start")[0]["env"]
    assert seen.items() >= shared.items()
    assert "secret" not in json.dumps(seen)
    assert plugin.attempt(write=seen["TMPDIR"] + "/scratch") == {}


def test_a_go_plugin_runs_under_a_memory_limit_and_cannot_exceed_it(tau):
    plugin = confined(tau, memory="256MiB")
    assert plugin.attempt(allocate=32) == {}
    assert plugin.attempt(allocate=512) == {"error": "cannot allocate memory"}


def test_its_children_are_confined_and_nothing_keeps_privileges(tau):
    child = confined(tau).attempt(spawn="child")["pid"]
    status = Path(f"/proc/{child}/status").read_text()
    for line in ("NoNewPrivs:\t1", "Seccomp:\t2", "CapEff:\t0000000000000000"):
        assert line in status


def hide_landlock():
    """Makes this process and its children see a kernel without Landlock."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    allow, fail = 0x7FFF0000, 0x00050000 | errno.ENOSYS
    rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
    assert seccomp.seccomp_rule_add(rules, fail, LANDLOCK_CREATE_RULESET, 0) == 0
    assert seccomp.seccomp_load(rules) == 0


def test_it_does_not_start_on_a_kernel_that_cannot_enforce_the_sandbox(tau):
    plugin = confined(tau)
    tau.fixture("free")
    tau.start(preexec_fn=hide_landlock)
    assert "cannot enforce the sandbox" in tau.plugins()["boxed"].error
    assert plugin.calls() == []
    wait_for(lambda: tau.plugins()["free"].state == "ready")
