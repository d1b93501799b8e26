"""One user's taud: folders, environment, config, daemon and clients."""

import copy
import fcntl
import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from harness.control import Control, EventStream, Session
from harness.fixture import Fixture
from harness.paths import BIN
from harness.processes import describe, processes_of
from harness.waiting import PATIENCE, wait_for

SANITIZER_OPTIONS = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")


def _merge(base, changes):
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            _merge(base[key], value)
        else:
            base[key] = copy.deepcopy(value)


class Tau:
    """The daemon runs as a child of the test, which can therefore tell how it ended.

    Methods that need the daemon start it, so set up config and plugins first.
    """

    def __init__(self):
        # Short, since sockets live below it.
        self.root = Path(tempfile.mkdtemp(prefix="tau-e2e-", dir="/tmp")).resolve()
        self.home = self.root / "home"
        self.project = self.root / "project"
        self.config_dir = self.root / "config"
        self.plugins_dir = self.config_dir / "plugins"
        self.config_file = self.config_dir / "config.yaml"
        for folder in (self.home, self.project, self.config_dir, self.plugins_dir):
            folder.mkdir(0o700)
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "TAU_CONFIG_DIR": str(self.config_dir),
            "TAU_RUNTIME_DIR": str(self.root / "run"),
            "TAU_TEST_ROOT": str(self.root),
        }
        for name in SANITIZER_OPTIONS:
            self.env[name] = f"{os.environ.get(name, '')}:log_path={self.root}/sanitizer"
        self.config = {}
        self.daemon = None
        self._control = None
        self._clients = []

    def configure(self, changes=None, **keys):
        """Merges into the config and writes config.yaml."""
        _merge(self.config, {**(changes or {}), **keys})
        self.config_file.write_text(yaml.safe_dump(self.config, sort_keys=False))

    def fixture(self, name, /, settings=None, **script):
        """Installs the fixture plugin as tau-plugin-NAME, with `settings` in host.plugins."""
        fixture = Fixture(self.plugins_dir / f"tau-plugin-{name}", **script)
        if settings:
            self.configure(host={"plugins": {fixture.file: settings}})
        return fixture

    def install(self, program):
        """Copies a plugin, given by path or by its name in build/bin, to the plugins folder."""
        return Path(shutil.copy(BIN / program, self.plugins_dir))

    def spawn(self, *args, program="tauctl", env=None, cwd=None, **popen):
        """Starts a program with pipes, and leaves it running. In `env`, None removes a variable."""
        variables = {k: v for k, v in {**self.env, **(env or {})}.items() if v is not None}
        pipe = subprocess.PIPE
        defaults = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": pipe, "text": True}
        process = subprocess.Popen(
            [BIN / program, *args], env=variables, cwd=cwd or self.project, **defaults | popen
        )
        self._clients.append(process)
        return process

    def ctl(self, *args, status=0, input="", start=True, **spawn):
        """Runs tauctl to its end, and checks its exit status unless `status` is None.

        With `start=False`, and for `status` and `stop`, starting the daemon is left to tauctl.
        """
        if start and args[:1] not in (("status",), ("stop",)):
            self.start()
        process = self.spawn(*args, stdin=subprocess.PIPE, **spawn)
        output = process.communicate(input, timeout=PATIENCE * 2)
        self._clients.remove(process)
        done = subprocess.CompletedProcess(args, process.returncode, *output)
        assert status in (None, done.returncode), done
        return done

    def json(self, *args, **options):
        """The parsed output of `tauctl ARGS --json`."""
        return json.loads(self.ctl(*args, "--json", **options).stdout)

    def plugins(self):
        """The control API's Plugin messages, by file name without `tau-plugin-`."""
        listed = self.control.ListPlugins().plugins
        return {plugin.file.removeprefix("tau-plugin-"): plugin for plugin in listed}

    def log(self):
        path = self.config_dir / "tau.log"
        return path.read_text(errors="replace") if path.exists() else ""

    @property
    def runtime_dir(self):
        name = hashlib.sha256(bytes(self.config_dir.resolve())).hexdigest()[:12]
        return Path(self.env["TAU_RUNTIME_DIR"]) / name

    @property
    def control(self):
        self.start()
        self._control = self._control or Control(self.runtime_dir)
        return self._control

    def client_context(self, **fields):
        environment = [os.fsencode(f"{name}={value}") for name, value in self.env.items()]
        return {"cwd": bytes(self.project), "environment": environment, **fields}

    def attach(self, frontend="batch", client=None, **request):
        """Opens or joins a session. `frontend` is batch, dialogs or full."""
        return Session(
            self.control,
            frontend=f"FRONTEND_{frontend.upper()}",
            client=self.client_context(**(client or {})),
            **request,
        )

    def watch(self):
        return EventStream(self.control.begin("Watch"))

    def running(self):
        """Whether any daemon holds this config directory."""
        if self.daemon and self.daemon.poll() is None:
            return True
        with suppress(FileNotFoundError), (self.config_dir / "taud.lock").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def start(self, program="taud", **spawn):
        """Starts the daemon unless one runs. Its plugins may still be loading on return."""
        if self.running():
            return
        self._collect_daemon()
        with (self.root / "taud.out").open("a") as output:
            self.daemon = self.spawn(program=program, stdout=output, stderr=output, **spawn)
        self._clients.remove(self.daemon)

        def serving():
            assert self.daemon.poll() is None, "taud ended at its start"
            with socket.socket(socket.AF_UNIX) as probe:
                return probe.connect_ex(str(self.runtime_dir / "control")) == 0

        wait_for(serving, "taud's control socket")

    def stop(self):
        """Stops the daemon, and fails if it hangs or has crashed."""
        if self.daemon:
            self.daemon.terminate()
            self.daemon.wait(PATIENCE)
        if self.running():
            self.ctl("stop")
            wait_for(lambda: not self.running(), "taud to stop")
        self._collect_daemon()

    def restart(self):
        self.stop()
        self.start()

    def kill(self):
        """Ends the daemon with SIGKILL."""
        self.daemon.kill()
        self._collect_daemon(expected=-signal.SIGKILL)

    def close(self):
        """Ends everything, and fails if the daemon crashed or hung, or a process is left."""
        try:
            for client in self._clients:
                client.kill()
                client.wait()
            self.stop()
            with suppress(AssertionError):
                wait_for(lambda: not processes_of(self.root), timeout=PATIENCE / 4)
            left = [describe(process) for process in processes_of(self.root)]
            assert not left, f"processes outlived the daemon: {left}"
            assert not self.sanitizer_reports(), self._sanitizer_text()
        finally:
            for process in processes_of(self.root):
                with suppress(psutil.Error):
                    process.kill()

    def evidence(self):
        """The end of what the daemon has written, for a failure's report."""
        output = self.root / "taud.out"
        printed = output.read_text(errors="replace") if output.exists() else ""
        return f"{self.log()[-6000:]}\ntaud printed:\n{printed[-3000:]}{self._sanitizer_text()}"

    def sanitizer_reports(self):
        return sorted(self.root.glob("sanitizer.*"))

    def _sanitizer_text(self):
        return "".join(f"\n{path.read_text(errors='replace')}" for path in self.sanitizer_reports())

    def _collect_daemon(self, expected=0):
        if self._control:
            self._control.close()
        daemon, self.daemon, self._control = self.daemon, None, None
        if daemon:
            status = daemon.wait(PATIENCE)
            assert status == expected, f"taud ended with status {status}"
