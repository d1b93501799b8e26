"""Plugins that print or send too much, serve too little, or run in odd places."""

import json
import sys
from pathlib import Path

import psutil
import pytest

from harness import SANITIZERS, Fixture, alive, wait_for
from harness.steps import host, reply, tool
from supervision.watching import pid_of, worker


def test_a_banner_before_the_handshake_goes_to_the_log(tau):
    worker(
        tau, on={"start": {"print": {"to": "fd1", "text": "Welcome!\r\n1|2|3|4\nv1.0 | beta\n"}}}
    )
    assert tau.plugins()["worker"].state == "ready"
    for line in ("Welcome!", "1|2|3|4", "v1.0 | beta"):
        assert f"[tau-plugin-worker] {line}\n" in tau.log()


def test_endless_lines_stop_no_reader_and_fill_no_memory(tau):
    streams = ("stdout", "stderr", "fd1", "fd2")
    flood = [{"print": {"to": to, "text": "${repeat:100000:x}", "repeat": 300}} for to in streams]
    ends = [{"print": {"to": to, "text": f"\nend of {to}\n"}} for to in streams]
    worker(tau, {"tool_timeout": "5m"}, on={"tool:work": flood + ends})
    session = tau.attach()
    pid = pid_of(session)
    daemon = psutil.Process(tau.daemon.pid)
    before = daemon.memory_info().rss
    assert not session.call("work").is_error
    wait_for(lambda: all(f"end of {to}" in tau.log() for to in streams), "the ends of the lines")
    assert pid_of(session) == pid
    assert len(tau.log()) < 100_000
    if not SANITIZERS:  # A sanitizer holds on to freed memory.
        assert daemon.memory_info().rss - before < 20 << 20


def test_a_flood_of_lines_is_thinned_and_steers_no_terminal(tau):
    flood = {"print": {"to": "fd2", "text": "\x1b]0;owned\x07 again\n", "repeat": 100_000}}
    worker(tau, on={"tool:work": flood})
    assert not tau.attach().call("work").is_error
    wait_for(lambda: "logs too fast" in tau.log(), "the complaint")
    assert tau.log().count("again") < 50_000
    assert "\x1b" not in tau.log()


def test_long_temporary_and_config_paths_break_no_socket(tau):
    deep = tau.root / ("d%?#" * 50)
    tau.config_dir = deep / "config"
    tau.env |= {"TMPDIR": str(deep), "TAU_CONFIG_DIR": str(tau.config_dir)}
    step = host("GetConfig", key="colour")
    Fixture(tau.config_dir / "plugins/deep", tools=[tool("ask")], on={"tool:ask": step})
    (tau.config_dir / "config.yaml").write_text("plugins: {deep: {colour: red}}")
    assert json.loads(tau.attach().call("ask").content)["value"] == '"red"'


def test_a_plugin_reaches_the_host_from_init_at_the_first_try_each_time(tau):
    plugins = [tau.fixture(f"p{n}", on={"Init": host("GetConfig")}) for n in range(8)]
    tau.ctl("reload")
    for plugin in plugins:
        assert plugin.results("Init") == [{"value": "", "found": False}] * 2


def test_a_reply_over_the_limit_fails_only_its_call(tau):
    huge = reply(content=f"${{repeat:{65 << 16}:{'x' * 16}}}")
    worker(tau, {"tool_timeout": "5m"}, on={"tool:work": huge})
    session = tau.attach()
    pid = pid_of(session)
    assert "limit of 64 MiB" in session.call("work").content
    assert pid_of(session) == pid


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ({"tools": [{"name": f"t{n}"} for n in range(2001)]}, "2001 tools"),
        ({"commands": [{"name": f"c{n}"} for n in range(2001)]}, "2001 commands"),
        ({"docs": "${repeat:5000000:x}"}, "bytes of docs"),
        ({"name": "two\nlines"}, "control character"),
    ],
)
def test_a_plugin_that_declares_too_much_does_not_load(tau, script, said):
    tau.fixture("greedy", **script)
    assert said in tau.plugins()["greedy"].error


def nested(depth):
    return {"stack": {"children": [nested(depth - 1)]}} if depth > 1 else {"divider": {}}


def test_views_over_the_limits_are_refused(tau):
    plugin = worker(tau, capabilities=["tools", "views"])
    session = tau.attach()

    def render(*widgets):
        plugin.on("tool:work", host("RenderView", view={"id": "v", "widgets": list(widgets)}))
        return json.loads(session.call("work").content).get("error", "")

    assert render(nested(16)) == render(*[nested(1)] * 2000) == ""
    assert "16 deep" in render(nested(17))
    assert "2000 widgets" in render(*[nested(1)] * 2001)
    assert "1 MiB" in render({"text": {"text": "${repeat:1100000:x}"}})


def test_a_flood_of_notifications_is_cut_off(tau):
    flood = {"host": {"method": "Notify", "request": {"message": "ding"}, "repeat": 2000}}
    worker(tau, {"tool_timeout": "5m"}, quiet=True, on={"tool:work": flood})
    session = tau.attach()
    assert "too many notifications" in session.call("work").content
    assert 100 <= tau.log().count("ding") < 2000


def test_a_plugin_that_declares_agent_and_serves_none_of_it_still_works(tau):
    plugin = worker(tau, {"scope": "session"}, capabilities=["agent", "tools", "events"])
    assert pid_of(tau.attach()) == plugin.calls("before_tool_exec")[0]["pid"]
    assert len(plugin.calls("tool:whoami")) == 1


def test_a_plugin_on_tcp_without_any_of_go_plugins_own_services_works(tau):
    script = tau.plugins_dir / "bare"
    script.write_text(
        f"#!{sys.executable}\n{Path(__file__).with_name('bare_plugin.py').read_text()}"
    )
    script.chmod(0o755)
    pid = tau.plugins()["bare"].pid
    assert tau.ctl("call", "greet").stdout.strip() == "hello over TCP"
    tau.ctl("reload")
    assert tau.ctl("call", "greet").stdout.strip() == "hello over TCP"
    wait_for(lambda: not alive(pid), "the old process to end")
