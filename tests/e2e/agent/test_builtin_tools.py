"""The built-in tools as the model meets them."""

from harness import Call, alive, wait_for
from harness.steps import result_of


def test_the_tools_have_the_arguments_that_guards_match_on(tau, provider):
    tau.ctl("run", "hi")
    offered = {n: set(t["parameters"]["properties"]) for n, t in provider.last.tools.items()}
    assert offered == {
        "shell": {"command", "timeout"},
        "read": {"path", "offset", "limit"},
        "write": {"path", "content"},
        "edit": {"path", "edits"},
        "docs": {"query", "path"},
    }


def test_files_are_written_edited_and_read_in_the_sessions_directory(tau, provider):
    session = tau.attach()
    result_of(session, provider, "write", {"path": "new/f.txt", "content": "a\nb\nc\n"})
    edits = [{"old_text": "b", "new_text": "B"}]
    result_of(session, provider, "edit", {"path": "new/f.txt", "edits": edits})
    edits = [{"old_text": "a", "new_text": "A"}, {"old_text": "absent", "new_text": ""}]
    result_of(session, provider, "edit", {"path": "new/f.txt", "edits": edits})
    assert session.history()[-2].is_error
    assert (tau.project / "new/f.txt").read_text() == "a\nB\nc\n"
    part = result_of(session, provider, "read", {"path": "new/f.txt", "offset": 2, "limit": 1})
    assert part.splitlines()[0] == "B"


def test_no_second_spelling_of_an_argument_is_accepted(tau, provider):
    session = tau.attach()
    for arguments in ({"cmd": "touch made"}, {"Command": "touch made"}):
        assert "command" in result_of(session, provider, "shell", arguments)
    assert "path" in result_of(session, provider, "write", {"file_path": "made", "content": ""})
    assert list(tau.project.iterdir()) == []


def test_shell_streams_progress_that_is_never_stored(tau, provider):
    tau.fixture("redactor").on("after_tool_exec", {"reply": {"modified_tool_result": "[hidden]"}})
    command = "echo $((6 * 7000)); until test -e go-on; do sleep 0.02; done"
    provider.script(Call("shell", {"command": command}, "c1"))
    session = tau.attach()
    session.submit("go")
    progress = session.wait("tool_progress")
    assert (progress.call_id, progress.text) == ("c1", "42000\n")
    (tau.project / "go-on").touch()
    session.finish()
    assert [m.content for m in session.history() if m.role == "tool"] == ["[hidden]"]


def test_shells_whole_process_group_ends_on_its_timeout(tau, provider):
    arguments = {"command": "sleep 600 & echo $!; wait", "timeout": 2}
    result = result_of(tau.attach(), provider, "shell", arguments)
    assert "time" in result
    wait_for(lambda: not alive(int(result.split()[0])), "the shell's child to end")


def test_a_long_result_is_cut_and_says_so(tau, provider):
    (tau.project / "lines").write_text("".join(f"{n}\n" for n in range(5000)))
    (tau.project / "line").write_text("start" + "x" * 200_000)
    session = tau.attach()
    lines = result_of(session, provider, "read", {"path": "lines"})
    assert lines.startswith("0\n1\n")
    assert "\n2000\n" not in lines
    assert "offset" in lines.splitlines()[-1]
    line = result_of(session, provider, "read", {"path": "line"})
    assert line.startswith("startxxx")
    assert len(line) < 52 * 1024
