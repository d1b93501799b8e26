"""Nothing outlives its plugin or the daemon, and nothing piles up."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from harness import alive, wait_for
from harness.steps import host
from supervision.watching import begin_call, pid_of, shell, wait_for_plugin, worker

STUBBORN = {
    "Init": [{"spawn": "child"}, {"spawn": "grandchild"}, {"ignore_sigterm": True}],
    "Shutdown": {"hang": True},
}


def family(tau, plugin):
    pids = [tau.plugins()["worker"].pid, *(result["pid"] for result in plugin.results("Init"))]
    assert len(pids) == 3
    assert all(map(alive, pids))
    return pids


def wait_until_gone(pids):
    wait_for(lambda: not any(map(alive, pids)), f"the processes {pids} to end")


@pytest.mark.parametrize("how", ["kill", "stop", "disable", "remove", "crash"])
def test_a_plugins_descendants_go_with_it(tau, how):
    plugin = worker(tau, on=STUBBORN)
    pids = family(tau, plugin)
    plugin.on("Init")
    if how == "kill":
        tau.kill()
    elif how == "stop":
        tau.stop()
    elif how == "disable":
        tau.ctl("plugin", "disable", "worker")
    elif how == "remove":
        plugin.path.unlink()
        tau.ctl("reload")
    else:
        os.kill(pids[0], signal.SIGKILL)
    wait_until_gone(pids)


def test_nothing_survives_a_kill_of_the_daemons_whole_process_group(tau):
    plugin = worker(tau, on=STUBBORN)
    tau.start(start_new_session=True)
    pids = family(tau, plugin)
    session = tau.attach()
    pids.append(int(shell(session, "setsid sleep 600 >/dev/null 2>&1 & echo $!").content))
    running = tau.project / "running"
    call = begin_call(session, "shell", {"command": "echo $$ > pid; mv pid running; sleep 600"})
    wait_for(running.exists, "the shell command to start")
    pids.append(int(running.read_text()))
    assert not call.done()
    os.killpg(tau.daemon.pid, signal.SIGKILL)
    tau.kill()
    wait_until_gone(pids)


def worker_threads(daemon):
    found = set()
    for name in Path(f"/proc/{daemon.pid}/task").glob("*/comm"):
        with suppress(OSError):
            if name.read_text() == "tau-worker\n":
                found.add(name.parent.name)
    return found


def test_a_plugin_outlives_the_thread_that_started_it(tau):
    tau.start()
    daemon = psutil.Process(tau.daemon.pid)
    plugin = worker(tau, on={"start": {"touch": "starting", "wait": "go"}})
    reload = tau.spawn("reload")
    plugin.wait_for_touch("starting")
    workers = worker_threads(daemon)
    plugin.release("go")
    assert reload.wait() == 0
    assert workers
    wait_for(lambda: not workers & worker_threads(daemon), "the workers to end")
    assert pid_of(tau.attach()) == plugin.calls("start")[0]["pid"]


def test_stale_state_that_names_a_live_process_harms_nobody(tau):
    worker(tau)
    old = tau.plugins()["worker"].pid
    tau.kill()
    wait_until_gone([old])
    with subprocess.Popen(["sleep", "600"]) as bystander:
        try:
            (tau.config_dir / "taud.lock").write_text(str(bystander.pid))
            (tau.runtime_dir / "plugins" / str(bystander.pid)).mkdir()
            assert tau.plugins()["worker"].state == "ready"
            assert len(list(tau.runtime_dir.glob("plugins/*"))) == 1
            tau.stop()
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_sockets_descriptors_and_processes_return_to_their_baseline(tau):
    # The call makes sure that its connection to the host is in the baseline.
    worker(tau, quiet=True, on={"Init": host("GetConfig")})
    session = tau.attach()
    pid_of(session)
    daemon = psutil.Process(tau.daemon.pid)

    def counts():
        with suppress(psutil.Error, OSError):
            files = list(tau.runtime_dir.rglob("*"))
            return len(files), daemon.num_fds(), len(daemon.children(recursive=True))

    baseline = counts()
    for _ in range(50):
        assert not tau.control.Reload(client=tau.client_context()).failed
        restarts = tau.plugins()["worker"].restarts
        os.kill(pid_of(session), signal.SIGKILL)
        wait_for_plugin(tau, "worker", restarts=restarts + 1, state="ready")
    wait_for(lambda: counts() == baseline, f"the counts to be {baseline} again")


@pytest.mark.parametrize("stage", ["start", "Init"])
@pytest.mark.parametrize("scope", ["daemon", "session"])
def test_the_daemon_stops_while_a_plugin_stalls_in_its_start(tau, stage, scope):
    settings = {"start_timeout": "1h", "scope": scope}
    plugin = worker(tau, settings, on={stage: {"touch": "stalled", "hang": True}})
    tau.start()
    if scope == "session":
        tau.attach()
    plugin.wait_for_touch("stalled")
    tau.stop()
    assert not alive(plugin.calls("start")[0]["pid"])


def test_a_plugin_inherits_no_stray_descriptor(tau):
    plugin = worker(tau)
    with (tau.root / "stray").open("w") as stray:
        tau.start(pass_fds=[stray.fileno()])
    tau.attach()
    tau.ctl("reload")
    assert [sorted(report["fds"]) for report in plugin.requests("start")] == [["0", "1", "2"]] * 2
