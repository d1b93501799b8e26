"""Starting, signalling and stopping taud."""

import signal
import socket
import stat

import pytest

from harness import PATIENCE, alive, wait_for


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_the_daemon_cleanly(tau, number):
    tau.fixture("one")
    pid = tau.plugins()["one"].pid
    assert stat.S_IMODE(tau.runtime_dir.stat().st_mode) == 0o700
    tau.daemon.send_signal(number)
    assert tau.daemon.wait(PATIENCE) == 0
    assert not alive(pid)
    assert list(tau.runtime_dir.rglob("*")) == []
    tau.ctl("status", status=1)


def test_sighup_reloads(tau):
    assert tau.plugins() == {}
    plugin = tau.fixture("new")
    tau.daemon.send_signal(signal.SIGHUP)
    wait_for(lambda: "new" in tau.plugins() and tau.plugins()["new"].state == "ready")
    assert plugin.calls("Init")


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_is_told_of_readiness_reload_and_stopping(tau, abstract):
    plugin = tau.fixture("slow", on={"Init": {"wait": "go-on"}})
    name = f"{'@' if abstract else ''}{tau.root}/notify"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name.replace("@", "\0"))
        tau.start(env={"NOTIFY_SOCKET": name})
        plugin.wait_for_calls("Init")
        with pytest.raises(BlockingIOError):
            systemd.recv(100, socket.MSG_DONTWAIT)
        systemd.settimeout(PATIENCE)
        plugin.release("go-on")
        assert systemd.recv(100) == b"READY=1"

        tau.daemon.send_signal(signal.SIGHUP)
        assert systemd.recv(100).startswith(b"RELOADING=1\nMONOTONIC_USEC=")
        assert systemd.recv(100) == b"READY=1"
        assert {"NOTIFY_SOCKET" in start["env"] for start in plugin.requests("start")} == {False}

        tau.stop()
        assert systemd.recv(100) == b"STOPPING=1"


def test_a_second_daemon_refuses_to_start(tau):
    tau.start()
    assert "already running" in tau.ctl(program="taud", status=1).stderr
    assert tau.json("status")["pid"] == tau.daemon.pid


def test_bad_yaml_names_the_file_and_line(tau):
    tau.config_file.write_text("default_model: a\nhost:\n  watch: true\n bad: indent\n")
    for failed in (
        tau.ctl(program="taud", start=False, status=1),
        tau.ctl("tools", start=False, status=1),
    ):
        assert f"{tau.config_file}:4" in failed.stderr


def test_a_plugins_environment_is_that_of_the_last_reload(tau):
    plugin = tau.fixture("curious")
    tau.ctl("reload", env={"TOKEN": "fresh"})
    assert [report["env"].get("TOKEN") for report in plugin.requests("start")] == [None, "fresh"]


def test_clients_wait_until_the_plugins_have_loaded(tau):
    plugin = tau.fixture("slow", tools=[{"name": "late"}], on={"Init": {"wait": "go-on"}})
    tau.start()
    client = tau.spawn("tools")
    plugin.wait_for_calls("Init")
    assert not tau.json("status")["ready"]
    plugin.release("go-on")
    assert "late" in client.communicate(timeout=PATIENCE)[0]
