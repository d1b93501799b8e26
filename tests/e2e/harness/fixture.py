"""A copy of the fixture plugin. tests/fixtures/README.md describes its script."""

import json
import shutil
from pathlib import Path

from harness.paths import BUILD
from harness.waiting import wait_for

FIXTURE = BUILD / "tests" / "tau-fixture"
# Protocol 1, protocol 2, and announcing 1 while serving tau.plugin.v1.
KINDS = ("v1", "v2", "mixed")


class Fixture:
    def __init__(self, path, **script):
        self.path = Path(path)
        self.file = self.path.name
        self.folder = self.path.parent / ".fixtures"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.script = {}
        self.update(**script)
        self.install()

    def install(self, **build):
        """Puts a fresh copy in place by renaming. Keywords make it another build."""
        assert FIXTURE.exists(), f"{FIXTURE} is missing: run scripts/build-go --tests"
        staged = self.folder / f"{self.file}.new"
        shutil.copyfile(FIXTURE, staged)
        if build:
            with staged.open("a") as file:
                file.write(f"\n#fixture {json.dumps(build)}")
        staged.chmod(0o755)
        staged.replace(self.path)

    def update(self, **script):
        """Replaces keys of the script. A running process obeys from its next call."""
        self.script.update(script)
        staged = self.folder / f"{self.file}.json.new"
        staged.write_text(json.dumps(self.script))
        staged.replace(self.folder / f"{self.file}.json")

    def on(self, key, *steps):
        """Replaces one handler."""
        self.update(on={**self.script.get("on", {}), key: list(steps)})

    def calls(self, on=None):
        """The records of the calls so far, or of those for one handler's key."""
        return self._records("calls", on)

    def requests(self, on):
        return [call["request"] for call in self.calls(on)]

    def payloads(self, event):
        """The payload of each such event, taken out of its oneof."""
        return [next(iter(request["payload"].values())) for request in self.requests(event)]

    def events(self):
        """The names of the events so far."""
        return [call["on"] for call in self.calls() if call["method"] == "DispatchEvent"]

    def results(self, on=None):
        """The results of the script's actions so far."""
        return [record["result"] for record in self._records("results", on)]

    def wait_for_calls(self, on, count=1):
        wait_for(lambda: len(self.calls(on)) >= count, f"{count} {on} calls to {self.file}")
        return self.calls(on)

    def wait_for_results(self, on, count=1):
        wait_for(lambda: len(self.results(on)) >= count, f"{count} {on} results of {self.file}")
        return self.results(on)

    def release(self, name):
        """Lets a `wait` step go on."""
        (self.folder / name).touch()

    def wait_for_touch(self, name):
        wait_for((self.folder / name).exists, f"{self.file} to touch {name}")

    def _records(self, kind, on):
        path = self.folder / f"{self.file}.{kind}.jsonl"
        whole_lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
        return [record for record in map(json.loads, whole_lines) if on in (None, record["on"])]
