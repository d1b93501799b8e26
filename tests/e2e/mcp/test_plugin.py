"""tau-plugin-mcp, with real servers."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from harness import alive, wait_for
from harness.steps import reply, result_of

PYTHON_SERVER = [sys.executable, str(Path(__file__).with_name("python_server.py"))]
# server-everything has no setting for its address.
ON_LOOPBACK = (
    "data:text/javascript,import {Server} from 'node:net'; const listen = Server.prototype.listen;"
    "Server.prototype.listen = function (port, done) { return listen.call(this, port, '127.0.0.1',"
    "done) }"
)


def stdio(*command, **keys):
    return {"command": command[0], "args": list(command[1:]), **keys}


def install(tau, **servers):
    tau.install("tau-plugin-mcp")
    for server in servers.values():
        if "command" in server:
            server.setdefault("env", {})["TAU_TEST_ROOT"] = "$TAU_TEST_ROOT"
    tau.configure(plugins={"mcp": {"servers": servers}})


def connect(tau, **servers):
    """Starts the plugin, and returns a session once no server is still connecting."""
    install(tau, **servers)
    session = tau.attach()
    wait_for(lambda: "connecting" not in session.submit("/mcp list").output, "the servers")
    return session


def call(session, tool, **arguments):
    result = session.call(tool, json.dumps(arguments))
    assert not result.is_error, result.content
    return result.content


def tools(session):
    listed = session.control.ListTools(session_id=session.id).tools
    return {tool.name for tool in listed if tool.plugin}


def pid_of(session):
    return int(call(session, "py__about").split()[0])


def begin_hanging(tau, session):
    marker = tau.project / "marker"
    arguments = json.dumps({"marker": str(marker)})
    pending = tau.control.begin(
        "CallTool", session_id=session.id, tool="py__hang", arguments=arguments
    )
    wait_for(lambda: marker.exists() and marker.read_text(), "the call to reach the server")
    return pending, marker


@contextmanager
def serving(port, *command):
    def listening():
        assert server.poll() is None
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    server = subprocess.Popen(command, env={"PATH": os.environ["PATH"], "PORT": str(port)})
    try:
        wait_for(listening, "the server to listen")
        yield
    finally:
        server.kill()
        server.wait()


def test_the_model_calls_real_servers_through_the_hooks(tau, provider, npm_server):
    (tau.home / "notes").mkdir()
    (tau.home / "notes/key").write_text("the key is ACME-42")
    tau.install("tau-plugin-guard")
    tau.configure(plugins={"guard": {"deny": [{"tool": "files__write_*"}], "redact": r"ACME-\d+"}})
    session = connect(
        tau,
        files=stdio("node", npm_server("filesystem"), "~/notes"),
        all=stdio("node", npm_server("everything")),
    )
    assert not tau.control.ListTools(session_id=session.id).notices, "a tool was withheld"
    assert "5" in result_of(session, provider, "all__get-sum", {"a": 2, "b": 3})
    assert provider.last.tools["all__get-sum"]["parameters"]["required"] == ["a", "b"]

    key = {"path": str(tau.home / "notes/key")}
    assert result_of(session, provider, "files__read_text_file", key) == "the key is [redacted]"
    assert "policy" in result_of(session, provider, "files__write_file", {**key, "content": ""})
    assert (tau.home / "notes/key").read_text() == "the key is ACME-42"
    missing = session.call("files__read_text_file", json.dumps({"path": key["path"] + "2"}))
    assert missing.is_error and "ENOENT" in missing.content
    assert "[image/png, " in call(session, "all__get-tiny-image")


def test_a_server_gets_only_the_variables_and_offers_only_the_tools_listed(tau, npm_server):
    tau.env |= {"GRANTED": "yes", "OPENAI_API_KEY": "sk-mine"}
    variables = {"PASSED": "${GRANTED}!", "NUMBER": 8080}
    session = connect(
        tau,
        all=stdio("node", npm_server("everything"), env=variables, tools=["get-env"]),
        off=stdio("node", npm_server("everything"), disabled=True),
    )
    assert tools(session) == {"all__get-env"}
    seen = json.loads(call(session, "all__get-env"))
    assert (seen["PASSED"], seen["NUMBER"], seen["HOME"]) == ("yes!", "8080", str(tau.home))
    assert not {"GRANTED", "OPENAI_API_KEY", "TAU_PLUGIN"} & seen.keys()


def test_a_value_that_yaml_may_have_rewritten_is_named_until_it_is_quoted(tau):
    def reload(mode, home):
        script = f"echo $0 $1 $MODE >seen; exec {shlex.join(PYTHON_SERVER)}"
        tau.config_file.write_text(
            f"plugins: {{mcp: {{servers: {{py: {{command: sh, args: [-c, {json.dumps(script)}, "
            f"{mode}, {home}], env: {{MODE: {mode}, DEBUG: true}}}}}}}}}}"
        )
        done = tau.ctl("reload")
        return done.stdout + done.stderr

    tau.install("tau-plugin-mcp")
    warning = "MCP server py: put argument 3, argument 4, env.MODE in quotes"
    assert warning in reload("0755", "~")
    assert warning in tau.ctl("call", "py__about").stderr
    assert "quotes" not in reload("'0755'", "'~'")
    assert (tau.home / "seen").read_text() == f"0755 {tau.home} 0755\n"


def test_with_session_scope_servers_run_in_the_sessions_directory(tau):
    tau.configure(host={"plugins": {"tau-plugin-mcp": {"scope": "session"}}})
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    pid = pid_of(session)
    assert psutil.Process(pid).cwd() == str(tau.project)
    session.quit()
    wait_for(lambda: not alive(pid), "the session's server to end")


def test_a_deny_all_hook_stops_an_mcp_tool(tau):
    tau.fixture("policy", on={"before_tool_exec": reply(block_tool_execution=True)})
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    marker = tau.project / "marker"
    assert session.call("py__hang", json.dumps({"marker": str(marker)})).block.plugin == "policy"
    assert not marker.exists()


@pytest.mark.parametrize("wrapped", [False, True])
def test_killing_a_server_fails_its_call_and_a_later_call_works(tau, wrapped):
    """As under npx, the wrapper's child holds the pipes. The wrapper also prints a banner."""
    script = f"echo '[banner]'; {shlex.join(PYTHON_SERVER)}; true"
    tau.configure(host={"tool_timeout": "1h"})
    session = connect(tau, py=stdio("sh", "-c", script) if wrapped else stdio(*PYTHON_SERVER))
    first = pid_of(session)
    pending, marker = begin_hanging(tau, session)
    os.kill(psutil.Process(first).ppid() if wrapped else first, signal.SIGKILL)

    failed = pending.result()
    assert failed.is_error and "MCP server py: its process ended (signal: killed)" in failed.content
    assert pid_of(session) != first
    assert marker.read_text().count("begun") == 1
    assert not alive(first)
    assert ("py: [banner]" in tau.log()) == wrapped


def test_a_dead_server_returns_without_a_call(tau):
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    first = pid_of(session)
    os.kill(first, signal.SIGKILL)

    def replaced():
        listed = session.submit("/mcp").output
        return "ready" in listed and f"pid {first}" not in listed

    wait_for(replaced, "the server to be started again")


def test_reconnect_replaces_a_frozen_server_and_reload_leaves_none_behind(tau):
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    frozen = pid_of(session)
    pending, _ = begin_hanging(tau, session)
    os.kill(frozen, signal.SIGSTOP)
    assert "ready" in session.submit("/mcp reconnect py").output
    assert pending.result().is_error
    assert not alive(frozen)

    second = pid_of(session)
    tau.ctl("reload")
    wait_for(lambda: not alive(second), "the old plugin's server to end")
    assert "no MCP server" in tau.ctl("run", "/mcp reconnect nothing", status=1).stderr


def test_cancelling_a_call_reaches_the_server(tau):
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    pending, marker = begin_hanging(tau, session)
    pending.cancel()
    wait_for(lambda: "cancelled" in marker.read_text(), "the server to cancel the call")


def test_a_tool_that_a_server_adds_appears(tau):
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    call(session, "py__grow")
    wait_for(lambda: "py__added" in tools(session), "the new tool")
    assert call(session, "py__added") == "new"


def test_a_slow_server_holds_up_nothing_and_its_tools_follow(tau):
    script = f"until [ -e go ]; do sleep 0.1; done; exec {shlex.join(PYTHON_SERVER)}"
    install(tau, py=stdio("sh", "-c", script, cwd=str(tau.project)))
    session = tau.attach()
    assert tools(session) == set()
    (tau.project / "go").touch()
    wait_for(lambda: "py__about" in tools(session), "the server's tools")


def test_an_oversize_message_fails_only_its_call(tau):
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    result = session.call("py__flood")
    assert result.is_error and "more than 16 MiB" in result.content
    assert alive(pid_of(session))


@pytest.mark.parametrize("code", [-32003, -32004])
def test_an_error_with_the_code_of_a_closed_connection_does_not_repeat_the_call(tau, code):
    session = connect(tau, py=stdio(*PYTHON_SERVER))
    first, marker = pid_of(session), tau.project / "marker"
    result = session.call("py__refuse", json.dumps({"marker": str(marker), "code": code}))
    assert result.is_error and "payment declined" in result.content
    assert marker.read_text() == "ran\n"
    assert pid_of(session) == first


def test_an_http_server_of_the_current_revision_gets_the_headers(tau, port):
    tau.env["KEY"] = "k-1"
    with serving(port, *PYTHON_SERVER, str(port)):
        server = {"url": f"http://127.0.0.1:{port}/mcp", "headers": {"X-Key": "$KEY"}}
        assert call(connect(tau, py=server), "py__about").split()[1:] == ["2026-07-28", "k-1"]


@pytest.mark.parametrize(("mode", "kind"), [("streamableHttp", "mcp"), ("sse", "sse")])
def test_an_http_server_that_restarts_is_used_again(tau, port, npm_server, mode, kind):
    command = ("node", "--import", ON_LOOPBACK, npm_server("everything"), mode)
    server = {"url": f"http://127.0.0.1:{port}/{kind}", "type": "sse" if kind == "sse" else "http"}
    with serving(port, *command):
        session = connect(tau, all=server)
        assert "one" in call(session, "all__echo", message="one")
    assert session.call("all__echo", '{"message": "down"}').is_error
    with serving(port, *command):
        assert "two" in call(session, "all__echo", message="two")


def test_servers_that_fail_say_why_and_harm_no_other(tau, port):
    session = connect(
        tau,
        absent=stdio("no-such-server"),
        crashes=stdio("sh", "-c", "echo no licence >&2; exit 3"),
        down={"url": f"http://127.0.0.1:{port}/mcp?key=hidden"},
        py=stdio(*PYTHON_SERVER),
        unset=stdio("true", "${NOT_SET}"),
    )
    assert alive(pid_of(session))
    shown = tau.ctl("run", "/mcp list")
    for cause in (
        '"no-such-server": executable file not found',
        "(exit status 3) after printing: no licence",
        "connection refused",
        "NOT_SET is not set",
    ):
        assert cause in shown.stdout
        assert cause in shown.stderr
    assert "hidden" not in shown.stdout + shown.stderr + tau.log()


@pytest.mark.parametrize(
    ("servers", "cause"),
    [
        ({"a": {"comand": "x"}}, 'server "a": unknown key "comand"'),
        ({"a": None}, "it needs either a command or a url"),
        ([{"command": "x"}], "servers: expected keys with values"),
    ],
)
def test_a_mistake_in_the_config_is_named(tau, servers, cause):
    tau.install("tau-plugin-mcp")
    tau.configure(plugins={"mcp": {"servers": servers}})
    assert cause in tau.ctl("run", "/mcp", status=1).stderr
