"""`tauctl plugin install` and `remove`."""

import hashlib
import shutil
import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import BIN, wait_for

HELLO = BIN / "tau-plugin-hello"


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def extension(answer):
    return f"def setup(tau):\n    tau.register_command('which', lambda args, context: {answer!r})\n"


@pytest.fixture
def site():
    """The URL of a server that has build/bin, and redirects /latest/ to it."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/latest/"):
                return super().do_GET()
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/latest"))
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=BIN)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_install_and_remove_take_effect_in_an_open_session(tau):
    tau.plugins_dir.rmdir()
    session = tau.attach()
    download = tau.project / HELLO.name
    download.write_bytes(HELLO.read_bytes())
    assert tau.json("plugin", "install", HELLO.name) == {"path": str(tau.plugins_dir / HELLO.name)}
    assert names(tau.plugins_dir) == [HELLO.name]
    assert session.submit("/hello you").output == "Hello, you!"
    tau.ctl("plugin", "remove", "hello")
    assert names(tau.plugins_dir) == tau.json("plugins") == []
    assert "no plugin hello" in tau.ctl("plugin", "remove", "hello", status=1).stderr


def test_a_build_that_fails_the_check_leaves_the_installed_one(tau):
    tau.ctl("plugin", "install", HELLO)
    (tau.project / HELLO.name).write_text("#!/bin/sh\necho broken build >&2\nexit 3\n")
    done = tau.ctl("plugin", "install", HELLO.name, status=1)
    assert "broken build" in done.stdout
    assert "was not installed" in done.stderr
    assert names(tau.plugins_dir) == [HELLO.name]
    assert sha256(tau.plugins_dir / HELLO.name) == sha256(HELLO)


def test_an_install_clears_away_an_interrupted_one_but_not_one_under_way(tau):
    (tau.project / "slow").write_text(f"#!/bin/sh\ntouch {tau.project}/checking\nexec sleep 600\n")
    tau.configure(host={"start_timeout": "10m"})
    slow = tau.spawn("plugin", "install", "slow")
    wait_for((tau.project / "checking").exists, "the check to begin")
    [hidden] = tau.plugins_dir.iterdir()
    tau.ctl("plugin", "install", HELLO)
    assert names(hidden) == ["slow"]

    slow.send_signal(signal.SIGINT)
    slow.wait()
    tau.ctl("plugin", "install", HELLO)
    assert names(tau.plugins_dir) == [HELLO.name]


def test_a_url_needs_the_right_hash(tau, site):
    url = f"{site}/latest/{HELLO.name}?version=1"
    assert "--sha256" in tau.ctl("plugin", "install", url, status=2).stderr
    tau.ctl("plugin", "install", url, "--sha256", "abc", status=2)
    wrong = tau.ctl("plugin", "install", url, "--sha256", "0" * 64, status=1)
    assert sha256(HELLO) in wrong.stderr
    absent = tau.ctl("plugin", "install", f"{site}/absent", "--sha256", "0" * 64, status=1)
    assert "404" in absent.stderr
    assert names(tau.plugins_dir) == []
    tau.ctl("plugin", "install", url, "--sha256", sha256(HELLO).upper())
    assert tau.ctl("run", "/hello").stdout == "Hello, world!\n"


def test_a_file_with_another_hash_never_runs(tau):
    (tau.project / "plugin").write_text(f"#!/bin/sh\ntouch {tau.project}/ran\n")
    tau.ctl("plugin", "install", "plugin", "--sha256", "0" * 64, status=1)
    assert names(tau.project) == ["plugin"]


def test_it_says_why_a_source_is_unusable(tau):
    assert "no file" in tau.ctl("plugin", "install", "absent", status=1).stderr
    assert "build it" in tau.ctl("plugin", "install", ".", status=1).stderr
    (tau.project / "_hidden.py").write_text(extension("x"))
    assert "Rename" in tau.ctl("plugin", "install", "_hidden.py", status=1).stderr
    shutil.copy(HELLO, tau.project / "hello.bak")
    assert "Rename" in tau.ctl("plugin", "install", "hello.bak", status=1).stderr


def test_only_the_installed_plugins_own_failure_counts(tau):
    tau.fixture("broken", cookie="wrong")
    tau.ctl("plugin", "install", HELLO)
    shutil.copy(HELLO, tau.project / "tau-plugin-twin")
    assert "has not loaded" in tau.ctl("plugin", "install", "tau-plugin-twin", status=1).stderr
    tau.ctl("plugin", "disable", "tau-plugin-hello")
    assert "plugin enable" in tau.ctl("plugin", "install", HELLO, status=1).stderr


def test_a_removed_guard_no_longer_blocks(tau):
    tau.ctl("plugin", "install", BIN / "tau-plugin-guard")
    tau.ctl("plugin", "remove", "guard")
    tau.restart()
    assert tau.ctl("call", "shell", '{"command": "echo free"}').stdout == "free\n"


def test_a_guard_that_the_config_demands_is_reported(tau):
    tau.fixture("policy", {"on_failure": "block"})
    done = tau.ctl("plugin", "remove", "policy", status=1)
    assert "host.plugins.tau-plugin-policy" in done.stderr


def test_an_extension_is_replaced_whole_and_never_deleted(tau):
    extensions = tau.home / ".tau/extensions"
    source = tau.project / "notes"
    (source / ".git").mkdir(parents=True)
    (source / "old_helper.py").touch()
    (source / "extension.py").write_text(extension("first"))
    tau.ctl("plugin", "install", "notes/")
    assert names(extensions / "notes") == ["extension.py", "old_helper.py"]
    session = tau.attach()
    assert session.submit("/which").output == "first"

    (source / "extension.py").write_text("def setup(:\n")
    tau.ctl("plugin", "install", source, status=1)
    (source / "old_helper.py").unlink()
    (source / "extension.py").write_text(extension("second"))
    tau.ctl("plugin", "install", source)
    assert names(extensions / "notes") == ["extension.py"]
    assert session.submit("/which").output == "second"

    tau.ctl("plugin", "remove", "notes")
    assert names(extensions) == [".removed"]
    kept = sorted(extensions.glob(".removed/*/notes/extension.py"))
    assert [file.read_text() for file in kept] == [extension("first"), extension("second")]


def test_an_extension_is_not_installed_over_itself(tau):
    place = tau.home / ".tau/extensions/notes"
    for folder in (place, place / "notes"):
        (folder / ".git").mkdir(parents=True)
        (folder / "extension.py").write_text(extension("only"))
    (tau.project / "notes").symlink_to(place)
    for source in (place, place / "notes", "notes"):
        assert "already installed" in tau.ctl("plugin", "install", source, status=1).stderr
    assert names(place) == [".git", "extension.py", "notes"]
    assert names(place.parent) == ["notes"]


def test_an_extension_that_cannot_be_set_aside_stays(tau):
    extensions = tau.home / ".tau/extensions"
    (tau.project / "notes.py").write_text(extension("first"))
    tau.ctl("plugin", "install", "notes.py")
    (extensions / ".removed").touch()
    (tau.project / "notes.py").write_text(extension("second"))
    assert ".removed" in tau.ctl("plugin", "install", "notes.py", status=1).stderr
    assert (extensions / "notes.py").read_text() == extension("first")


def test_a_name_with_two_meanings_removes_nothing(tau):
    (tau.project / "hello.py").write_text(extension("x"))
    tau.ctl("plugin", "install", "hello.py")
    tau.ctl("plugin", "install", HELLO)
    assert "hello.py" in tau.ctl("plugin", "remove", "hello", status=2).stderr
    for name in ("..", "", tau.project / "hello.py"):
        tau.ctl("plugin", "remove", name, status=1)
    tau.ctl("plugin", "remove", tau.home / ".tau/extensions/hello.py")
    assert [plugin["name"] for plugin in tau.json("plugins")] == ["hello"]
