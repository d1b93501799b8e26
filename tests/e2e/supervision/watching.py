"""Plugins to watch, and ways to wait for what becomes of them."""

import json

from harness import wait_for
from harness.steps import reply, tool

DENY_RM = reply("rm ", block_tool_execution=True, block_reason="no removing")


def worker(tau, settings=None, name="worker", **script):
    """A plugin whose tool `whoami` answers with its pid and its build."""
    on = {"tool:whoami": reply(content="${pid} ${build}"), **script.pop("on", {})}
    return tau.fixture(name, settings, tools=[tool("whoami"), tool("work")], on=on, **script)


def pid_of(session):
    return int(answer_of(session)[0])


def build_of(session):
    return answer_of(session)[1]


def answer_of(session):
    result = session.call("whoami")
    assert not result.is_error, result.content
    return result.content.split(" ")


def begin_call(session, name, arguments=None):
    text = json.dumps(arguments or {})
    return session.control.begin("CallTool", session_id=session.id, tool=name, arguments=text)


def shell(session, command):
    return session.call("shell", json.dumps({"command": command}))


def wait_for_plugin(tau, name, **fields):
    def matching():
        plugin = tau.plugins().get(name)
        found = plugin and all(getattr(plugin, key) == value for key, value in fields.items())
        return found and plugin

    return wait_for(matching, f"{name} to have {fields}")
