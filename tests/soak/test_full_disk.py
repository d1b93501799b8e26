"""The config directory is on a small file system of its own, which fills up."""

import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import grpc
import pytest

from harness import BIN, Call, Fixture, Gate, Reply
from harness.steps import assert_paired, host

ON_A_SMALL_DISK = f"""#!/bin/sh
exec unshare --map-root-user --mount sh -ec '
  mount -t tmpfs -o size=32m,mode=700 none "$TAU_CONFIG_DIR"
  cp "$HOME/config.yaml" "$TAU_CONFIG_DIR"
  exec "{BIN}/taud"'
"""


def start_on_a_small_disk(tau):
    """Returns the config directory as the daemon sees it."""
    probe = ["unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", tau.home]
    if subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs in a namespace")
    shutil.copy(tau.config_file, tau.home)
    launcher = tau.root / "launcher"
    launcher.write_text(ON_A_SMALL_DISK)
    launcher.chmod(0o755)
    tau.start(launcher)
    return Path(f"/proc/{tau.daemon.pid}/root{tau.config_dir}")


def says_the_disk_is_full(text):
    return "disk is full" in text or "No space left" in text


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(tau, provider):
    put = host("SetConfig", key="${args}", value="v")
    Fixture(tau.home / "plugins/store", commands=[{"name": "put"}], on={"command:put": put})
    tau.configure(host={"plugins_dir": "~/plugins"})
    disk = start_on_a_small_disk(tau)
    session = tau.attach()
    session.prompt("before")
    assert session.submit("/put before").output == "{}"

    gate = Gate()
    provider.script(Reply(gate, "long " * 10_000, Call("shell", {"command": "touch ran"})))
    session.submit("during")
    gate.wait_until_reached()
    with suppress(OSError):
        (disk / "ballast").write_bytes(bytes(32 << 20))
    gate.open()
    assert says_the_disk_is_full(session.finish().error)
    assert not (tau.project / "ran").exists()
    with pytest.raises(grpc.RpcError) as refusal:
        session.submit("refused " * 10_000)
    assert says_the_disk_is_full(refusal.value.details())
    assert says_the_disk_is_full(session.submit("/put refused").output)
    assert json.loads((disk / "plugin-state.json").read_text()) == {"store": {"before": "v"}}
    Fixture(tau.home / "plugins/late")
    tau.control.Reload(client=tau.client_context())
    assert says_the_disk_is_full(tau.plugins()["late"].error)
    assert tau.plugins()["store"].state == "ready"

    (disk / "ballast").unlink()
    assert session.prompt("after").error == ""
    assert session.submit("/put after").output == "{}"
    assert_paired(provider.last)
    acknowledged = session.all("message")
    assert [m.content for m in acknowledged if m.role == "user"] == ["before", "during", "after"]

    shutil.copytree(disk, tau.config_dir, dirs_exist_ok=True)
    tau.kill()
    assert session.id == tau.control.ListSessions().sessions[0].id
    assert list(tau.control.GetSession(session_id=session.id).messages) == acknowledged
    state = json.loads((tau.config_dir / "plugin-state.json").read_text())
    assert state == {"store": {"before": "v", "after": "v"}}
