"""A real terminal: a shell in a tmux server of the test's own."""

import itertools
import shlex
import subprocess

import psutil

from harness.paths import BIN
from harness.waiting import wait_for

_numbers = itertools.count(1)
SHELL_PROMPT = "shell$"


class Terminal:
    def __init__(self, tau, columns=80, rows=24):
        self._socket = tau.root / f"tmux{next(_numbers)}"
        self._env = tau.env | {"PATH": f"{BIN}:{tau.env['PATH']}", "PS1": f"{SHELL_PROMPT} "}
        self.tmux(
            *("start-server", ";", "set", "-g", "status", "off", ";"),
            *("set", "-g", "history-limit", "20000", ";"),
            *("new-session", "-d", "-x", str(columns), "-y", str(rows), "-c", str(tau.project)),
            *("bash", "--norc", "--noprofile", "--noediting"),
        )
        self.wait(SHELL_PROMPT)

    def tmux(self, *args, input=None):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *args]
        return subprocess.run(
            command, env=self._env, input=input, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    def run(self, *words, before=""):
        """Has the shell run a command, and print `[exit N]` after it."""
        self.send(f'{before} {shlex.join(map(str, words))}; echo "[exit $?]"')

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def press(self, *keys):
        """Keys have tmux's names, such as Enter, C-c and Up."""
        self.tmux("send-keys", *keys)

    def send(self, text):
        self.type(text + "\r")

    def paste(self, text):
        self.tmux("load-buffer", "-", input=text)
        self.tmux("paste-buffer", "-p")

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", str(columns), "-y", str(rows))

    def screen(self, styled=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if styled else []))

    def everything(self):
        """The scrollback and the screen."""
        return self.tmux("capture-pane", "-p", "-S", "-")

    def fact(self, name):
        """One of tmux's format variables, such as alternate_on."""
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def program(self):
        """The process that the shell is running."""
        (child,) = psutil.Process(int(self.fact("pane_pid"))).children()
        return child

    def wait(self, *texts, gone=()):
        """Returns the screen once it shows all of `texts` and none of `gone`."""
        return self.wait_until(
            lambda screen: all(t in screen for t in texts) and not any(t in screen for t in gone),
            f"{texts} without {gone}",
        )

    def wait_until(self, condition, what="a condition"):
        try:
            return wait_for(lambda: condition(screen := self.screen()) and screen, what)
        except AssertionError as error:
            error.add_note(self.screen())
            raise

    def close(self):
        self.tmux("kill-server")
