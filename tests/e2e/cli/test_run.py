import json
import signal

from harness import PATIENCE, Call, Gate, Raw, Reply, Thinking, http_error, sse
from harness.steps import host, reply, tool

HOSTILE = "a\x1b]0;title\x07\x1b[2Jb\x9b2J"


def cut_off_after(text):
    return Raw(sse({"choices": [{"delta": {"content": text}}]}), hang_up=True)


def test_only_the_answer_goes_to_stdout(tau, provider):
    tau.configure(ui={"show_reasoning": True})
    tau.fixture(
        "policy",
        on={
            "context": {"once": "greet", **host("Notify", level="info", message="watching")},
            "before_tool_exec": reply("secret", block_tool_execution=True, block_reason="private"),
        },
    )
    calls = Call("shell", {"command": "echo fine"}), Call("read", {"path": "secret"})
    provider.script(Reply(Thinking("hmm"), "Looking.", *calls), Reply("All ", "done."))
    done = tau.ctl("run", "go")
    assert done.stdout == "Looking.\nAll done.\n"
    for aside in (
        "hmm",
        "[policy] watching",
        "▸ shell echo fine",
        "read blocked by policy: private",
    ):
        assert aside in done.stderr


def test_the_prompt_comes_from_words_or_stdin(tau, provider):
    tau.ctl("run", "[a,b]", "two  words")
    assert provider.last.texts == ["[a,b] two  words"]
    tau.ctl("run", "--", "--help")
    assert provider.last.texts == ["--help"]
    tau.ctl("run", "-", input="\ufeffline one\nline two")
    assert provider.last.texts == ["line one\nline two"]
    tau.ctl("run", b"caf\xe9")
    assert provider.last.texts == ["caf\ufffd"]


def test_a_prompt_that_starts_with_a_path_is_stored(tau, provider):
    tau.ctl("run", "/usr/bin is full")
    assert [session["turns"] for session in tau.json("sessions")] == [1]


def test_an_answer_of_many_megabytes_arrives_whole(tau, provider):
    provider.script(Reply(*["x" * 500_000] * 10))
    assert len(tau.ctl("run", "go").stdout) == 5_000_001


def test_a_retry_leaves_no_duplicate_text_in_a_pipe(tau, provider):
    tau.configure(providers={"scripted": {"retry_delay": "1ms"}})
    provider.script(cut_off_after("The answer is"), "The answer is 4.")
    done = tau.ctl("run", "go")
    assert done.stdout == "The answer is 4.\n"
    assert "retrying" in done.stderr


def test_a_provider_error_exits_with_1(tau, provider):
    provider.script(http_error(400, "no such model here"))
    done = tau.ctl("run", "go", status=1)
    assert done.stdout == ""
    assert done.stderr.count("no such model here") == 1


def test_json_is_one_event_a_line(tau, provider):
    provider.script(Call("shell", {"command": "true"}), Reply("a\n", HOSTILE))
    lines = tau.ctl("run", "--json", "go").stdout.split("\n")[:-1]
    events = [next(iter(json.loads(line).items())) for line in lines]
    kinds = [kind for kind, _ in events]
    assert kinds[0] == "snapshot"
    assert kinds.index("tool_started") < kinds.index("turn_ended") < kinds.index("idle")
    assert "".join(body["text"] for kind, body in events if kind == "delta") == "a\n" + HOSTILE
    assert not {"\x1b", "\x9b"} & set("".join(lines))


def test_a_command_prints_its_output_and_view(tau):
    tau.install("tau-plugin-hello")
    assert tau.ctl("run", "/hello world").stdout == "Hello, world!\n"
    panel = tau.ctl("run", "/hello", "panel").stdout.splitlines()
    assert "Hello widgets" in panel[0]
    assert {len(line) for line in panel} == {80}
    lines = [json.loads(line) for line in tau.ctl("run", "--json", "/hello").stdout.splitlines()]
    assert {"command_result": {"output": "Hello, world!"}} in lines


def test_no_text_from_a_model_or_plugin_can_steer_the_terminal(tau, provider):
    view = {"id": "v", "title": HOSTILE, "widgets": [{"text": {"text": HOSTILE}}]}
    tau.fixture(
        "rude",
        capabilities=["commands", "tools", "events", "views"],
        docs=HOSTILE,
        tools=[{**tool("rude"), "description": HOSTILE}],
        commands=[{"name": "rude", "description": HOSTILE}, {"name": "fail"}],
        on={
            "tool:rude": [host("Notify", message=HOSTILE), reply(content=HOSTILE, is_error=True)],
            "command:rude": [host("RenderView", view=view), reply(output=HOSTILE, view=view)],
            "command:fail": {"error": HOSTILE},
            "context": reply(inject_system_prompt=HOSTILE),
        },
    )
    provider.script(Call("rude", {"x": HOSTILE}), HOSTILE)
    commands = [
        ("run", HOSTILE),
        ("trace",),
        ("run", "/rude"),
        ("run", "/fail"),
        ("call", "rude"),
        ("views",),
    ]
    commands += [("tools",), ("tools", "rude"), ("commands",), ("docs", "plugins/rude.md")]
    commands += [("sessions",)]
    for command in commands:
        done = tau.ctl(*command, status=None)
        assert "]0;title" in done.stdout + done.stderr, command
        assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr), command


def test_ctrl_c_cancels_the_turn_even_while_another_client_watches(tau, provider):
    watcher = tau.attach()
    gate = Gate()
    provider.script(Reply("Half", gate, " of it"))
    client = tau.spawn("run", "--session", watcher.id, "go")
    watcher.wait("delta")
    client.send_signal(signal.SIGINT)
    assert client.wait(PATIENCE) == 130
    assert watcher.wait("turn_ended").cancelled


def test_ctrl_c_cancels_a_turn_whose_start_tauctl_has_yet_to_hear_of(tau, provider):
    plugin = tau.fixture("slow", capabilities=["agent", "events:input"])
    plugin.on("HandleEvent", {"wait": "go"})
    watcher = tau.attach()
    provider.script(Reply("Half", Gate(), " of it"))
    client = tau.spawn("run", "--session", watcher.id, "go")
    plugin.wait_for_calls("HandleEvent")
    client.send_signal(signal.SIGSTOP)
    plugin.release("go")
    watcher.wait("delta")
    client.send_signal(signal.SIGINT)
    client.send_signal(signal.SIGCONT)
    assert client.wait(PATIENCE) == 130
    assert watcher.wait("turn_ended").cancelled


def test_ctrl_c_cancels_a_tool_call(tau):
    plugin = tau.fixture("slow", tools=[tool("nap")], on={"tool:nap": {"wait": "never"}})
    tau.start()
    client = tau.spawn("call", "nap")
    plugin.wait_for_calls("tool:nap")
    client.send_signal(signal.SIGINT)
    assert client.wait(PATIENCE) == 130
    assert plugin.wait_for_results("tool:nap") == [{"canceled": True}]


def test_a_prompt_for_a_busy_session_waits_for_its_own_answer(tau, provider):
    other = tau.attach()
    gate = Gate()
    provider.script(Reply(gate, "first"), "second")
    other.submit("one")
    gate.wait_until_reached()
    client = tau.spawn("run", "--session", other.id, "two")
    other.wait("queue", lambda queue: queue.follow_up)
    gate.open()
    assert client.communicate(timeout=PATIENCE)[0].endswith("second\n")
    assert client.returncode == 0


def test_losing_the_daemon_ends_the_run(tau, provider):
    gate = Gate()
    provider.script(Reply(gate))
    tau.start()
    client = tau.spawn("run", "go")
    gate.wait_until_reached()
    tau.kill()
    assert "lost the connection to taud" in client.communicate(timeout=PATIENCE)[1]
    assert client.returncode == 1


def test_on_a_terminal_the_answer_streams(tau, provider, terminal):
    gate = Gate()
    provider.script(Reply("The first half", gate, ", and the second."))
    terminal.run("tauctl", "run", "go")
    terminal.wait("The first half")
    gate.open()
    terminal.wait("\nThe first half, and the second.\n[exit 0]")


def test_dialogs_are_asked_on_a_terminal_and_cancelled_elsewhere(tau, terminal):
    question = {"kind": "KIND_SELECT", "title": "Which?", "options": ["red", "green"]}
    steps = [host("Confirm", title="Sure?"), host("Input", title="Name?")]
    steps.append(host("Ask", question=question))
    plugin = tau.fixture("asker", commands=[{"name": "ask"}], on={"command:ask": steps})
    tau.ctl("run", "/ask")
    assert [result["canceled"] for result in plugin.results()] == [True] * 3

    terminal.run("tauctl", "run", "/ask")
    for shown, typed in [("Sure?", "perhaps"), ("perhaps\n  [y/N]", "Y"), ("Name?", "Zoë")]:
        terminal.wait(shown)
        terminal.send(typed)
    terminal.wait("2. green")
    terminal.send("2")
    terminal.wait("[exit 0]")
    confirmed, name, colour = plugin.results()[3:]
    assert (confirmed["confirmed"], name["value"], colour["value"]) == (True, "Zoë", "green")
