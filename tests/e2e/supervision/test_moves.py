"""A reload that changes a plugin's scope or its timeouts drops nothing."""

import json
import subprocess

import pytest

from harness import Call, Gate, Reply
from harness.steps import host, reply
from supervision.watching import begin_call, build_of, wait_for_plugin, worker

MOVES = [("daemon", "session"), ("session", "daemon")]


def change(tau, plugin, **settings):
    tau.configure(host={"plugins": {plugin.file: settings}})


@pytest.mark.parametrize(("before", "after"), MOVES)
def test_a_step_under_way_calls_the_plugin_in_its_new_scope(tau, provider, before, after):
    plugin = worker(tau, {"scope": before}, on={"tool:work": reply(content="worked")})
    gate = Gate()
    provider.script(Reply(gate, Call("work", id="c1")), "done")
    session = tau.attach()
    session.submit("go")
    gate.wait_until_reached()
    change(tau, plugin, scope=after)
    tau.ctl("reload")
    gate.open()
    session.finish()
    assert provider.last.results["c1"] == "worked"


@pytest.mark.parametrize(
    ("before", "after", "fault"),
    [("session", "session", {"exit": 3}), *((*move, {"error": "no"}) for move in MOVES)],
)
def test_a_build_that_fails_in_init_is_not_adopted(tau, before, after, fault):
    plugin = worker(tau, {"scope": before}, build="1")
    session = tau.attach()
    assert build_of(session) == "1"
    plugin.install(build="2", on={"Init": fault})
    change(tau, plugin, scope=after)
    assert "the old version keeps serving" in tau.ctl("reload", status=1).stderr
    assert build_of(session) == build_of(tau.attach()) == "1"
    assert tau.plugins()["worker"].scope == before


def test_a_build_that_is_tried_alone_sees_its_own_state_and_no_others(tau):
    state = {"worker": {"token": "mine"}, "rival": {"token": "theirs"}}
    (tau.config_dir / "plugin-state.json").write_text(json.dumps(state))
    plugin = worker(tau, {"scope": "session"}, on={"Init": host("GetConfig", key="token")})
    tau.plugins()
    for name in ("worker", "rival"):
        plugin.install(name=name)
        tau.ctl("reload")
    assert [result["value"] for result in plugin.results("Init")] == ["mine"]


def test_disabling_does_not_wait_for_a_build_that_is_tried_alone(tau):
    plugin = worker(tau, {"scope": "session", "start_timeout": "1h"})
    tau.plugins()
    plugin.install(on={"Init": {"touch": "held", "hang": True}})
    reloading = tau.spawn("reload", stderr=subprocess.DEVNULL)
    plugin.wait_for_touch("held")
    tau.ctl("plugin", "disable", "worker")
    assert reloading.wait() == 1


def test_a_call_in_flight_keeps_its_timeout_when_a_reload_lowers_it(tau):
    steps = [{"wait": "go"}, {"sleep": 1500, **reply(content="worked")}]
    plugin = worker(tau, {"tool_timeout": "5m"}, on={"tool:work": steps})
    call = begin_call(tau.attach(), "work")
    plugin.wait_for_calls("tool:work")
    change(tau, plugin, tool_timeout="100ms", event_timeout="100ms")
    tau.ctl("reload")
    wait_for_plugin(tau, "worker", state="ready")
    plugin.release("go")
    assert call.result().content == "worked"
