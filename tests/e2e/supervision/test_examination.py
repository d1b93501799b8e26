"""`plugin check`, the plugin items of `doctor`, and the metrics."""

import re

from harness import Fixture, alive
from harness.steps import host, reply, tool


def findings(tau, *args, status):
    """The detail of each item that is not ok, by subject."""
    items = [item for item in tau.json(*args, status=status) if item["outcome"] != "ok"]
    assert all(item["remedy"] for item in items)
    return {item["subject"]: item["detail"] for item in items}


def test_check_tries_each_part_alone_and_leaves_no_trace(tau):
    store = host("SetConfig", key="k", value="v")
    plugin = Fixture(tau.project / "draft", tools=[tool("greet")], on={"Init": store})
    items = tau.json("plugin", "check", "draft")
    assert {item["outcome"] for item in items} == {"ok"}
    subjects = [item["subject"] for item in items]
    assert subjects[:5] == ["handshake", "metadata", "tool greet", "reload", "event session_start"]
    assert subjects[-2:] == ["event session_shutdown", "shutdown"]
    assert len(plugin.events()) == 15
    assert not alive(plugin.calls("start")[0]["pid"])
    assert not (tau.config_dir / "plugin-state.json").exists()
    assert tau.plugins() == {}


def test_check_names_each_fault(tau):
    on = {
        "turn_start": reply(block_tool_execution=True),
        "context": {"error": "not today"},
        "Shutdown": {"hang": True},
    }
    capabilities = ["tools", "view", "events:turn_start", "events:context", "events:turn_stop"]
    tools = [{"name": "bad", "input_schema": "{"}, {"name": "mute"}]
    Fixture(tau.project / "draft", capabilities=capabilities, tools=tools, on=on)
    found = findings(tau, "plugin", "check", "draft", status=1)
    assert found.keys() == {
        *("capability view", "capability events:turn_stop", "tool bad", "tool mute"),
        *("event turn_start", "event context", "shutdown"),
    }
    assert "block_tool_execution" in found["event turn_start"]
    assert "killed" in found["shutdown"]


def test_check_shows_a_panic(tau):
    Fixture(tau.project / "draft", on={"turn_end": {"panic": "nil map"}})
    assert "panic: nil map" in findings(tau, "plugin", "check", "draft", status=1)["event turn_end"]


def test_doctor_finds_the_usual_mistakes(tau):
    tau.fixture("sound", capabilities=["commands"])
    tau.fixture("forgotten").path.chmod(0o644)
    (tau.plugins_dir / "greet.py").touch()
    tau.configure(host={"plugins": {"sound": {"event_timeout": "1s"}}}, plugins={"suond": {"a": 1}})
    tau.plugins()
    tau.fixture("late")
    found = findings(tau, "doctor", status=None)
    assert "not executable" in found["tau-plugin-forgotten"]
    assert "is new" in found["tau-plugin-late"]
    assert found.keys() >= {"greet.py", "host.plugins.sound", "plugins.suond"}
    assert "gets no events" in tau.ctl("doctor", status=None).stdout

    tau.fixture("foreign", cookie="other")
    tau.ctl("reload", status=1)
    assert "TAU_PLUGIN" in findings(tau, "doctor", status=1)["tau-plugin-foreign"]


def test_metrics_count_calls_failures_and_time(tau):
    tau.fixture("busy", capabilities=["tools"], tools=[tool("good"), tool("bad")]).on(
        "tool:bad", {"sleep": 30, "error": "no"}
    )
    session = tau.attach()
    for name in ("good", "good", "bad"):
        session.call(name)
    labels = re.escape('{plugin="busy",file="tau-plugin-busy",kind="tool"}')
    values = dict(re.findall(rf"^tau_plugin_(\w+){labels} (.+)$", tau.ctl("metrics").stdout, re.M))
    assert (values["calls_total"], values["failures_total"]) == ("3", "1")
    assert float(values["call_duration_seconds_sum"]) >= 0.03
