import re
import signal
import subprocess

import pytest

from harness import Call, Gate, Reply, wait_for


def modes(terminal):
    settings = subprocess.check_output(["stty", "-F", terminal.fact("pane_tty"), "-g"])
    return settings, [terminal.fact(name) for name in ("alternate_on", "cursor_flag", "wrap_flag")]


@pytest.mark.parametrize("how", ["/quit", "C-d", "C-c", signal.SIGTERM, signal.SIGQUIT])
def test_the_terminal_is_restored_on_every_exit(terminal, chat, how):
    before = modes(terminal)
    chat(before="ulimit -c 0;")
    if how == "/quit":
        terminal.send(how)
    else:
        terminal.press("C-o")
        terminal.wait("Transcript")
        if how == "C-c":
            terminal.press(how, how, how)
        elif how == "C-d":
            terminal.press(how)
        else:
            terminal.program().send_signal(how)
    terminal.wait("[exit 131]" if how == signal.SIGQUIT else "[exit 0]")
    assert modes(terminal) == before
    terminal.paste("echo pasted")
    terminal.wait("$ echo pasted")


def test_a_chat_that_cannot_open_says_why_and_restores_the_terminal(tau, terminal):
    before = modes(terminal)
    terminal.run("tauctl", "chat", "--session", "nothing")
    terminal.wait("\ntauctl: ", "[exit 1]")
    assert modes(terminal) == before


def test_ctrl_z_suspends(terminal, chat):
    before = modes(terminal)
    chat().type("draft")
    terminal.wait("❯ draft")
    terminal.press("C-z")
    terminal.wait("Stopped", gone=["draft"])
    assert modes(terminal) == before
    terminal.send("fg")
    terminal.wait("❯ draft")
    terminal.type("ed")
    terminal.wait("❯ drafted")


def test_resizing_rewraps_and_leaves_nothing_behind(provider, terminal, chat):
    words = [f"word{n:02}" for n in range(30)]
    gate = Gate()
    provider.script(" ".join(words), Reply("日本語 " * 15, gate))
    chat(before="seq 40; echo from before;").send("go")
    terminal.wait("word29", gone=["esc to cancel"])
    terminal.send("more")
    terminal.wait("日本語")
    terminal.type("a draft")
    for columns, rows in [(50, 30), (110, 30), (37, 34), (80, 24)]:
        terminal.resize(columns, rows)
        rule = "─" * columns
        first_row = " ".join(words[: (columns + 1) // 7])
        terminal.wait(f"\n{first_row}\n", f")\n{rule}\n❯ a draft\n{rule}\nsmall")
        everything = terminal.everything()
        assert everything.count("─") == 2 * columns
        assert everything.count("日本語") == 15
        assert re.findall(r"word\d\d", everything) == words
        assert "\n40\nfrom before\n" in everything


def test_typing_rewrites_only_its_own_row(tau, terminal, chat):
    chat().wait("echo")
    written = tau.root / "written"
    terminal.tmux("pipe-pane", f"cat > {written}")
    terminal.type("日x")
    terminal.wait("❯ 日x")
    assert terminal.fact("cursor_x") == "5"
    wait_for(lambda: written.exists() and "日x" in written.read_text(), "the chat's output")
    assert not re.search(r"─|echo|\x1b\[2?J", written.read_text())


def test_no_color(tau, provider, chat):
    tau.install("tau-plugin-hello")
    provider.script(Call("read", {"path": "absent"}), "# Title\n`code`")
    screen = chat("chat", "go", before="NO_COLOR=1")
    screen.wait("code", gone=["esc to cancel"])
    screen.send("/hello panel")
    screen.wait("Passed")
    styled = screen.tmux("capture-pane", "-p", "-e", "-S", "-")
    assert not re.search(r"\x1b\[(\d+;)*[349][0-8]\b", styled)


def test_a_tiny_terminal_still_works(tau, terminal, chat):
    tau.install("tau-plugin-hello")
    terminal.resize(12, 5)
    chat().send("/hello watch")
    terminal.send("/hello ask")
    terminal.wait("❯ Ada")
    terminal.send("Bo")
    wait_for(lambda: "Hello, Bo!" in terminal.everything(), "the greeting")


def test_resizing_rewraps_the_end_of_an_answer_that_is_taller_than_the_screen(provider, chat):
    provider.script("tall\n" * 40 + "\n" + "seven77 " * 20)
    screen = chat("chat", "go")
    screen.wait("seven77", gone=["esc to cancel"])
    screen.resize(44, 24)
    screen.wait(f"\n{' '.join(['seven77'] * 5)}" * 4, "\n❯\n")
    assert screen.everything().count("tall") == 40
