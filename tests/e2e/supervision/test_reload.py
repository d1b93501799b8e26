"""Reloads drop nothing, and keep what works."""

import json
import shutil
import threading
import time

import pytest

from harness import BIN, FIXTURE, alive, wait_for
from harness.steps import host, reply
from supervision.watching import (
    DENY_RM,
    begin_call,
    build_of,
    pid_of,
    shell,
    wait_for_plugin,
    worker,
)

PATIENT = {"event_timeout": "1m", "tool_timeout": "1m"}


def overwrite(plugin, build):
    """Writes over the file in place, as cp does."""
    plugin.path.write_bytes(FIXTURE.read_bytes() + f'\n#fixture {{"build": "{build}"}}'.encode())


@pytest.mark.parametrize("reload", ["start_first", "stop_first"])
def test_reloads_under_load_fail_no_call_and_skip_no_hook(tau, reload):
    settings = {**PATIENT, **({"reload": reload} if reload == "stop_first" else {})}
    plugin = worker(tau, settings, quiet=True, on={"tool:work": {"jitter": 20}})
    plugin.on("before_tool_exec", {"jitter": 5}, DENY_RM)
    done, results = threading.Event(), []

    def keep_calling(session):
        while not done.is_set():
            results.append((session.call("work"), shell(session, "rm nothing")))

    sessions = [tau.attach() for _ in range(3)]
    threads = [threading.Thread(target=keep_calling, args=[session]) for session in sessions]
    for thread in threads:
        thread.start()
    try:
        for _ in range(8):
            wait_for(lambda seen=len(results): len(results) > seen, "more calls")  # noqa: B008
            assert not tau.control.Reload(client=tau.client_context()).failed
    finally:
        done.set()
        for thread in threads:
            thread.join()
    outcomes = {(work.is_error, denied.block.reason) for work, denied in results}
    assert outcomes == {(False, "no removing")}
    assert [session.notices() for session in sessions] == [""] * 3


def test_a_call_in_flight_finishes_on_the_old_process(tau):
    plugin = worker(tau, PATIENT, on={"tool:work": {"wait": "go", **reply(content="${pid}")}})
    session = tau.attach()
    old = pid_of(session)
    call = begin_call(session, "work")
    plugin.wait_for_calls("tool:work")
    tau.ctl("reload")
    assert pid_of(session) != old
    plugin.release("go")
    assert call.result().content == str(old)
    wait_for(lambda: not alive(old), "the old process to be retired")


def test_copying_over_a_running_plugin_and_reloading_runs_the_new_build(tau):
    plugin = worker(tau, build="1")
    session = tau.attach()
    assert build_of(session) == "1"
    overwrite(plugin, "2")
    assert build_of(session) == "1"
    tau.ctl("reload")
    assert build_of(session) == "2"
    assert len(list(tau.config_dir.glob("plugin-copies/*/*"))) == 1


@pytest.mark.parametrize("fault", ["half written", "panics", "stalls", "refuses", "bad config"])
def test_a_broken_build_or_config_leaves_the_old_one_serving(tau, fault):
    plugin = worker(tau)
    session = tau.attach()
    pid = pid_of(session)
    if fault == "half written":
        plugin.path.write_bytes(FIXTURE.read_bytes()[:100_000])
    elif fault == "panics":
        plugin.on("Init", {"panic": "oops"})
    elif fault == "stalls":
        plugin.on("start", {"hang": True})
        tau.configure(host={"start_timeout": "500ms"})
    elif fault == "refuses":
        plugin.on("Reload", {"error": "rule 3 is wrong"})
    else:
        tau.config_file.write_text("host: [")
    done = tau.ctl("reload", status=1)
    assert "old" in done.stdout + done.stderr
    assert pid_of(session) == pid
    assert tau.plugins()["worker"].state == "ready"
    assert (tau.plugins()["worker"].error == "") == (fault == "bad config")


@pytest.mark.parametrize("settings", [{}, {"reload": "stop_first"}])
def test_a_hung_shutdown_handler_holds_up_no_reload(tau, settings):
    plugin = worker(tau, settings, on={"Shutdown": {"hang": True}})
    session = tau.attach()
    old = pid_of(session)
    tau.ctl("reload")
    assert pid_of(session) != old
    wait_for(lambda: not alive(old), "the old process to be killed")
    plugin.on("Shutdown")


def test_stop_first_frees_a_lock_also_when_the_agent_asks_for_the_reload(tau):
    plugin = worker(tau, on={"start": {"lock": "port"}})
    session = tau.attach()
    old = pid_of(session)
    tau.ctl("reload", status=1)
    tau.configure(host={"plugins": {plugin.file: {"reload": "stop_first", "on_failure": "block"}}})
    result = shell(session, f"{BIN}/tauctl reload")
    assert not result.is_error, result.content
    assert not alive(old)
    assert plugin.calls("after_tool_exec")[-1]["pid"] == pid_of(session)


def test_stop_first_goes_back_to_the_old_version_when_the_new_one_fails(tau):
    plugin = worker(tau, {"reload": "stop_first"}, build="good")
    session = tau.attach()
    assert build_of(session) == "good"
    plugin.path.write_text("no program")
    tau.ctl("reload", status=1)
    assert build_of(session) == "good"
    assert "new version" in tau.plugins()["worker"].error


def test_only_the_current_process_has_views(tau):
    show = host("RenderView", view={"id": "board", "title": "${pid}"})
    plugin = worker(tau, PATIENT, capabilities=["tools", "views"], on={"Init": show})
    plugin.on("tool:work", {"wait": "go", **show})
    session = tau.attach()
    late = begin_call(session, "work")
    plugin.wait_for_calls("tool:work")
    tau.ctl("reload")
    plugin.release("go")
    late.result()
    assert [panel["view"]["title"] for panel in tau.json("views")] == [str(pid_of(session))]


def test_an_earlier_file_takes_a_name_over_at_a_reload(tau):
    tau.fixture("b", name="twin")
    assert tau.plugins()["b"].state == "ready"
    tau.fixture("a", name="twin")
    tau.ctl("reload", status=1)
    assert [plugin.state for plugin in tau.plugins().values()] == ["ready", "failed"]


def test_a_change_of_scope_keeps_the_plugin_in_open_sessions(tau):
    plugin = worker(tau)
    sessions = [tau.attach(), tau.attach()]
    for scope, processes in (("session", 2), ("daemon", 1)):
        tau.configure(host={"plugins": {plugin.file: {"scope": scope}}})
        tau.ctl("reload")
        assert len({pid_of(session) for session in sessions}) == processes


def test_watch_reloads_only_the_file_that_changed(tau):
    tau.configure(host={"watch": True})
    plugin, other = worker(tau, build="1"), tau.fixture("other")
    session = tau.attach()
    assert build_of(session) == "1"
    overwrite(plugin, "2")
    wait_for(lambda: build_of(session) == "2", "the new build")
    assert len(other.calls("start")) == 1
    shutil.copy(other.path, tau.plugins_dir / "tau-plugin-added")
    other.path.unlink()
    wait_for(lambda: list(tau.plugins()) == ["added", "worker"], "the list to follow the folder")


def test_stop_first_lets_a_call_in_flight_finish(tau):
    step = {"wait": "go", **reply(content="${pid}")}
    plugin = worker(tau, {**PATIENT, "reload": "stop_first"}, on={"tool:work": step})
    session = tau.attach()
    old = pid_of(session)
    call = begin_call(session, "work")
    plugin.wait_for_calls("tool:work")
    tau.fixture("newcomer")
    reload = tau.control.begin("Reload", client=tau.client_context())
    wait_for_plugin(tau, "newcomer", state="ready")
    assert pid_of(session) == old
    plugin.release("go")
    assert (call.result().content, reload.result().failed) == (str(old), False)
    assert pid_of(session) != old


def test_a_dialog_of_the_old_process_outlasts_a_reload_and_its_timeouts(tau):
    brief = {"event_timeout": "1s", "tool_timeout": "1s"}
    worker(tau, brief, capabilities=["tools"], on={"tool:work": host("Confirm")})
    session = tau.attach("dialogs")
    call = begin_call(session, "work")
    dialog = session.wait("dialog")
    tau.ctl("reload")
    time.sleep(1.5)  # The user takes longer than either timeout.
    session.answer(dialog, confirmed=True)
    assert json.loads(call.result().content)["confirmed"]
