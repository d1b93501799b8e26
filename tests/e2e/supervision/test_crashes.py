"""Plugins that crash, freeze or cannot be reached."""

import json
import os
import shutil
import signal

import psutil
import pytest

from harness import KINDS, alive, wait_for
from harness.steps import host, reply
from supervision.watching import begin_call, build_of, pid_of, wait_for_plugin, worker

NEVER = {"tool_timeout": "1h", "event_timeout": "1h"}


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_crash_fails_the_calls_in_flight_and_the_next_call_works(tau, kind):
    plugin = worker(tau, NEVER, kind=kind)
    plugin.on("tool:work", {"wait": "crash", "panic": "out of cheese"})
    session = tau.attach()
    first = pid_of(session)
    calls = [begin_call(session, "work") for _ in range(3)]
    plugin.wait_for_calls("tool:work", 3)
    plugin.release("crash")
    for call in calls:
        assert call.result().is_error
        assert "crashed with exit status 2" in call.result().content
    assert pid_of(session) != first
    assert (tau.plugins()["worker"].restarts, tau.plugins()["worker"].error) == (1, "")
    assert "panic: out of cheese" in tau.ctl("logs", "worker").stdout
    session.wait("notice", lambda notice: "Restarting plugin worker" in notice.text)
    assert 'tau_plugin_restarts_total{plugin="worker"' in tau.ctl("metrics").stdout


def test_a_crash_closes_the_plugins_views(tau):
    show = {"once": "show", **host("RenderView", view={"id": "board"})}
    worker(tau, capabilities=["views"], on={"Init": show})
    pid = tau.plugins()["worker"].pid
    assert len(tau.json("views")) == 1
    os.kill(pid, signal.SIGKILL)
    wait_for_plugin(tau, "worker", restarts=1, state="ready")
    assert tau.json("views") == []


def test_a_crash_loop_parks_the_plugin_until_it_is_restarted(tau):
    plugin = worker(tau)
    session = tau.attach()
    pid = pid_of(session)
    plugin.on("Init", {"panic": "the database is gone"})
    os.kill(pid, signal.SIGKILL)
    parked = wait_for_plugin(tau, "worker", state="failed")
    assert "6 times in a row" in parked.error
    assert "panic: the database is gone" in parked.error
    starts = plugin.calls("start")
    assert len(starts) == 6
    assert "whoami" not in tau.ctl("tools").stdout
    session.wait("notice", lambda notice: "tauctl plugin restart" in notice.text)

    plugin.on("Init")
    tau.ctl("plugin", "restart", "worker")
    assert pid_of(session) == tau.plugins()["worker"].pid


def test_a_restart_runs_the_version_that_was_loaded(tau):
    plugin = worker(tau, build="old")
    session = tau.attach()
    pid = pid_of(session)
    plugin.install(build="new")
    os.kill(pid, signal.SIGKILL)
    wait_for_plugin(tau, "worker", restarts=1)
    assert build_of(session) == "old"
    tau.ctl("plugin", "restart", "worker")
    assert build_of(session) == "old"


@pytest.mark.parametrize("size", [0, 3 << 20])
def test_a_plugin_that_freezes_during_a_call_is_killed_and_replaced(tau, size):
    worker(tau, {"tool_timeout": "1s"}, capabilities=["tools"])
    session = tau.attach()
    pid = tau.plugins()["worker"].pid
    os.kill(pid, signal.SIGSTOP)
    wait_for(lambda: psutil.Process(pid).status() == psutil.STATUS_STOPPED, "the plugin to stop")
    result = session.call("work", json.dumps({"text": "x" * size}))
    assert result.is_error
    assert "timeout of 1s" in result.content
    assert wait_for_plugin(tau, "worker", restarts=1, state="ready").pid != pid
    assert not alive(pid)
    assert "frozen" in tau.log()


def test_an_idle_plugin_that_freezes_is_found_by_the_health_check(tau):
    tau.configure(host={"health_interval": "200ms"})
    worker(tau)
    pid = tau.plugins()["worker"].pid
    os.kill(pid, signal.SIGSTOP)
    wait_for_plugin(tau, "worker", restarts=1, state="ready")
    assert not alive(pid)


def test_a_hung_call_alone_kills_nothing(tau):
    plugin = worker(tau, {"tool_timeout": "500ms"}, on={"tool:work": {"hang": True}})
    session = tau.attach()
    pid = tau.plugins()["worker"].pid
    plugin.on("Health", {"touch": "checked"})
    assert session.call("work").is_error
    plugin.wait_for_touch("checked")
    assert (tau.plugins()["worker"].pid, tau.plugins()["worker"].restarts) == (pid, 0)


def test_a_live_process_that_can_no_longer_be_reached_is_replaced(tau):
    worker(tau, on={"tool:work": [{"unlink_socket": True}, {"stop_serving": True}]})
    session = tau.attach()
    pid = pid_of(session)
    assert "closed its connection" in session.call("work").content
    assert pid_of(session) != pid
    assert not alive(pid)


def test_plugins_work_and_start_after_a_cleaner_has_removed_their_sockets(tau):
    tau.configure(host={"health_interval": "200ms"}, plugins={"worker": {"key": 1}})
    worker(tau, on={"tool:work": host("GetConfig", key="key")})
    session = tau.attach()
    pid = pid_of(session)
    shutil.rmtree((tau.runtime_dir / "plugins").rename(tau.root / "cleaned"))
    assert pid_of(session) == pid
    wait_for(lambda: list(tau.runtime_dir.glob("plugins/*/host")), "the host's socket to be back")
    tau.ctl("reload")
    assert json.loads(session.call("work").content)["found"]


def test_a_sessions_own_plugin_is_restarted_for_that_session_alone(tau):
    plugin = worker(tau, {"scope": "session"})
    hit, spared = tau.attach(), tau.attach()
    pids = [pid_of(hit), pid_of(spared)]
    os.kill(pids[0], signal.SIGKILL)
    hit.wait("notice", lambda notice: "Restarting" in notice.text)
    fresh = pid_of(hit)
    assert fresh not in pids
    assert pid_of(spared) == pids[1]
    greeted = [call for call in plugin.calls("session_start") if call["pid"] == fresh]
    assert [call["request"]["session_id"] for call in greeted] == [hit.id]
    assert spared.notices() == ""


def test_text_that_is_not_utf8_in_a_reply_is_mended(tau, provider):
    worker(tau, on={"tool:work": reply(content="before ${invalid} after")})
    observer = tau.fixture("observer")
    result = tau.attach().call("work")
    assert not result.is_error
    assert result.content.startswith("before \ufffd")
    assert observer.payloads("after_tool_exec")[0]["result"] == result.content


def test_a_failed_start_reports_the_path_the_status_the_last_lines_and_a_cause(tau):
    noise = {"print": {"to": "fd2", "text": "reading settings\n"}}
    broken = tau.fixture("broken", on={"start": [noise, {"panic": "no settings"}]})
    worker(tau)
    plugins = tau.plugins()
    assert (plugins["broken"].state, plugins["worker"].state) == ("failed", "ready")
    for fact in (str(broken.path), "exit status 2", "panic: no settings", "start-up code"):
        assert fact in plugins["broken"].error
