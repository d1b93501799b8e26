import fcntl
import json
import shutil

from harness import BIN, PATIENCE, alive, wait_for


def test_a_command_starts_the_daemon_and_stop_waits_for_its_end(tau):
    assert tau.json("status", status=1)["running"] is False
    assert "not running" in tau.ctl("stop").stdout
    assert tau.json("plugins", start=False) == []
    status = tau.json("status")
    assert status["running"] is True
    assert str(status["pid"]) in tau.ctl("status").stdout
    tau.ctl("stop")
    assert not tau.running()
    wait_for(lambda: not alive(status["pid"]), "the daemon's end")
    assert "not running" in tau.ctl("status", status=1).stdout


def test_clients_that_start_at_once_get_one_daemon(tau):
    plugin = tau.fixture("one")
    clients = [tau.spawn("plugins", "--json") for _ in range(6)]
    listings = [json.loads(client.communicate(timeout=PATIENCE)[0]) for client in clients]
    assert len({listing[0]["pid"] for listing in listings}) == 1
    assert len(plugin.calls("Init")) == 1


def test_a_client_waits_for_the_daemon_that_is_stopping(tau):
    plugin = tau.fixture("slow", on={"Shutdown": {"touch": "stopping", "hang": True}})
    before = tau.json("plugins", start=False)[0]["pid"]
    tau.spawn("stop")
    plugin.wait_for_touch("stopping")
    (after,) = tau.json("plugins", start=False)
    assert after["state"] == "ready"
    assert after["pid"] != before


def test_a_client_starts_the_daemon_once_the_lock_is_free(tau):
    with (tau.config_dir / "taud.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        client = tau.spawn("plugins", "--json")
        tau.ctl("status", status=1)
        assert client.poll() is None
    assert client.communicate(timeout=PATIENCE)[0] == "[]\n"


def test_a_killed_daemons_socket_is_no_obstacle(tau):
    tau.start()
    tau.kill()
    tau.ctl("status", status=1)
    assert tau.json("plugins", start=False) == []


def test_config_dir_goes_anywhere_on_the_line_and_takes_any_path(tau):
    other = tau.root / "100% odd?#"
    env = {"TAU_RUNTIME_DIR": str(tau.root / "r%41?#")}
    try:
        tau.ctl("--config-dir", other, "plugins", start=False, env=env)
        assert tau.json("status", "--config-dir", other, env=env)["config_dir"] == str(other)
        tau.ctl("status", status=1, env=env)
    finally:
        tau.ctl("stop", "--config-dir", other, env=env)


def test_a_daemon_that_cannot_start_says_why_and_doctor_helps(tau):
    tau.config_file.write_text("default_model: small\nproviders: [unclosed\n")
    assert "config.yaml" in tau.ctl("plugins", status=1, start=False).stderr
    (finding,) = tau.json("doctor", status=1, start=False)
    assert finding["outcome"] == "fail"
    assert "config.yaml" in finding["detail"]
    assert "tau.log" in finding["remedy"]


def test_a_daemon_of_another_version_is_noticed(tau):
    version = tau.ctl("--version").stdout.split()[1].encode()
    other = b"9" + version[1:]
    newer = tau.root / "bin" / "tauctl"
    newer.parent.mkdir()
    newer.write_bytes((BIN / "tauctl").read_bytes().replace(version + b"\0", other + b"\0"))
    shutil.copymode(BIN / "tauctl", newer)
    for command in ("plugins", "status"):
        warning = tau.ctl(command, program=newer).stderr
        assert f"version {version.decode()}" in warning
        assert "tauctl stop" in warning
    tau.ctl("stop", program=newer)
