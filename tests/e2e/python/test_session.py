"""The context, messages, entries, notifications and dialogs."""

import json

from harness import Call, Gate, Reply, wait_for
from python.extensions import surfaces, text_of, wait_for_notice


def test_the_context_follows_the_session(tau, provider, extensions):
    describe = """
        def setup(tau):
            note("home", tau.context.paths.home)
            def look(arguments=None, _=None):
                context = tau.context
                names = ["cwd", "model", "provider_name", "session_id", "system_prompt", "has_ui",
                         "is_running", "session_name", "available_providers", "project_trusted"]
                for message in context.transcript:
                    message.content = "changed"
                seen = [[m.role, type(m.content).__name__, m.text] for m in context.transcript]
                note(tau.name, {"seen": seen, **{name: getattr(context, name) for name in names}})
                return os.environ["MARK"]
            tau.register_command(tau.name, look)
        """
    extensions.add("plain.py", describe + "    tau.register_tool(tool('look', look))")
    extensions.add("pinned.py", describe)
    tau.configure(plugins={"python": {"generation": {"pinned": 2}}})
    tau.start()
    tau.env["MARK"] = "from the client"
    provider.script(Call("look"))
    session = tau.attach()
    session.prompt("go")
    session.submit("/model large")
    session.submit("/plain")
    session.submit("/pinned")

    during, after = extensions.noted("plain")
    assert during == {
        "cwd": str(tau.project),
        "model": "small",
        "provider_name": "scripted",
        "session_id": session.id,
        "system_prompt": provider.last.system,
        "has_ui": False,
        "is_running": True,
        "session_name": "go",
        "available_providers": during["available_providers"],
        "project_trusted": False,
        "seen": [["user", "str", "go"], ["assistant", "str", ""]],
    }
    assert "scripted" in during["available_providers"]
    assert (after["model"], after["is_running"]) == ("large", False)
    assert after["seen"][2] == ["tool", "str", "from the client"]
    assert extensions.noted("pinned")[0]["seen"][2] == ["toolResult", "list", "from the client"]
    assert extensions.noted("home")[0] == str(tau.home / ".tau")


def test_messages_steer_follow_up_start_a_turn_or_wait_for_one(tau, provider, extensions):
    extensions.add(
        "sender.py",
        """
        def setup(tau):
            def send(args, context):
                tau.send_user_message("later")
                tau.send_user_message("now", deliver_as="steer")
            tau.register_command("both", send)
            tau.register_command("start", lambda args, context: tau.send_user_message("begin"))
            tau.register_command("hold", lambda args, context: tau.send_custom_message(
                "held", custom_type="unrendered", trigger_turn=False))
        """,
    )
    gate = Gate()
    provider.script(Reply("first", gate), "second", "third")
    session = tau.attach()
    session.submit("/hold")
    assert not session.all("turn_started")
    session.submit("/start")
    gate.wait_until_reached()
    session.submit("/both")
    gate.open()
    session.wait("turn_ended", lambda ended: ended.turn == 2)
    assert sorted(provider.last.texts[:2]) == ["begin", "held"]
    assert provider.last.texts[2:] == ["first", "now", "second", "later"]


def test_custom_messages_and_entries_come_back_on_resume(tau, provider, extensions):
    extensions.add(
        "diary.py",
        """
        def draw(view, options):
            return f"[bold]{view.details['n']}[/bold] " + ("long" if options.expanded else "short")
        def setup(tau):
            tau.register_message_renderer("diary", draw)
            tau.register_message_renderer("broken", lambda view, options: 5)
            tau.on("entry_appended", lambda event: note("appended", event.entry.data))
            @tau.on("session_start")
            async def start(event, context):
                kinds = [getattr(message, "custom_type", None) for message in context.transcript]
                note("start", [event.reason, context.entries("visits"), kinds])
                await tau.append_entry("visits", {"reason": event.reason})
            tau.register_command("write", lambda kind, context: tau.send_custom_message(
                "raw text", custom_type=kind, details={"n": 7}))
        """,
    )
    session = tau.attach()
    for kind in ("diary", "broken"):
        session.submit(f"/write {kind}")
        session.finish()
    assert provider.last.texts == ["raw text", "done", "raw text"]
    tau.kill()

    resumed = tau.attach(session_id=session.id, reason="resume")
    drawn, _, raw, _ = resumed.snapshot.messages
    assert (text_of(drawn.rendering.lines), text_of(drawn.rendering.expanded)) == (
        "7 short",
        "7 long",
    )
    assert drawn.rendering.lines[0].spans[0].style.bold
    assert (json.loads(raw.details_json), list(raw.rendering.lines)) == ({"n": 7}, [])
    kinds = ["diary", None, "broken", None]
    assert extensions.wait("start", 2)[1] == ["resume", [{"reason": "startup"}], kinds]
    assert extensions.wait("appended", 2) == [{"reason": "startup"}, {"reason": "resume"}]
    printed = tau.ctl("run", "/write diary")
    assert "7 short" in printed.stderr
    assert printed.stdout == "done\n"


DIALOGS = """
    def setup(tau):
        async def ask(timeout):
            ui = tau.context.ui
            note("answers", [
                ui.has_ui,
                await ui.select("Colour", ["red", "blue"], timeout=timeout),
                await ui.confirm("Sure?", "It dries fast.", timeout=timeout),
                await ui.input("Room", "kitchen", timeout=timeout),
            ])
        def start(args, context):
            asyncio.get_running_loop().create_task(ask(float(args) if args else None))
        tau.register_command("paint", start)
        tau.on("session_start", lambda event: tau.notify("wet paint", "warning"))
    """


def test_dialogs_are_answered_cancelled_or_timed_out(tau, extensions):
    extensions.add("paint.py", DIALOGS)
    session = tau.attach("dialogs")
    assert session.wait("notice", lambda notice: notice.text == "wet paint").level == "warn"

    session.submit("/paint")
    questions = []
    for answer in ({"value": "blue"}, {"confirmed": True}, {"value": ""}):
        dialog = session.wait("dialog")
        questions.append(dialog.question)
        session.answer(dialog, **answer)
    assert list(questions[0].options) == ["red", "blue"]
    assert (questions[1].description, questions[2].placeholder) == ("It dries fast.", "kitchen")
    assert extensions.wait("answers") == [[True, "blue", True, ""]]

    session.submit("/paint")
    for _ in range(3):
        session.answer(session.wait("dialog"), canceled=True)
    extensions.wait("answers", 2)
    session.submit("/paint 0.2")
    assert extensions.wait("answers", 3)[1:] == [[True, None, False, None]] * 2
    wait_for(lambda: len(session.all("dialog_closed")) == len(session.all("dialog")), "no dialog")


def test_without_a_frontend_dialogs_give_their_defaults(tau, extensions):
    extensions.add("paint.py", DIALOGS)
    assert "wet paint" in tau.ctl("run", "/paint").stderr
    assert extensions.noted("answers") == [[False, None, False, None]]


def test_the_example_notifier_reports_back_and_starts_a_turn(tau, provider, extensions):
    extensions.example("background_job.py")
    session = tau.attach("full")
    session.submit("/job until [ -e go ]; do sleep 0.05; done; echo built; exit 3")
    assert text_of(session.wait("surface").surface.lines).startswith("running: until [ -e go ]")
    (tau.project / "go").touch()
    session.finish()
    assert provider.last.texts[0].endswith("status 3:\nbuilt")
    assert text_of(session.history()[0].rendering.lines).startswith("exit 3 until")
    wait_for_notice(session, "has ended")
    wait_for(lambda: not surfaces(session), "the slot to go")
