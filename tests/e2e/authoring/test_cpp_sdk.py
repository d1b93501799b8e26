"""The C++ SDK under taud. tests/go has it under go-plugin's own client."""

import json
import os
import re
import signal
import subprocess

import pytest

from harness import BIN, BUILD, PATIENCE, REPO, wait_for


@pytest.fixture(autouse=True)
def cpp_plugin(tau):
    tau.install(BUILD / "tests/tau-cpp-fixture")


def begin(session, tool):
    return session.control.begin("CallTool", session_id=session.id, tool=tool, arguments="{}")


def test_a_plugin_declares_what_it_handles_and_reports_on_reload(tau):
    [plugin] = tau.json("plugins")
    assert (plugin["state"], plugin["protocol"], plugin["guard"]) == ("ready", 1, True)
    assert [c for c in plugin["capabilities"] if ":" in c] == ["events:before_tool_exec"]
    assert "reloaded with a remark" in tau.ctl("reload").stderr


def test_a_plugin_calls_the_host(tau, provider):
    tau.configure(plugins={"cpp": {"size": 3}})
    session = tau.attach()
    assert json.loads(session.call("config").content) == ["a value", "3", False]
    state = json.loads(session.call("session").content)
    assert state["id"] == session.id
    assert state["models"]
    session.call("speak")
    wait_for(lambda: "warn cpp: notified" in session.notices(), "the notification")
    wait_for(lambda: "printed" in tau.log(), "what it printed")
    assert re.search("ERROR.*logged.*field", tau.log())


def test_each_dialog_goes_only_to_the_session_whose_call_asks(tau):
    first, second = tau.attach("dialogs"), tau.attach("dialogs")
    first_call = begin(first, "confirm")
    first_dialog = first.wait("dialog")
    second_call = begin(second, "confirm")
    second.answer(second.wait("dialog"), confirmed=False)
    first.answer(first_dialog, confirmed=True)
    assert (first_call.result().content, second_call.result().content) == ("true", "false")
    first.wait("dialog_closed")
    assert len(first.all("dialog")) == 1


def test_a_cancel_reaches_the_handler_and_its_dialog(tau):
    session = tau.attach("dialogs")
    call = begin(session, "spin")
    wait_for(lambda: "spinning" in tau.log(), "the tool to start")
    call.cancel()
    wait_for(lambda: "saw the cancel" in tau.log(), "the tool to end")
    call = begin(session, "confirm")
    dialog = session.wait("dialog")
    call.cancel()
    assert session.wait("dialog_closed") == dialog.id


def test_an_exception_or_ctrl_c_does_not_end_the_plugin(tau):
    [before] = tau.json("plugins")
    os.kill(before["pid"], signal.SIGINT)
    assert "thrown on purpose" in tau.json("call", "throw", status=1)["content"]
    block = tau.json("call", "read", '{"path": "f"}', status=1)["block"]
    assert block["failure"]
    assert "cannot judge" in block["reason"]
    assert tau.json("plugins") == [before]


def test_a_plugin_takes_requests_over_four_mebibytes(tau):
    arguments = json.dumps({"content": "x" * (5 << 20), "path": "f"}, separators=(",", ":"))
    result = tau.json("call", "write", "-", input=arguments, status=1)
    assert result["block"]["reason"] == f"saw {len(arguments)} bytes"


def test_run_by_hand_it_says_what_it_is():
    done = subprocess.run(
        [BIN / "tau-plugin-hello"], capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "tauctl plugin install" in done.stderr


def test_a_blank_greeting_leaves_the_hello_plugin_its_own(tau):
    tau.install("tau-plugin-hello")
    tau.configure(plugins={"hello": {"greeting": None}})
    assert tau.ctl("run", "/hello").stdout == "Hello, world!\n"


def test_the_hello_plugin_does_what_its_page_says(tau):
    tau.install("tau-plugin-hello")
    tau.configure(plugins={"hello": {"greeting": "Good morning"}})
    page = (REPO / "plugins/tau-plugin-hello/README.md").read_text()
    assert tau.ctl("docs", "plugins/hello.md").stdout == page
    assert tau.ctl("run", "/hello Ada").stdout == "Good morning, Ada!\n"
    assert "cancelled" in tau.ctl("run", "/hello ask").stdout
    tau.ctl("run", "/hello watch")
    tau.ctl("run", "one turn")
    wait_for(lambda: re.search(r"Turns\W+1", tau.ctl("views").stdout), "the live panel to change")
    tau.ctl("run", "/hello close")
    assert tau.json("views") == []
