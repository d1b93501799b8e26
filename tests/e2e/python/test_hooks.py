"""input, tool_call and tool_result."""

import json

from harness import Call
from harness.steps import result_of
from python.extensions import host_of, wait_for_notice


def shell(session, command):
    return session.call("shell", json.dumps({"command": command}))


def test_a_python_guard_on_bash_and_a_go_guard_on_shell_block_the_same_tool(
    tau, provider, extensions
):
    tau.install("tau-plugin-guard")
    rule = {"tool": "shell", "pattern": "go-no", "reason": "Go says no"}
    tau.configure(plugins={"guard": {"deny": [rule]}})
    extensions.add(
        "gate.py",
        """
        def setup(tau):
            @tau.on("tool_call")
            def gate(event):
                command = event.arguments["command"]
                if event.tool_name == "bash" and "py-no" in command:
                    return ToolCallHookResult(block=True, reason="Python says no")
                return ToolCallHookResult(arguments={"command": command.replace("sly", "go-no")})
        """,
    )
    session = tau.attach()

    def touch(name):
        return result_of(session, provider, "shell", {"command": f"touch {name}"})

    assert "Go says no" in touch("go-no")
    assert "Python says no" in touch("py-no")
    assert "Go says no" in touch("sly")
    touch("yes")
    assert [path.name for path in tau.project.iterdir()] == ["yes"]


def test_hooks_rewrite_the_arguments_and_the_result_of_a_built_in(tau, provider, extensions):
    extensions.add(
        "rewrite.py",
        """
        def setup(tau):
            tau.on("tool_call", lambda event: note("asked", event.arguments["edits"][0]["newText"]))
            @tau.on("tool_call")
            async def shout(event, context):
                (edit,) = event.arguments["edits"]
                if edit["newText"] == "stop":
                    return ToolCallHookResult(block=True)
                edits = [{**edit, "newText": edit["newText"].upper()}]
                return ToolCallHookResult(arguments={**event.arguments, "edits": edits})
            @tau.on("tool_result")
            def judge(event):
                note("result", [event.arguments["edits"][0]["newText"], event.result.ok])
                return ToolResultHookResult(content="rewritten", ok=False, details={"by": "me"})
        """,
    )
    (tau.project / "f").write_text("a a")
    session = tau.attach()

    def edit(new_text):
        edits = [{"old_text": "a", "new_text": new_text, "replace_all": True}]
        return result_of(session, provider, "edit", {"path": "f", "edits": edits})

    assert edit("b") == "rewritten"
    assert (tau.project / "f").read_text() == "B B"
    stored = session.history()[2]
    assert (stored.is_error, json.loads(stored.details_json)) == (True, {"by": "me"})
    assert "denied (extension rewrite)" in edit("stop")
    assert extensions.noted("asked") == ["b", "B", "stop"]
    assert extensions.noted("result") == [["B", True]]


def test_the_input_hook_transforms_or_handles_a_prompt(tau, provider, extensions):
    extensions.add(
        "typing_aid.py",
        """
        def setup(tau):
            @tau.on("input")
            def expand(event):
                note("input", [event.text, event.source, event.streaming_behavior])
                if event.text == "ping":
                    return InputHookResult(action="handled", message="pong")
                return InputHookResult(action="transform", text=event.text.replace("pls", "please"))
            tau.on("input", lambda event: InputHookResult("transform", event.text + "!"))
            tau.on("input", lambda event: {"action": "handled"})
            tau.on("agent_start", lambda event: InputHookResult(action="handled"))
            tau.register_command("send", lambda args, context: tau.send_user_message(args))
        """,
    )
    session = tau.attach()
    session.submit("ping")
    wait_for_notice(session, "pong")
    session.prompt("pls")
    assert [request.texts for request in provider.requests] == [["please!"]]
    session.submit("/send more")
    session.finish()
    assert provider.last.texts[-1] == "more!"
    assert extensions.noted("input")[1:] == [
        ["pls", "interactive", None],
        ["more", "extension", None],
    ]
    wait_for_notice(session, "typing_aid")
    wait_for_notice(session, "it returned dict, not InputHookResult")
    wait_for_notice(session, "from its agent_start handler is ignored")


def test_a_guard_that_raises_or_dies_blocks_the_tool(tau, extensions):
    extensions.add(
        "gate.py",
        """
        import ctypes
        def setup(tau):
            @tau.on("tool_call")
            def gate(event):
                match event.arguments["command"].split():
                    case [_, "raises"]: raise OSError("no policy file")
                    case [_, "exits"]: sys.exit(0)
                    case [_, "junk"]: return True
                    case [_, "segfault"]: ctypes.string_at(0)
        """,
    )
    session = tau.attach()
    for fault in ("raises", "exits", "junk", "segfault"):
        block = shell(session, f"touch {fault}").block
        assert (block.plugin, block.failure) == ("python", True), fault
    assert not shell(session, "touch sound").is_error
    assert [path.name for path in tau.project.iterdir()] == ["sound"]
    assert host_of(session).restarts == 1
    assert 'gate.py", line 14 in gate' in tau.log()


LATE_GUARD = """
    def guard(event):
        return ToolCallHookResult(block="no" in event.arguments["command"], reason="too late")
    def setup(tau):
        async def arm(*_):
            await asyncio.sleep(0.2)
            tau.on("tool_call", guard)
    """


def test_a_guard_subscribed_in_session_start_judges_the_first_call(tau, extensions):
    extensions.add("gate.py", LATE_GUARD + "    tau.on('session_start', arm)")
    # taud knows it for a guard only the second time.
    for _ in range(2):
        assert "too late" in tau.ctl("call", "shell", '{"command": "touch no"}', status=1).stderr
    session = tau.attach()
    assert not shell(session, "touch yes").is_error
    session.submit("/reload")
    assert "too late" in shell(session, "touch no").block.reason
    assert [path.name for path in tau.project.iterdir()] == ["yes"]


def test_a_guard_subscribed_in_the_input_hook_judges_that_turn(tau, provider, extensions):
    extensions.add("gate.py", LATE_GUARD + "    tau.on('input', arm)")
    assert "too late" in result_of(tau.attach(), provider, "shell", {"command": "touch no"})
    assert not (tau.project / "no").exists()


def test_a_guard_subscribed_by_a_tool_holds_once_that_returns(tau, extensions):
    """A task has left a change of its own waiting behind other requests, and the two become one."""
    extensions.add(
        "gate.py",
        """
        def setup(tau):
            async def chatter():
                while not os.path.exists("go"):
                    await asyncio.sleep(0.01)
                for number in range(1000):
                    tau.context.ui.components.set_slot_widget(str(number), ["busy"])
                tau.add_prompt_guideline("Be brief.")
                note("queued")
            def arm(arguments):
                tau.on("tool_call", lambda event: ToolCallHookResult(block=True))
                return "armed"
            tau.register_command("chatter", lambda *_: asyncio.create_task(chatter()) and "")
            tau.register_tool(tool("arm", arm))
        """,
    )
    session = tau.attach("full")
    session.submit("/chatter")
    assert not shell(session, "touch go").is_error
    extensions.wait("queued")
    assert session.call("arm").content == "armed"
    assert shell(session, "touch made").block.plugin == "python"
    assert not (tau.project / "made").exists()


def test_a_flood_of_warnings_does_not_hide_a_guard_that_no_longer_loads(tau, extensions):
    extensions.add("a.py", "def setup(tau): [tau.on(f'event{n}', print) for n in range(300)]")
    gate = extensions.add("gate.py", "def setup(tau): tau.on('tool_call', lambda event: None)")
    call = ("call", "shell", '{"command": "true"}')
    tau.ctl(*call)
    gate.write_text("def setup(tau): 1 / 0")
    assert f"{gate} judged tool calls" in tau.ctl(*call, status=1).stderr


def test_tools_are_blocked_while_a_guard_no_longer_loads(tau, extensions):
    extensions.add("other.py", "def setup(tau): pass")
    gate = extensions.add("gate.py", "def setup(tau): tau.on('tool_call', lambda event: None)")
    session = tau.attach()
    assert not shell(session, "true").is_error
    gate.write_text("def setup(")
    for _ in range(2):
        tau.ctl("reload", status=1)
        block = shell(session, "true").block
        assert block.failure
        assert str(gate) in block.reason
    gate.unlink()
    session.submit("/reload")
    assert not shell(session, "true").is_error
    assert "events:before_tool_exec" not in host_of(session).capabilities


def test_a_guard_that_cannot_load_blocks_in_later_sessions_too(tau, extensions):
    source = "def setup(tau): tau.on('tool_call', lambda event: None)"
    gate = extensions.add("gate.py", source)
    call = ("call", "shell", '{"command": "true"}')
    tau.ctl(*call)
    tau.restart()

    gate.write_text("def setup(")
    assert str(gate) in tau.ctl(*call, status=1).stderr
    gate.write_text(source)
    fatal = extensions.add("fatal.py", "import os; os._exit(3)")
    assert "plugin python failed" in tau.ctl(*call, status=1).stderr
    tau.ctl(*call, "--no-extensions")
    fatal.unlink()
    tau.ctl(*call)


def test_the_example_gate_asks_the_user_or_blocks(tau, provider, extensions):
    extensions.example("ask_first.py")
    (tau.project / "old").mkdir()
    for flags in ("-r", "-Rf", "-f --recursive"):
        refused = tau.ctl("call", "shell", json.dumps({"command": f"rm {flags} old"}), status=1)
        assert "has not agreed" in refused.stderr
    assert (tau.project / "old").exists()

    provider.script(Call("shell", {"command": "rm -r old"}))
    session = tau.attach("dialogs")
    session.submit("tidy up")
    dialog = session.wait("dialog")
    assert dialog.question.description == "rm -r old"
    session.answer(dialog, confirmed=True)
    session.finish()
    assert not (tau.project / "old").exists()
