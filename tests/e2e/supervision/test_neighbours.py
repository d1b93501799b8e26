"""What one plugin or session does within the limits costs the others nothing."""

import json
from pathlib import Path

import psutil

from harness import SANITIZERS, wait_for
from harness.steps import host, reply, tool
from supervision.watching import worker

MIB = 1 << 20


def peak_memory(tau):
    status = Path(f"/proc/{tau.daemon.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) << 10


def test_a_reply_far_over_the_limit_is_cut_off_while_it_arrives(tau):
    huge = reply(content=f"${{repeat:{400 << 10}:{'x' * 1024}}}")
    chatter = {"print": {"to": "stdout", "text": "${repeat:1000:x}\n", "repeat": 300}}
    plugin = worker(tau, {"tool_timeout": "5m"}, on={"tool:work": huge})
    tau.fixture("other", tools=[tool("greet")], on={"tool:greet": reply(content="hello")})
    session = tau.attach()
    assert "over 256 MiB while they arrived" in session.call("work").content
    assert session.call("greet").content == "hello"
    plugin.on("tool:work", chatter, reply(content="worked"))
    assert session.call("work").content == "worked"
    if not SANITIZERS:  # A sanitizer needs memory of its own.
        assert peak_memory(tau) < 350 * MIB


def test_a_request_far_over_the_limit_is_cut_off_while_it_arrives(tau):
    huge = host("SetConfig", key="k", value=f"${{repeat:{400 << 10}:{'x' * 1024}}}")
    plugin = worker(tau, {"tool_timeout": "5m"}, on={"tool:work": huge})
    session = tau.attach()
    assert json.loads(session.call("work").content)["code"] == "Unavailable"
    assert "over 256 MiB while they arrived" in tau.log()
    plugin.on("tool:work", host("SetConfig", key="k", value="small"))
    assert session.call("work").content == "{}"
    assert tau.plugins()["worker"].restarts == 0
    if not SANITIZERS:
        assert peak_memory(tau) < 350 * MIB


def test_requests_that_have_arrived_do_not_count_against_those_to_come(tau):
    request = {"key": "${repeat:900000:x}"}
    lane = {"background": True, "host": {"method": "GetConfig", "request": request, "repeat": 50}}
    plugin = worker(tau, on={"tool:work": [lane] * 8})
    tau.attach().call("work")
    assert plugin.wait_for_results("tool:work", 8) == [{"value": "", "found": False}] * 8
    assert "while they arrived" not in tau.log()


def test_only_open_connections_to_the_host_count_against_their_limit(tau):
    plugin = worker(tau)
    assert tau.plugins()["worker"].state == "ready"
    [path] = map(str, tau.runtime_dir.glob("plugins/*/host"))
    ask = host("SetConfig", key="k", value="v")
    plugin.on("tool:work", ask, *[{"connect": path}] * 20, ask, *[{"hold": path}] * 16, ask)
    assert tau.attach().call("work").content == "{}"
    assert plugin.results("tool:work")[-17:] == [{}] * 15 + [{"error": "closed"}, {}]
    assert "the plugin has too many open" in tau.log()


def test_sessions_share_one_copy_of_a_panel(tau):
    render = host("RenderView", view={"id": "v", "title": "${repeat:900000:x}"})
    worker(tau, capabilities=["tools", "views"], quiet=True, on={"tool:work": render})
    assert tau.attach().call("work").content == "{}"
    before = psutil.Process(tau.daemon.pid).memory_info().rss
    sessions = [tau.attach() for _ in range(40)]
    assert all(len(session.snapshot.panels[0].view.title) == 900_000 for session in sessions)
    if not SANITIZERS:
        assert psutil.Process(tau.daemon.pid).memory_info().rss - before < 30 * MIB


def test_the_surfaces_of_closed_sessions_do_not_count(tau):
    step = host("SetSurface", surface={"key": "${args}"})
    tau.fixture("drawer", kind="v2", commands=[{"name": "draw"}], on={"command:draw": step})
    for number in range(66):
        session = tau.attach()
        assert json.loads(session.submit(f"/draw key{number}").output) == {}
        session.quit()


def test_a_guard_reads_its_state_while_another_plugin_writes(tau):
    write = {"method": "SetConfig", "request": {"key": "k", "value": "${repeat:1000000:x}"}}
    writes = [{"background": True, "host": write}] * 30
    hog = worker(tau, name="hog", capabilities=["tools"], on={"tool:work": writes})
    steps = [host("SetConfig", key="k", value="mine"), host("GetConfig", key="k")]
    guard = tau.fixture("guard", capabilities=["guard"], on={"after_tool_exec": steps})
    assert not tau.attach().call("work").is_error
    assert guard.results("after_tool_exec") == [{}, {"value": "mine", "found": True}]
    assert hog.wait_for_results("tool:work", 30) == [{}] * 30
    state = json.loads((tau.config_dir / "plugin-state.json").read_text())
    assert (state["guard"]["k"], len(state["hog"]["k"])) == ("mine", 1_000_000)


def test_no_child_has_the_terminal_of_a_daemon_in_the_foreground(tau, terminal):
    plugin = worker(tau, on={"tool:work": {"read": "/dev/tty"}})
    terminal.run("taud")
    wait_for(lambda: plugin.calls("GetTools"), "the plugin to start")
    assert "no such device" in tau.ctl("call", "work", start=False).stdout
    command = json.dumps({"command": "cat /dev/tty"})
    said = tau.ctl("call", "shell", command, status=1, start=False)
    assert "No such device" in said.stdout + said.stderr
    terminal.press("C-c")
    wait_for(lambda: not tau.running(), "the daemon to stop")
