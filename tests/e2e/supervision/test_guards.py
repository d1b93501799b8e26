"""A guard that is in trouble lets nothing through, and the user has a way out."""

import os
import signal

import pytest

from harness import alive
from harness.steps import host
from supervision.watching import DENY_RM, begin_call, shell, wait_for_plugin

FAULTS = {
    "crash": {"exit": 3},
    "hang": {"hang": True},
    "freeze": {"freeze": True},
    "junk": {"junk": True},
}
HOOK = ["events:before_tool_exec"]


def assert_blocked_by_failure(tau, session, file="tau-plugin-policy"):
    result = shell(session, "touch ran")
    assert (result.is_error, result.block.failure) == (True, True)
    assert f"tauctl plugin disable {file}" in result.content
    assert not (tau.project / "ran").exists()
    return result


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("on_failure", ["block", "skip"])
def test_a_failing_hook_blocks_under_a_guard_and_otherwise_warns(tau, fault, on_failure):
    settings = {"on_failure": on_failure, "event_timeout": "1s"}
    tau.fixture("policy", settings, capabilities=HOOK).on("before_tool_exec", FAULTS[fault])
    session = tau.attach()
    if on_failure == "block":
        assert assert_blocked_by_failure(tau, session).block.plugin == "policy"
    else:
        assert shell(session, "printf ran").content == "ran"
        session.wait("notice", lambda notice: "policy failed" in notice.text)


def test_a_denial_is_not_labelled_a_failure(tau):
    tau.fixture("policy", {"on_failure": "block"}).on("before_tool_exec", DENY_RM)
    result = shell(tau.attach(), "rm nothing")
    assert (result.block.plugin, result.block.failure) == ("policy", False)
    assert "tauctl" not in result.content


def test_a_configured_guard_that_is_missing_blocks_until_it_is_disabled(tau):
    tau.configure(host={"plugins": {"tau-plugin-policy": {"on_failure": "block"}}})
    session = tau.attach()
    assert "missing" in assert_blocked_by_failure(tau, session).content
    assert tau.plugins()["policy"].state == "failed"
    tau.ctl("plugin", "disable", "tau-plugin-policy")
    assert shell(session, "printf ran").content == "ran"
    tau.restart()
    assert shell(tau.attach(), "printf ran").content == "ran"
    tau.ctl("plugin", "enable", "tau-plugin-policy", status=1)
    assert_blocked_by_failure(tau, tau.attach())


@pytest.mark.parametrize("trouble", ["removed", "not executable", "fails to start"])
def test_a_plugin_that_declared_guard_is_remembered_as_one(tau, trouble):
    plugin = tau.fixture("policy", name="rules", capabilities=["guard", *HOOK])
    assert tau.plugins()["policy"].guard
    tau.stop()
    if trouble == "removed":
        plugin.path.unlink()
    elif trouble == "not executable":
        plugin.path.chmod(0o644)
    else:
        plugin.on("start", {"exit": 1})
    session = tau.attach()
    assert assert_blocked_by_failure(tau, session).block.plugin == "rules"
    tau.ctl("plugin", "disable", "rules")
    assert shell(session, "printf ran").content == "ran"


def test_a_guard_that_fails_in_init_blocks_on_its_first_day(tau):
    tau.fixture("policy", capabilities=["guard"], on={"Init": {"error": "no rules file"}})
    assert "no rules file" in assert_blocked_by_failure(tau, tau.attach()).content


def test_a_guard_whose_file_goes_blocks_after_a_reload(tau):
    plugin = tau.fixture("policy", capabilities=["guard"])
    session = tau.attach()
    assert shell(session, "printf ran").content == "ran"
    plugin.path.unlink()
    tau.ctl("reload", status=1)
    assert_blocked_by_failure(tau, session)
    plugin.install()
    tau.ctl("reload")
    assert shell(session, "printf ran").content == "ran"


def test_the_config_or_a_new_version_can_end_a_guards_standing(tau):
    plugin = tau.fixture("policy", {"on_failure": "skip"}, capabilities=["guard"])
    assert not tau.plugins()["policy"].guard
    tau.configure(host={"plugins": None})
    tau.ctl("reload")
    assert tau.plugins()["policy"].guard
    plugin.update(capabilities=["events"])
    tau.ctl("reload")
    assert not tau.plugins()["policy"].guard


@pytest.mark.parametrize("scope", ["daemon", "session"])
def test_no_tool_runs_before_the_guards_have_loaded(tau, scope):
    plugin = tau.fixture("policy", {"scope": scope}, on={"Init": {"touch": "slow", "wait": "go"}})
    plugin.on("before_tool_exec", DENY_RM)
    (tau.project / "precious").touch()
    tau.start()
    call = tau.spawn("call", "shell", '{"command": "rm precious"}')
    plugin.wait_for_touch("slow")
    plugin.release("go")
    assert "no removing" in call.communicate()[1]
    assert (tau.project / "precious").exists()


def test_a_call_waits_for_a_guard_that_is_restarting(tau):
    plugin = tau.fixture("policy", {"event_timeout": "1h"}, on={"before_tool_exec": DENY_RM})
    session = tau.attach()
    pid = tau.plugins()["policy"].pid
    plugin.on("Init", {"touch": "restarting", "wait": "go"})
    os.kill(pid, signal.SIGKILL)
    plugin.wait_for_touch("restarting")
    call = begin_call(session, "shell", {"command": "rm precious"})
    session.wait("tool_started")
    plugin.release("go")
    assert (call.result().block.reason, call.result().block.failure) == ("no removing", False)


def test_disable_and_enable_stop_and_start_the_process(tau):
    tau.fixture("policy", capabilities=["guard"], on={"before_tool_exec": DENY_RM})
    session = tau.attach()
    pid = tau.plugins()["policy"].pid
    tau.ctl("plugin", "disable", "policy")
    assert not alive(pid)
    tau.ctl("reload")
    assert (tau.plugins()["policy"].state, tau.plugins()["policy"].pid) == ("disabled", 0)
    assert not shell(session, "rm -f nothing").is_error
    assert "plugin enable" in tau.ctl("plugin", "restart", "policy", status=1).stderr
    tau.ctl("plugin", "enable", "policy")
    wait_for_plugin(tau, "policy", state="ready")
    assert shell(session, "rm -f nothing").block.reason == "no removing"
    assert "tauctl plugins" in tau.ctl("plugin", "disable", "nobody", status=1).stderr


def test_disabling_a_guard_ends_its_dialog_and_blocks_that_call(tau):
    tau.fixture("policy", capabilities=["guard"]).on("before_tool_exec", host("Confirm"))
    session = tau.attach("dialogs")
    call = begin_call(session, "shell", {"command": "touch ran"})
    dialog = session.wait("dialog")
    tau.ctl("plugin", "disable", "policy")
    assert session.wait("dialog_closed") == dialog.id
    assert call.result().block.failure
    assert not (tau.project / "ran").exists()
