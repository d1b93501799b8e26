"""Folders, plugins and daemons for the rows to use."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


def plugin_names(count: int, settings: str = "") -> list[str]:
    return [f"p{number:03}{settings}" for number in range(count)]


@dataclass
class Home:
    """A user's home folder, which is also the config directory, and their environment."""

    path: Path
    env: dict[str, str]

    def spawn(self, command: Command) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, env=self.env, cwd=self.path, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )

    def run(self, command: Command, expect: str = "") -> str:
        return finish(self.spawn(command), expect)

    def time(self, command: Command, expect: str) -> float:
        began = time.perf_counter()
        self.run(command, expect)
        return time.perf_counter() - began


def finish(process: subprocess.Popen[str], expect: str = "") -> str:
    """Waits for it, and fails unless it did its work: a figure for a failure would mislead."""
    output, errors = process.communicate()
    if process.returncode != 0 or expect not in output:
        raise RuntimeError(
            f"{process.args!r} exited with {process.returncode} and printed {output[-300:]!r}, "
            f"which should hold {expect!r}. Its last errors:\n{errors[-2000:]}"
        )
    return output


@dataclass
class Daemon:
    home: Home
    tauctl: Path
    pid: int


@dataclass
class Rig:
    root: Path
    build: Path
    peers: Path
    provider_url: str
    tiny: bool

    @property
    def tauctl(self) -> Path:
        return self.build / "bin" / "tauctl"

    def size(self, full: int, tiny: int = 1) -> int:
        return tiny if self.tiny else full

    def home(self, plugins: Sequence[str] = ()) -> Home:
        path = Path(tempfile.mkdtemp(dir=self.root))
        (path / "plugins").mkdir()
        for number, name in enumerate(plugins):
            # Plugins are different programs, so within one host no two share their pages.
            copy = self.root / f"plugin{number}"
            if not copy.exists():
                shutil.copy(self.build / "bench" / "plugin", copy)
            os.link(copy, path / "plugins" / name)
        provider = {"base_url": self.provider_url, "api_key_env": "BENCH_KEY"}
        config = {
            "default_provider": "bench",
            "default_model": "instant",
            "providers": {"bench": provider},
            "auto_compact": {"enabled": False},
        }
        (path / "config.yaml").write_text(json.dumps(config))
        env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(path),
            "TMPDIR": str(self.root),
            "TAU_CONFIG_DIR": str(path),
            "TAU_RUNTIME_DIR": str(self.root / "run"),
            "BENCH_KEY": "unused",
        }
        return Home(path, env)

    @contextmanager
    def daemon(self, plugins: Sequence[str] = ()) -> Iterator[Daemon]:
        """A running taud, whose plugins are all ready."""
        home = self.home(plugins)
        try:
            listed = json.loads(home.run([self.tauctl, "plugins", "--json"]))
            if sum(plugin["state"] == "ready" for plugin in listed) != len(plugins):
                raise RuntimeError(f"not every plugin started: {listed}")
            status = json.loads(home.run([self.tauctl, "status", "--json"]))
            yield Daemon(home, self.tauctl, status["pid"])
        finally:
            self.stop(home)

    def stop(self, home: Home) -> None:
        subprocess.run([self.tauctl, "stop"], env=home.env, capture_output=True, check=False)
