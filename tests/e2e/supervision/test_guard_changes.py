"""A guard holds while it is added, renamed or moved, and the way out is never shut."""

import subprocess

from harness import wait_for
from harness.steps import host
from supervision.watching import DENY_RM, begin_call, build_of, shell, wait_for_plugin, worker

BLOCK = {"on_failure": "block", "event_timeout": "5m"}
HOOK = ["events:before_tool_exec"]
HELD = {"touch": "held", "wait": "go"}


def test_a_call_waits_for_a_guard_that_a_reload_is_starting(tau):
    session = tau.attach()
    assert not shell(session, "touch precious").is_error
    policy = tau.fixture("policy", BLOCK, on={"Init": HELD, "before_tool_exec": DENY_RM})
    reloading = tau.spawn("reload")
    policy.wait_for_touch("held")
    call = begin_call(session, "shell", {"command": "rm precious"})
    session.wait("tool_started", lambda tool: "rm" in tool.arguments)
    policy.release("go")
    assert call.result().block.reason == "no removing"
    assert reloading.wait() == 0
    assert (tau.project / "precious").exists()


def test_a_call_under_way_is_judged_by_a_guard_that_was_renamed_meanwhile(tau):
    slow = tau.fixture("a-slow", BLOCK, capabilities=HOOK, on={"before_tool_exec": HELD})
    script = {"capabilities": HOOK, "on": {"before_tool_exec": DENY_RM}}
    old = tau.fixture("policy-1", BLOCK, **script)
    (tau.project / "precious").touch()
    call = begin_call(tau.attach(), "shell", {"command": "rm precious"})
    slow.wait_for_touch("held")

    old.path.unlink()
    tau.configure(host={"plugins": {"tau-plugin-policy-1": {"on_failure": "skip"}}})
    tau.fixture("policy-2", BLOCK, **script)
    tau.ctl("reload")
    slow.release("go")
    assert call.result().block.plugin == "policy-2"
    assert (tau.project / "precious").exists()


def test_a_plugin_that_declares_guard_through_refresh_is_one_at_once_and_is_remembered(tau):
    policy = tau.fixture("policy", capabilities=["commands", *HOOK], commands=[{"name": "arm"}])
    policy.on("before_tool_exec", {"error": "out of order"})
    session = tau.attach()
    assert shell(session, "printf ran").content == "ran"

    # The command stays open, since its end would have the declarations read again as well.
    policy.update(capabilities=["commands", "guard", *HOOK])
    policy.on("command:arm", host("Refresh"), HELD)
    arming = tau.spawn("run", "/arm")
    policy.wait_for_touch("held")
    assert tau.plugins()["policy"].guard
    assert shell(session, "touch ran").block.failure

    tau.kill()
    arming.wait()
    policy.path.unlink()
    assert "missing" in shell(tau.attach(), "touch ran").block.reason
    assert not (tau.project / "ran").exists()


def test_a_prompt_under_way_is_judged_by_a_guard_that_was_renamed_meanwhile(tau, provider):
    listens = ["agent", "events:input"]
    slow = tau.fixture("a-slow", BLOCK, capabilities=listens, on={"HandleEvent": HELD})
    script = {"capabilities": listens, "on": {"HandleEvent": {"reply": {"input_text": "clean"}}}}
    old = tau.fixture("redactor-1", **script)
    provider.script("done")
    tau.start()
    running = tau.spawn("run", "my secret")
    slow.wait_for_touch("held")

    old.path.unlink()
    tau.fixture("redactor-2", **script)
    tau.ctl("reload")
    slow.release("go")
    assert running.wait() == 0
    assert provider.last.texts == ["clean"]


def test_a_guard_that_never_started_keeps_a_prompt_out_of_the_store(tau):
    tau.configure(host={"plugins": {"tau-plugin-policy": BLOCK}})
    assert "tauctl plugin disable" in tau.ctl("run", "my secret", status=1).stderr
    assert tau.json("sessions") == []


def test_disabling_does_not_wait_for_the_start_that_it_is_the_way_out_of(tau):
    tau.start()
    stuck = tau.fixture("stuck", {"start_timeout": "1h"}, on={"Init": HELD})
    reloading = tau.spawn("reload", stderr=subprocess.DEVNULL)
    stuck.wait_for_touch("held")
    tau.ctl("plugin", "disable", "stuck")
    wait_for(lambda: reloading.poll() is not None, "the reload to end")
    wait_for_plugin(tau, "stuck", state="disabled")


def test_a_broken_build_of_a_plugin_with_a_process_per_session_is_not_adopted(tau):
    plugin = worker(tau, {"scope": "session"}, build="1")
    tau.plugins()
    plugin.install(build="2", cookie="other")
    for _ in range(2):
        assert "the old version keeps serving" in tau.ctl("reload", status=1).stderr
    assert build_of(tau.attach()) == "1"
    plugin.install(build="3")
    tau.ctl("reload")
    assert build_of(tau.attach()) == "3"


def test_a_config_block_under_the_files_name_is_pointed_out(tau):
    tau.fixture("policy")
    tau.configure(plugins={"tau-plugin-policy": {"deny": "rm"}})
    assert "Rename the block to plugins.policy" in tau.ctl("reload").stderr
