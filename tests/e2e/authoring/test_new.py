"""`tauctl plugin new`, and the projects that it writes."""

import os
import re
import subprocess

import pytest

from harness import Call


def tool_environment(tau, prefix):
    """The test's environment, with this machine's Go settings and caches."""
    names = ["GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN"]
    values = subprocess.check_output(["go", "env", *names], text=True).splitlines()
    go = dict(zip(names, values, strict=True), GOFLAGS="-trimpath")
    return os.environ | tau.env | go | {"PATH": f"{prefix}/bin:{tau.env['PATH']}"}


@pytest.mark.parametrize("where", ["plain_build", "installed"])
@pytest.mark.parametrize("language", ["go", "cpp", "python"])
def test_a_new_project_builds_checks_installs_and_serves_a_turn(
    tau, provider, request, language, where
):
    prefix = request.getfixturevalue(where)
    tau.start(program=prefix / "bin/taud")
    tau.ctl("plugin", "new", "my-words", "--lang", language, program=prefix / "bin/tauctl")
    project = tau.project / "my-words"
    assert (project / ".gitignore").exists()

    [commands] = re.findall(r"```sh\n(.*?)```", (project / "README.md").read_text(), re.DOTALL)
    done = subprocess.run(
        ["bash", "-ec", commands],
        cwd=project,
        env=tool_environment(tau, prefix),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    own_test = {"go": r"ok\s+tau-plugin", "cpp": "0 tests failed out of 1", "python": "Ran 1 test"}
    assert re.search(own_test[language], done.stdout)
    assert "4 words" in done.stdout

    provider.script(
        Call("my_words_count", {"text": "a b c"}, "count"),
        Call("shell", {"command": "echo push --force"}, "push"),
    )
    tau.ctl("run", "go")
    assert provider.last.results["count"] == "3 words"
    assert "no forced pushes" in provider.last.results["push"]

    tau.ctl("plugin", "remove", "my-words")
    assert "my_words_count" not in tau.ctl("tools").stdout


@pytest.mark.parametrize("name", ["", "Tally", "../up", "9lives", "two words", "python", "x" * 49])
def test_a_name_that_cannot_work_is_bad_usage(tau, name):
    tau.ctl("plugin", "new", name, "--lang", "python", status=2, start=False)
    assert list(tau.project.iterdir()) == []


def test_the_language_must_be_named(tau):
    for option in ([], ["--lang", "rust"]):
        done = tau.ctl("plugin", "new", "tally", *option, status=2, start=False)
        assert "go, cpp or python" in done.stderr


def test_an_existing_folder_is_left_alone(tau):
    tau.ctl("plugin", "new", "tau-plugin-tally", "--lang", "C++", start=False)
    source = tau.project / "tau-plugin-tally/plugin.cc"
    assert '"tally_count"' in source.read_text()
    source.write_text("mine")
    done = tau.ctl("plugin", "new", "tau-plugin-tally", "--lang", "cpp", status=1, start=False)
    assert "already exists" in done.stderr
    assert source.read_text() == "mine"
    assert not tau.running()
