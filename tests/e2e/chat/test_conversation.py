from harness import Call, Gate, Raw, Reply, Terminal, Thinking, http_error, sse
from harness.seeding import store_messages
from harness.steps import reply


def test_markdown_streams_with_reasoning_and_the_status_line_counts(tau, provider, chat):
    tau.configure(ui={"show_reasoning": True})
    gate = Gate()
    parts = Thinking("Let me see."), "# Plan\n\n- **one", gate, "**\n- `two`"
    provider.script(Reply(*parts, prompt_tokens=120_000, completion_tokens=7))
    screen = chat()
    screen.send("make a plan")
    screen.wait("❯ make a plan", "Let me see.", "\nPlan\n", "• **one", "esc to cancel")
    gate.open()
    shown = screen.wait("• one\n• two", "small · ↑120k ↓7 tokens · 12% of", gone=["esc to cancel"])
    assert shown.count("Let me see.") == shown.count("Plan") == 1


def test_a_long_answer_reaches_the_scrollback_once_and_in_order(provider, chat):
    gate = Gate()
    code = [f"line {n}\n" for n in range(200)]
    provider.script(Reply("```\n", *code, gate, "```\n\nThe end."))
    screen = chat()
    screen.send("go")
    screen.wait("line 199")
    assert "line 0\n" in screen.everything()
    gate.open()
    screen.wait("The end.", gone=["esc to cancel"])
    everything = screen.everything()
    assert "".join(f"  {line}" for line in code) in everything
    assert everything.count("line ") == 200 + everything.count("new line ")
    assert "Working" not in everything


def test_a_retry_takes_the_broken_answer_back_and_an_error_is_shown(tau, provider, chat):
    tau.configure(providers={"scripted": {"retry_delay": "1ms"}})
    broken = Raw(sse({"choices": [{"delta": {"content": "It is fi"}}]}), hang_up=True)
    provider.script(broken, "It is five.", http_error(400, "out of credit"))
    screen = chat()
    screen.send("go")
    assert screen.wait("retrying", "It is five.").count("It is fi") == 1
    screen.wait(gone=["esc to cancel"])
    screen.send("again")
    screen.wait("error: ", "out of credit")


def test_enter_steers_and_tab_queues(provider, chat):
    gate = Gate()
    provider.script(Reply("Starting", gate), "Steered.", "Followed up.")
    screen = chat()
    screen.send("go")
    screen.wait("Starting")
    screen.type("afterwards\tturn left\r")
    screen.wait("queued: afterwards", "steering: turn left")
    gate.open()
    screen.wait("Followed up.", gone=["queued:", "steering:"])
    assert [request.texts[-1] for request in provider.requests] == ["go", "turn left", "afterwards"]


def test_escape_cancels_and_gives_queued_text_back(provider, chat):
    provider.script(Reply("Starting", Gate()))
    screen = chat()
    screen.send("go")
    screen.wait("Starting")
    screen.type("afterwards\t")
    screen.wait("queued: afterwards")
    screen.press("Escape")
    screen.wait("Starting", "Cancelled.", "─\n❯ afterwards\n─", gone=["esc to cancel"])
    assert len(provider.requests) == 1


def test_a_tool_row_shows_time_and_progress_and_its_result_expands(tau, provider, chat):
    (tau.project / "count").write_text("seq 101 140; until [ -e go ]; do sleep 0.05; done")
    provider.script(Call("shell", {"command": "sh count"}))
    screen = chat()
    screen.send("go")
    screen.wait("shell sh count (", "s)\n  └ 137", "140")
    (tau.project / "go").touch()
    screen.wait("✓ shell sh count", "  └ 101", "36 more lines", "done", gone=["    140"])
    screen.press("C-o")
    screen.wait("Transcript", "  139\n")
    screen.press("Home")
    screen.wait("❯ go", "  110\n")
    screen.press("q")
    screen.wait("36 more lines", gone=["Transcript"])


def test_an_edit_shows_its_diff_and_a_block_names_the_plugin(tau, provider, chat):
    block = reply("rm ", block_tool_execution=True, block_reason="no deleting")
    tau.fixture("policy", on={"before_tool_exec": block})
    (tau.project / "notes").write_text("colour\n")
    edit = {"path": "notes", "edits": [{"old_text": "colour", "new_text": "color"}]}
    provider.script(Call("edit", edit), Call("shell", {"command": "rm notes"}))
    screen = chat()
    screen.send("go")
    screen.wait("- colour", "+ color", "⊘ shell rm notes", "blocked by policy: no deleting")


def test_a_paste_is_one_message_and_history_outlives_the_chat(provider, chat):
    screen = chat()
    pasted = "\n".join(f"\tline {n} 日本語" for n in range(300))
    screen.paste(pasted)
    screen.wait("line 299")
    screen.type("\nlast\r")
    screen.wait("done", gone=["esc to cancel"])
    assert [request.texts for request in provider.requests] == [[pasted + "\nlast"]]
    screen.send("/quit")
    screen.wait("[exit 0]")
    chat().press("Up")
    screen.wait("❯ /quit")
    screen.press("C-u", "C-r", "2", "9", "9")
    screen.wait("Earlier prompts", gone=["/quit"])
    screen.press("Enter")
    screen.wait("  last\n─")


def test_new_and_resume_change_the_session(provider, chat):
    screen = chat("chat", "--model", "large", "apples")
    screen.wait("done", gone=["esc to cancel"])
    screen.send("/new")
    screen.send("pears")
    provider.wait_for_requests(2)
    assert (provider.last.texts, provider.last.model) == (["pears"], "large")
    screen.wait("❯ pears", gone=["esc to cancel"])
    screen.send("/resume")
    screen.wait("Resume a session")
    screen.send("app")
    screen.send("plums")
    provider.wait_for_requests(3)
    assert provider.last.texts == ["apples", "done", "plums"]


def test_two_chats_watch_one_session(tau, provider, chat):
    gate = Gate()
    provider.script(Reply("Half", gate, " and whole."))
    first = chat("chat", "go")
    first.wait("Half")
    second = Terminal(tau, 50, 15)
    try:
        second.run("tauctl", "chat", "--continue")
        second.wait("❯ go", "Half", "esc to cancel")
        gate.open()
        for screen in (first, second):
            assert screen.wait("Half and whole.").count("Half") == 1
    finally:
        second.close()


def test_the_chat_outlives_the_daemon(tau, provider, chat):
    screen = chat("chat", "one")
    screen.wait("done", gone=["esc to cancel"])
    tau.kill()
    screen.wait("Not connected")
    screen.send("two")
    provider.wait_for_requests(2)
    assert provider.last.texts == ["one", "done", "two"]
    assert screen.wait("❯ two", gone=["Not connected"]).count("❯ one") == 1


def test_a_long_transcript_prints_only_its_end_and_pages_to_its_start(tau, provider, chat):
    tau.ctl("run", "the beginning")
    (session,) = tau.json("sessions")
    tau.stop()
    store_messages(tau, session["id"], 5000)
    screen = chat("chat", "--continue", shows="Message 4999")
    assert screen.everything().count("Message ") == 200
    assert "4802 earlier messages" in screen.everything()
    provider.script(Reply(*(f"word{n} " for n in range(2000))))
    screen.send("go on")
    screen.wait("word1999", gone=["esc to cancel"])
    assert screen.everything().count("word") == 2000
    screen.press("C-o", "Home")
    screen.wait("❯ the beginning", "Message 1\n")
