"""Plugins' slash commands."""

import grpc
import pytest

from harness.steps import reply

NOTES = {
    "name": "notes",
    "description": "Keeps notes.",
    "args_hint": "[text]",
    "subcommands": [{"name": "list", "description": "Lists them."}],
}


def test_commands_are_listed_with_their_descriptions(tau):
    tau.fixture("notes", commands=[NOTES])
    for listing in (tau.ctl("commands").stdout, tau.ctl("run", "/help").stdout):
        assert "/notes" in listing
        assert "Keeps notes." in listing
    [listed] = [c for c in tau.control.ListCommands().commands if c.name == "notes"]
    assert (listed.extension_name, listed.subcommands[0].name) == ("notes", "list")


def test_a_declared_subcommand_joins_the_name_and_the_rest_is_args(tau):
    tau.fixture("notes", commands=[NOTES, {"name": "/Slashed"}])
    session = tau.attach()
    expected = {
        "/notes": "notes()",
        "/notes buy  milk": "notes(buy  milk)",
        "/notes list": "notes list()",
        "/NOTES List all": "notes list(all)",
        "/notes listing": "notes(listing)",
        "/notes\nmilk": "notes(milk)",
    }
    assert {text: session.submit(text).output for text in expected} == expected
    assert session.submit("/slashed x").output.endswith("Slashed(x)")


def test_built_ins_win_a_name_and_then_load_order(tau):
    for name in "ab":
        plugin = tau.fixture(name, commands=[{"name": "help"}, {"name": "shared"}])
        plugin.on("command:*", reply(output=f"from {name}"))
    assert "/compact" in tau.ctl("run", "/help").stdout
    assert tau.ctl("run", "/shared").stdout == "from a\n"


def test_a_commands_error_is_shown_and_the_plugin_lives(tau):
    tau.fixture("notes", commands=[NOTES], on={"command:notes": {"error": "no notebook"}})
    done = tau.ctl("run", "/notes", status=1)
    assert (done.stdout, "no notebook" in done.stderr) == ("", True)
    assert tau.plugins()["notes"].restarts == 0


def test_an_unknown_command_reaches_no_model(tau, provider):
    done = tau.ctl("run", "/nonesuch", status=None)
    assert done.returncode != 0
    assert "nonesuch" in done.stderr
    assert provider.requests == []


def test_a_prompt_that_starts_with_a_path_is_no_command(tau, provider):
    tau.ctl("run", "/etc/hosts looks wrong")
    assert provider.last.texts == ["/etc/hosts looks wrong"]


def test_a_command_has_no_time_limit_and_can_be_cancelled(tau):
    limits = {"event_timeout": "100ms", "tool_timeout": "100ms"}
    plugin = tau.fixture("notes", limits, capabilities=["commands"], commands=[NOTES])
    plugin.on("command:notes", {"sleep": 500}, {"touch": "outlasted", "wait": "never"})
    call = tau.control.begin("Submit", session_id=tau.attach().id, text="/notes")
    plugin.wait_for_touch("outlasted")
    assert not call.done()
    call.cancel()
    with pytest.raises(grpc.FutureCancelledError):
        call.result()
    assert plugin.wait_for_results("command:notes") == [{"canceled": True}]


def test_the_hello_plugin_greets_and_draws_panels(tau):
    tau.install("tau-plugin-hello")
    assert "world" in tau.ctl("run", "/hello world").stdout
    assert tau.ctl("run", "/hello panel").stdout.strip()
    for command, count in (("watch", 1), ("watch", 1), ("close", 0)):
        tau.ctl("run", f"/hello {command}")
        assert len(tau.json("views")) == count
    assert "hello_greet" in tau.ctl("docs", "plugins/hello.md").stdout
