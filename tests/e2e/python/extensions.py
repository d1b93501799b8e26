"""Writes Python extensions for a test, and reads what they record."""

import json
from textwrap import dedent

from harness import REPO, wait_for

EXAMPLES = REPO / "examples" / "extensions"

_IMPORTS = """\
import asyncio, os, sys, time
from tau_agent.tools import AgentTool, AgentToolResult
from tau_coding.extensions import *
from probe import note, tool
"""

_PROBE = '''
import json, os
from tau_agent.tools import AgentTool, AgentToolResult

def note(topic, value=True):
    with open(os.environ["HOME"] + "/notes", "a") as notes:
        notes.write(json.dumps([topic, value], default=str) + "\\n")

def tool(name, run=lambda arguments: "ran", **fields):
    """A first-generation tool whose result is what `run` returns."""
    async def execute(arguments, signal=None):
        return AgentToolResult(tool_call_id="", name=name, ok=True, content=run(arguments))
    fields = {"input_schema": {"type": "object"}, "executor": execute, **fields}
    return AgentTool(name=name, description=f"The tool {name}.", **fields)
'''


class Extensions:
    """Each extension has the usual imports, and `note` and `tool` from the user's own packages."""

    def __init__(self, tau):
        self.folder = tau.home / ".tau" / "extensions"
        self._notes = tau.home / "notes"
        self._notes.touch()
        self.write("../site-packages/probe.py", _PROBE)

    def write(self, path, text):
        path = self.folder / path
        self.folder.mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def add(self, path, source):
        """`path` is relative to the user's extensions, or absolute."""
        return self.write(path, _IMPORTS + dedent(source))

    def example(self, name):
        return self.write(name, (EXAMPLES / name).read_text())

    def noted(self, topic):
        whole_lines = self._notes.read_text().split("\n")[:-1]
        return [value for about, value in map(json.loads, whole_lines) if about == topic]

    def wait(self, topic, count=1):
        wait_for(lambda: len(self.noted(topic)) >= count, f"{count} notes on {topic}")
        return self.noted(topic)


def text_of(lines):
    return "\n".join("".join(span.text for span in line.spans) for line in lines)


def wait_for_notice(session, text):
    wait_for(lambda: text in session.notices(), f"a notice with {text!r}")


def host_of(session):
    """The Plugin message of the session's Python host, or None."""
    plugins = session.control.ListPlugins(session_id=session.id).plugins
    return next((plugin for plugin in plugins if plugin.name == "python"), None)


def surfaces(session):
    """What a frontend would show now, by key, in order."""
    shown = {placed.surface.key: placed.surface for placed in session.snapshot.surfaces}
    for placed in session.all("surface"):
        if placed.removed:
            shown.pop(placed.surface.key, None)
        else:
            shown[placed.surface.key] = placed.surface
    return shown
