import os
import re

import pytest


def test_every_command_has_help(tau):
    def commands(*path):
        text = tau.ctl(*path, "--help", start=False).stdout
        assert f"Usage: {' '.join(['tauctl', *path])}" in text
        return re.findall(r"^  ([a-z]+)  ", text.partition("Commands:")[2], re.M)

    names = commands()
    assert {"chat", "run", "call", "tools", "plugins", "reload", "trace", "doctor"} <= set(names)
    for name in names:
        for verb in commands(name):
            commands(name, verb)
    assert not tau.running()


def test_version(tau):
    assert re.fullmatch(r"tauctl \d+\.\d+\.\d+\n", tau.ctl("--version", start=False).stdout)


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ([], "needs a terminal"),
        (["frobnicate"], "unknown command `frobnicate`"),
        (["run", "--fast", "hi"], "unknown option `--fast`"),
        (["run"], "prompt is empty"),
        (["run", "-"], "prompt is empty"),
        (["run", "-x", "missing.py", "hi"], "missing.py"),
        (["run", "--continue", "--session", "abc", "hi"], "not both"),
        (["call"], "TOOL is required"),
        (["plugin"], "tauctl plugin --help"),
        (["sessions", "delete", ""], "empty"),
        (["trace", "--turn", "last"], "--turn"),
    ],
)
def test_bad_usage_exits_with_2_and_starts_nothing(tau, args, complaint):
    done = tau.ctl(*args, status=2, start=False)
    assert complaint in done.stderr
    assert done.stdout == ""
    assert not tau.running()


def test_a_name_that_is_not_utf8_gets_one_clear_line(tau):
    [line] = tau.ctl("call", os.fsdecode(b"caf\xe9"), status=2).stderr.splitlines()
    assert "valid UTF-8" in line


def test_a_result_that_cannot_be_written_is_a_failure(tau):
    with open("/dev/full", "w") as full:
        assert "No space left" in tau.ctl("tools", stdout=full, status=1).stderr


def test_colour_is_for_terminals_that_allow_it(tau, terminal):
    assert "\x1b" not in tau.ctl("tools").stdout
    terminal.run("tauctl", "tools", before="NO_COLOR=1")
    terminal.wait("shell", "[exit 0]")
    assert "\x1b" not in terminal.screen(styled=True)
    terminal.run("tauctl", "tools")
    terminal.wait_until(lambda _: "\x1b[36m" in terminal.screen(styled=True))
