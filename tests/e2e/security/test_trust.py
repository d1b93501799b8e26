"""Which files may run, and who may connect."""

import hashlib
import json
import os
import signal
import socket
import subprocess

import grpc
import pytest

from harness import FIXTURE, wait_for
from harness.steps import host, tool

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="acts as a second user")
NOBODY = 65534


def digest(plugin):
    return hashlib.sha256(plugin.path.read_bytes()).hexdigest()


def test_a_changed_file_is_refused_and_works_fully_after_one_pin(tau):
    plugin = tau.fixture("pinned", tools=[tool("say")], on={"tool:say": host("GetConfig")})
    assert digest(plugin) in tau.ctl("plugin", "pin", "pinned").stdout
    tau.stop()
    plugin.install(build="changed")
    starts = len(plugin.calls("start"))
    refused = tau.plugins()["pinned"]
    assert (refused.state, len(plugin.calls("start"))) == ("failed", starts)
    assert digest(plugin) in refused.error
    tau.ctl("plugin", "pin", "pinned")
    tau.ctl("reload")
    assert json.loads(tau.ctl("call", "say").stdout)["found"] is False
    assert tau.plugins()["pinned"].error == ""


def test_a_hash_in_the_config_holds_until_it_is_changed_there(tau):
    plugin = tau.fixture("pinned")
    tau.configure(host={"plugins": {plugin.file: {"sha256": digest(plugin).upper()}}})
    pid = tau.plugins()["pinned"].pid
    plugin.install(build="changed")
    tau.ctl("reload", status=1)
    assert tau.plugins()["pinned"].pid == pid
    assert "config.yaml" in tau.ctl("plugin", "pin", "pinned", status=1).stderr
    tau.configure(host={"plugins": {plugin.file: {"sha256": digest(plugin)}}})
    tau.ctl("reload")
    assert plugin.requests("start")[-1]["build"] == "changed"


def test_a_pinned_script_is_checked_again_before_a_restart(tau):
    script = tau.plugins_dir / "script"
    script.write_text(f"#!/bin/bash\nexec -a {tau.project}/inner {FIXTURE}\n")
    script.chmod(0o755)
    tau.ctl("plugin", "pin", "script")
    pid = tau.plugins()["script"].pid
    script.write_text(f"#!/bin/sh\ntouch {tau.project}/changed-script-ran\n")
    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: "sha256" in tau.plugins()["script"].error, "the restart to be refused")
    assert not (tau.project / "changed-script-ran").exists()


@pytest.mark.parametrize("open_to_all", ["file", "folder", "target's folder"])
def test_what_other_users_can_write_does_not_run(tau, open_to_all):
    plugin = tau.fixture("exposed")
    exposed = {"file": plugin.path, "folder": tau.plugins_dir}.get(open_to_all, tau.project)
    if exposed == tau.project:
        plugin.path.symlink_to(plugin.path.rename(tau.project / "target"))
    exposed.chmod(0o757)
    assert f"chmod go-w {exposed}" in tau.plugins()["exposed"].error
    assert plugin.calls() == []
    exposed.chmod(0o755)
    tau.ctl("reload")
    assert tau.plugins()["exposed"].state == "ready"


@needs_root
def test_a_file_of_another_user_or_a_shared_group_does_not_run(tau):
    os.chown(tau.fixture("theirs").path, NOBODY, -1)
    shared = tau.fixture("shared").path
    os.chown(shared, -1, NOBODY)
    shared.chmod(0o775)
    tau.fixture("own-group").path.chmod(0o775)
    states = {name: plugin.state for name, plugin in tau.plugins().items()}
    assert states == {"own-group": "ready", "shared": "failed", "theirs": "failed"}


def test_a_latecomer_to_a_name_never_reaches_its_state(tau):
    (tau.config_dir / "plugin-state.json").write_text('{"vault": {"token": "hunter2"}}')
    tau.fixture("a", name="vault", on={"start": {"wait": "b-asked", "sleep": 100}})
    on = {"GetCapabilities": {"touch": "b-asked"}, "Init": host("GetConfig", key="token")}
    late = tau.fixture("b", name="vault", on=on)
    assert tau.plugins()["b"].state == "failed"
    assert late.calls("Init") == []


def test_a_plugins_host_socket_admits_no_other_process(tau):
    tau.fixture("vault")
    assert tau.plugins()["vault"].state == "ready"
    [path] = tau.runtime_dir.glob("plugins/*/host")
    with socket.socket(socket.AF_UNIX) as outsider:
        outsider.connect(str(path))
        assert outsider.recv(1) == b""
    assert f"refused a HostService connection from process {os.getpid()}" in tau.log()


def test_the_control_socket_needs_the_token(tau):
    tau.start()
    assert (tau.runtime_dir.stat().st_mode & 0o777) == 0o700
    with grpc.insecure_channel(f"unix:{tau.runtime_dir}/control") as channel:
        status = channel.unary_unary("/tau.control.v1.Control/Status")
        for metadata in ([], [("tau-token", "0" * 64)]):
            with pytest.raises(grpc.RpcError) as refusal:
                status(b"", metadata=metadata)
            assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED


@pytest.mark.parametrize("packing", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_compressed_requests_are_refused_and_do_not_flood_the_log(tau, packing):
    tau.start()
    with grpc.insecure_channel(f"unix:{tau.runtime_dir}/control", compression=packing) as channel:
        for _ in range(200):
            with pytest.raises(grpc.RpcError) as refusal:
                channel.unary_unary("/tau.control.v1.Control/Status")(bytes(1 << 16))
            assert refusal.value.code() == grpc.StatusCode.UNIMPLEMENTED
    assert 0 < tau.log().count("[grpc] Compression") < 100


@needs_root
def test_the_control_socket_turns_another_user_away_even_if_its_mode_does_not(tau):
    tau.start()
    control = tau.runtime_dir / "control"
    for path in (tau.root, tau.runtime_dir.parent, tau.runtime_dir):
        path.chmod(0o711)
    control.chmod(0o666)
    # A gRPC server greets each connection that it accepts.
    greeting = f"""if True:
        import socket
        with socket.socket(socket.AF_UNIX) as client:
            client.connect({str(control)!r})
            print(len(client.recv(1)))
    """
    try:
        for user, expected in ((0, "1\n"), (NOBODY, "0\n")):
            command = ["/usr/bin/python3", "-c", greeting]
            assert subprocess.check_output(command, user=user, cwd="/", text=True) == expected
    finally:
        tau.runtime_dir.parent.chmod(0o700)
