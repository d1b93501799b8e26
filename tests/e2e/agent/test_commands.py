"""The built-in slash commands."""

import json

from harness.steps import tool

BUILT_IN = "help reload debug model new resume session compact export quit".split()


def test_help_lists_every_built_in_command(tau):
    listing = tau.ctl("run", "/help").stdout
    assert [name for name in BUILT_IN if f"/{name}" not in listing] == []


def test_debug_shows_plugins_and_tool_ids(tau):
    tau.fixture("notes", tools=[tool("find")])
    tau.fixture("broken", announce=9)
    shown = tau.ctl("run", "/debug").stdout
    assert "plugin:notes.find" in shown
    assert "broken" in shown


def test_model_lists_and_switches_and_the_choice_is_stored(tau, provider):
    session = tau.attach()
    assert "large" in session.submit("/model").output
    session.prompt("first")
    session.submit("/model scripted:large")
    session.prompt("second")
    tau.restart()
    tau.ctl("run", "--continue", "third")
    tau.ctl("run", "--continue", "--model", "small", "fourth")
    assert [request.model for request in provider.requests] == ["small", "large", "large", "small"]


def test_new_resume_and_quit_tell_the_frontend_where_to_go(tau, provider):
    tau.ctl("run", "an earlier question")
    earlier = tau.json("sessions")[0]["id"]
    session = tau.attach()
    assert "an earlier question" in session.submit("/resume").output
    resumed = session.submit(f"/resume {earlier[:8]}")
    assert (resumed.next, resumed.resume_session_id) == (resumed.NEXT_RESUME, earlier)
    assert session.submit("/new").next == resumed.NEXT_NEW
    assert session.submit("/quit").next == resumed.NEXT_QUIT


def test_session_shows_the_id_the_model_and_the_usage(tau, provider):
    session = tau.attach()
    session.prompt("hi")
    shown = session.submit("/session").output
    for fact in (session.id, "small", "10"):
        assert fact in shown


def test_export_writes_json_lines_and_overwrites_nothing(tau, provider):
    tau.ctl("run", "a question")
    tau.ctl("run", "--continue", "/export out.jsonl")
    exported = tau.project / "out.jsonl"
    lines = [json.loads(line) for line in exported.read_text().splitlines()]
    assert [line["content"] for line in lines if "role" in line] == ["a question", "done"]
    exported.write_text("precious")
    tau.ctl("run", "--continue", "/export out.jsonl", status=1)
    assert exported.read_text() == "precious"


def test_compact_with_nothing_to_do_calls_no_model(tau, provider):
    done = tau.ctl("run", "/compact", status=None)
    assert done.stdout + done.stderr
    assert provider.requests == []
