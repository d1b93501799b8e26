"""Discovery, the start of a plugin, and files that cannot be loaded."""

import os
import struct

import pytest

from harness import FIXTURE, KINDS, Fixture, alive, wait_for
from harness.steps import reply, tool


def test_plugins_load_in_the_byte_order_of_their_file_names(tau):
    for file in ("b", "a9", "a10", "Z", "_"):
        Fixture(tau.plugins_dir / file)
    listed = tau.json("plugins")
    assert [plugin["file"] for plugin in listed] == ["Z", "_", "a10", "a9", "b"]
    assert {plugin["state"] for plugin in listed} == {"ready"}
    keys = {"name", "file", "state", "pid", "protocol", "capabilities", "restarts", "error"}
    assert listed[0].keys() >= keys


def test_executables_and_links_count_and_nothing_else(tau):
    (tau.plugins_dir / "link").symlink_to(FIXTURE)
    for ignored in (".hidden", "old~", "old.bak", "old.swp", "#old#"):
        (tau.plugins_dir / ignored).symlink_to(FIXTURE)
    (tau.plugins_dir / "README.md").write_text("Notes.")
    (tau.plugins_dir / "folder").mkdir()
    assert {name: plugin.state for name, plugin in tau.plugins().items()} == {"link": "ready"}


def test_the_plugins_folder_can_be_moved(tau):
    Fixture(tau.home / "elsewhere" / "tau-plugin-moved")
    tau.fixture("left-behind")
    tau.configure(host={"plugins_dir": "~/elsewhere"})
    assert list(tau.plugins()) == ["moved"]


def test_all_plugins_start_at_once(tau):
    tau.fixture("a", on={"start": {"touch": "a", "wait": "b"}})
    tau.fixture("b", on={"start": {"touch": "b", "wait": "a"}})
    assert [plugin.state for plugin in tau.plugins().values()] == ["ready", "ready"]


def test_of_two_plugins_with_one_name_the_first_loads(tau):
    tau.fixture("a", name="twin", on={"start": {"wait": "b-asked"}})
    tau.fixture("b", name="twin", on={"GetMetadata": {"touch": "b-asked"}})
    plugins = tau.plugins()
    assert (plugins["a"].state, plugins["b"].state) == ("ready", "failed")
    assert "tau-plugin-a" in plugins["b"].error


@pytest.mark.parametrize("kind", KINDS)
def test_the_start_follows_the_documented_order(tau, kind):
    plugin = tau.fixture("file", name="given", kind=kind)
    listed = tau.plugins()["file"]
    assert (listed.name, listed.protocol) == ("given", 2 if kind == "v2" else 1)
    assert sorted(listed.capabilities) == ["commands", "events", "tools"]
    order = ["start", "GetMetadata", "GetCapabilities", "Init", "GetMetadata", "GetTools"]
    assert [call["on"] for call in plugin.calls()] == order
    assert plugin.requests("Init")[0]["plugin_name"] == "given"


def test_commands_may_depend_on_what_init_learned(tau):
    plugin = tau.fixture("late", on={"Init": {"touch": "in-init", "wait": "go-on"}})
    tau.start()
    plugin.wait_for_touch("in-init")
    plugin.update(commands=[{"name": "learned"}])
    plugin.release("go-on")
    assert tau.ctl("run", "/learned").stdout == "learned()\n"


def test_an_old_binary_without_init_or_capabilities_works(tau, provider):
    plugin = tau.fixture("old", old=True, tools=[tool("say")], commands=[{"name": "old"}])
    plugin.on("context", reply(inject_system_prompt="From long ago."))
    assert tau.ctl("call", "say").stdout.strip() == "{}"
    assert tau.ctl("run", "/old").stdout == "old()\n"
    tau.ctl("run", "go")
    assert provider.last.system.endswith("From long ago.")


def test_only_declared_capabilities_are_used(tau):
    plugin = tau.fixture("narrow", capabilities=["events", "interactive", "unheard-of"])
    plugin.update(tools=[tool("unseen")], commands=[{"name": "unseen"}])
    assert "unseen" not in tau.ctl("tools").stdout + tau.ctl("commands").stdout
    assert plugin.calls("GetTools") == []
    assert tau.plugins()["narrow"].state == "ready"


def test_a_plugin_runs_at_home_with_the_handshake_variables(tau):
    tau.env |= {"INHERITED": "yes", "PLUGIN_MULTIPLEX_GRPC": "true", "PLUGIN_CLIENT_CERT": "x"}
    plugin = tau.fixture("curious")
    assert tau.plugins()["curious"].state == "ready"
    [report] = plugin.requests("start")
    assert (report["cwd"], report["argv"]) == (str(tau.home), [str(plugin.path)])
    expected = {"INHERITED": "yes", "TAU_PLUGIN": "tau", "PLUGIN_PROTOCOL_VERSIONS": "1,2"}
    assert report["env"].items() >= expected.items()
    assert not {"PLUGIN_MULTIPLEX_GRPC", "PLUGIN_CLIENT_CERT"} & report["env"].keys()


def executable(tau, name, content):
    path = tau.plugins_dir / name
    path.write_bytes(content)
    path.chmod(0o755)


def test_files_that_cannot_load_are_listed_with_the_cause_and_the_others_load(tau):
    tau.fixture("sound")
    tau.fixture("cookie", cookie="other")
    tau.fixture("version", announce=7)
    tau.fixture("silent", {"start_timeout": "1s"}, on={"start": {"hang": True}})
    tau.fixture("stuck", {"start_timeout": "3s"}, on={"GetMetadata": {"hang": True}})
    executable(tau, "program", b"#!/bin/sh\necho 'usage: program FILE' >&2\nexit 64\n")
    executable(tau, "text", b"Just some notes.\n")
    foreign = bytearray(FIXTURE.read_bytes()[:8192])
    s390 = 22
    struct.pack_into("<H", foreign, 18, s390)
    executable(tau, "foreign", foreign)

    plugins = tau.plugins()
    assert plugins.pop("sound").state == "ready"
    causes = {
        "cookie": ["TAU_PLUGIN", "status 1", "This binary is a plugin"],
        "version": ["7", "protocol"],
        "silent": ["1s"],
        "stuck": ["3s"],
        "program": ["status 64", "usage: program FILE"],
        "text": ["text"],
        "foreign": ["architecture"],
    }
    assert plugins.keys() == causes.keys()
    for name, facts in causes.items():
        assert plugins[name].state == "failed", name
        for fact in facts:
            assert fact in plugins[name].error
    assert "usage: program FILE" in tau.ctl("plugins").stdout
    assert "TAU_PLUGIN" in tau.log()


def test_a_plugins_output_goes_to_the_log(tau):
    streams = ("stdout", "stderr", "fd1", "fd2")
    prints = [{"print": {"to": stream, "text": f"said on {stream}\n"}} for stream in streams]
    tau.fixture("chatty", on={"Init": prints})
    tau.fixture("other", on={"Init": {"print": {"to": "stderr", "text": "from another\n"}}})
    tau.start()
    lines = [f"said on {stream}" for stream in streams]
    wait_for(lambda: all(line in tau.log() for line in [*lines, "from another"]), "the output")
    own = tau.ctl("logs", "chatty").stdout
    assert all(line in own for line in lines)
    assert "from another" not in own


def test_reload_finds_new_plugins_and_unloads_removed_ones(tau):
    leaving = tau.fixture("leaving", tools=[tool("old_tool")], commands=[{"name": "old_command"}])
    pid = tau.plugins()["leaving"].pid
    os.remove(leaving.path)
    tau.fixture("coming", tools=[tool("new_tool")])
    tau.ctl("run", "/reload")
    offered = tau.ctl("tools").stdout + tau.ctl("commands").stdout
    assert "new_tool" in offered
    assert "old_" not in offered
    wait_for(lambda: not alive(pid), "the removed plugin to end")


def test_reload_shows_diagnostics_and_takes_a_new_command_list(tau):
    plugin = tau.fixture("fresh", commands=[{"name": "before"}])
    plugin.on("Reload", reply(diagnostics=[{"severity": "warning", "message": "cache is stale"}]))
    reloaded = tau.ctl("reload")
    assert "cache is stale" in reloaded.stdout + reloaded.stderr
    assert "before" in tau.ctl("commands").stdout
    assert plugin.calls("Reload")[0]["pid"] == tau.plugins()["fresh"].pid
    plugin.on("Reload", reply(commands=[{"name": "renamed"}]))
    tau.ctl("reload")
    assert tau.ctl("run", "/renamed").stdout == "renamed()\n"


def test_stopping_the_daemon_asks_each_plugin_to_shut_down(tau):
    plugin = tau.fixture("polite")
    pid = tau.plugins()["polite"].pid
    tau.ctl("stop")
    assert not alive(pid)
    assert len(plugin.calls("Shutdown")) == 1


def test_session_scope_gives_each_session_its_own_process(tau, provider):
    plugin = tau.fixture("local", {"scope": "session"}, tools=[tool("whoami")])
    plugin.on("tool:whoami", reply(content="${pid}"))
    first = tau.attach()
    second = tau.attach(client={"cwd": bytes(tau.home), "environment": [b"WHO=second"]})
    pids = [int(session.call("whoami").content) for session in (first, second)]
    reports = {report["pid"]: report for report in plugin.requests("start")}
    assert reports[pids[0]]["cwd"] == str(tau.project)
    assert (reports[pids[1]]["cwd"], reports[pids[1]]["env"]["WHO"]) == (str(tau.home), "second")
    first.prompt("go")
    assert {call["pid"] for call in plugin.calls("context")} == {pids[0]}
    first.quit()
    wait_for(lambda: not alive(pids[0]), "the session's process to end")
    assert [call["pid"] for call in plugin.calls("session_shutdown")] == [pids[0]]
    assert second.call("whoami").content == str(pids[1])


def test_a_replacement_process_is_told_of_each_open_session(tau):
    plugin = tau.fixture("watcher")
    sessions = [tau.attach(), tau.attach()]
    plugin.wait_for_calls("session_start", 2)
    tau.ctl("reload")
    greeted = plugin.wait_for_calls("session_start", 4)[2:]
    assert {call["pid"] for call in greeted} == {tau.plugins()["watcher"].pid}
    assert {call["request"]["session_id"] for call in greeted} == {s.id for s in sessions}
